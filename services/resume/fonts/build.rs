//! Installs the pinned font packages, and lists their files and licences for `lib.rs` to embed.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const UPRIGHT: &[&str] = &["400Regular", "700Bold"];
const WITH_ITALICS: &[&str] =
    &["400Regular", "400Regular_Italic", "600SemiBold", "700Bold", "700Bold_Italic"];

const FAMILIES: [(&str, &[&str]); 11] = [
    ("Source Sans 3", WITH_ITALICS),
    ("Source Serif 4", WITH_ITALICS),
    ("EB Garamond", WITH_ITALICS),
    ("IBM Plex Sans", WITH_ITALICS),
    ("Inter", WITH_ITALICS),
    ("Noto Sans SC", UPRIGHT),
    ("Noto Sans JP", UPRIGHT),
    ("Noto Sans KR", UPRIGHT),
    // For Arabic. Noto draws a letter's dots as separate glyphs, which text extractors misplace.
    ("Vazirmatn", UPRIGHT),
    ("Noto Sans Hebrew", UPRIGHT),
    ("Noto Emoji", &["400Regular"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    install(&out)?;

    let (mut files, mut licences) = (String::new(), String::new());
    for (family, styles) in FAMILIES {
        let package = family.to_lowercase().replace(' ', "-");
        let package = out.join("node_modules/@expo-google-fonts").join(package);
        for style in styles {
            let name = format!("{}_{style}.ttf", family.replace(' ', ""));
            fs::rename(package.join(style).join(&name), out.join(&name))?;
            writeln!(files, r#"include_bytes!(concat!(env!("OUT_DIR"), "/{name}")),"#)?;
        }
        let licence = fs::read_to_string(package.join("LICENSE_FONT"))?;
        writeln!(licences, "==== {family} ====\n\n{}\n", licence.trim())?;
    }
    fs::write(out.join("files.rs"), format!("&[{files}]"))?;
    fs::write(out.join("licences.txt"), licences)?;
    // The weights that are not used fill 130 MB.
    Ok(fs::remove_dir_all(out.join("node_modules"))?)
}

fn install(out: &Path) -> Result<(), Box<dyn Error>> {
    for file in ["package.json", "package-lock.json"] {
        println!("cargo:rerun-if-changed={file}");
        fs::copy(file, out.join(file))?;
    }
    let status = Command::new("npm")
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"])
        .current_dir(out)
        .status()
        .map_err(|e| {
            format!("the fonts come from npm, which did not start ({e}): install Node.js")
        })?;
    if status.success() {
        return Ok(());
    }
    Err("`npm ci` could not install the fonts; its message is above".into())
}

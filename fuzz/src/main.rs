//! Every fuzz target, in one program so that it is linked once. `FUZZ_TARGET` picks one, and
//! `seeds` has a folder for each. `scripts/fuzz.sh` builds and runs them.

#![no_main]

// The services' files are compiled against `stand_ins` in place of these crates.
extern crate self as aws_lc_rs;
extern crate self as axum;
extern crate self as contracts;
extern crate self as reqwest;
extern crate self as resilience;
extern crate self as web;

mod containers;
#[allow(dead_code, unused_imports)]
#[path = "../../services/resume/src/json_resume/mod.rs"]
mod json_resume;
mod resumes;
#[allow(dead_code)]
mod services;
#[allow(dead_code)]
mod stand_ins;

use std::sync::LazyLock;

use stand_ins::*;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "json_resume" | "reactive" | "rendercv" | "pdf_file" => resumes::import(bytes),
        "markup" => containers::markup(text).iter().for_each(|file| resumes::import(file)),
        "linkedin" => resumes::import(&containers::linkedin(text)),
        "docx_xml" => resumes::import(&containers::docx(text)),
        "docx_text" => resumes::import(&containers::docx(&containers::paragraphs(text))),
        "pdf_content" => resumes::import(&containers::pdf(bytes)),
        "document" => resumes::document(bytes),
        "differences" => resumes::differences(bytes),
        "dates" => resumes::dates_and_links(text),
        "posting" => resumes::posting(text),
        "grants" => services::bulk::fuzz(bytes),
        "wechat_bill" => services::wechat::fuzz(bytes),
        "stripe_webhook" => services::stripe::fuzz(text),
        other => panic!("FUZZ_TARGET is `{other}`, which is no folder of fuzz/seeds"),
    }
});

//! Prints what is read from a PDF or DOCX, as JSON.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("name a PDF or DOCX file")?)?;
    let format = if bytes.starts_with(b"PK") {
        vitae_reader::Format::Docx
    } else {
        vitae_reader::Format::Pdf
    };
    let imported = format.read(&bytes).map_err(|cause| cause.to_string())?;
    println!("{}", serde_json::to_string_pretty(&imported)?);
    Ok(())
}

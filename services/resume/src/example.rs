//! The resumes that a new user can start from. Their people and employers are fictional.

use crate::json_resume;
use document::{Document, Language};
use import::Unreadable;

pub fn example(language: Language) -> Result<Document, Unreadable> {
    let file =
        language.pick(include_str!("../samples/en.json"), include_str!("../samples/zh.json"));
    Ok(json_resume::import(file.as_bytes())?.document)
}

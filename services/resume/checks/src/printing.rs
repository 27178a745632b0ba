//! What became of the text in the PDF.

use document::{Document, SectionKind};
use unicode_bidi::BidiInfo;
use unicode_normalization::UnicodeNormalization;

use crate::{Code, Fault, Text, is_han};

const USUAL_PAGES: usize = 2;
const SPARSE_LINES: usize = 4;

/// Templates change case and break lines anywhere, so only letters and digits are compared.
fn letters(text: &str) -> String {
    let folded = text.nfkd().flat_map(char::to_uppercase);
    folded.filter(|c| c.is_alphanumeric()).collect()
}

pub fn unreadable(texts: &[Text], extracted: &str, missing_characters: &str) -> Vec<Fault> {
    let extracted = letters(extracted);
    let lost = |Text { field, text, .. }: &Text| {
        let boxes: String = missing_characters.chars().filter(|&c| text.contains(c)).collect();
        if !boxes.is_empty() {
            return Some(Code::TextUnreadable.at(field, boxes));
        }
        // Word by word, since a page's footer may come between two. Extractors disagree about the
        // order of right-to-left text.
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() || is_han(c));
        let mut absent = words.filter(|word| !extracted.contains(&letters(word)));
        let word = absent.find(|word| !BidiInfo::new(word, None).has_rtl())?;
        Some(Code::TextUnreadable.at(field, word))
    };
    texts.iter().filter_map(lost).collect()
}

pub fn length(document: &Document, pages: &[String]) -> Vec<Fault> {
    let has = |kind| document.sections.iter().any(|section| section.kind == kind);
    // A letter has pages of its own, and an academic's list of papers may be as long as it is.
    let letters = document.sections.iter().filter(|s| s.kind == SectionKind::Letter).count();
    let count = pages.len().saturating_sub(letters);
    let is_long = count > USUAL_PAGES && !has(SectionKind::Publications);
    let is_sparse = pages.len() > 1
        && !has(SectionKind::Letter)
        && pages.last().is_some_and(|page| page.lines().count() <= SPARSE_LINES);
    let faults = [(is_long, Code::ManyPages), (is_sparse, Code::LastPageSparse)];
    faults
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, code)| code.overall(count))
        .collect()
}

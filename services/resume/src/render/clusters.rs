//! Makes letters with marks, and joined Arabic letters, come out of the PDF as typed.
//!
//! A cluster is the glyphs that together stand for a few characters, such as a letter and its vowel.

use typst::layout::{Em, Frame, FrameItem};
use typst::model::Document;
use typst::text::TextItem;
use typst_layout::PagedDocument;
use unicode_bidi::Direction;

/// Changes the text behind the glyphs, and nothing that is seen.
pub fn for_extraction(document: &PagedDocument) -> PagedDocument {
    let mut pages = document.pages().to_vec();
    pages.iter_mut().for_each(|page| visit(&mut page.frame));
    PagedDocument::new(pages.into(), document.info().clone())
}

fn visit(frame: &mut Frame) {
    // `retain` is the only way to edit a frame's items.
    frame.retain(|item| {
        match item {
            FrameItem::Group(group) => visit(&mut group.frame),
            FrameItem::Text(run) if !run.text.is_ascii() => {
                reverse_right_to_left(run);
                silence_marks(run);
            }
            _ => {}
        }
        true
    });
}

/// Poppler reads a line from the left and then turns Arabic and Hebrew round, character by
/// character, so the characters inside a cluster have to be stored turned round too.
fn reverse_right_to_left(run: &mut TextItem) {
    if !is_rtl(&run.text) {
        return;
    }
    let mut text = run.text.to_string();
    for glyph in &run.glyphs {
        if let Some(cluster) = run.text.get(glyph.range()).filter(|cluster| is_rtl(cluster)) {
            text.replace_range(glyph.range(), &cluster.chars().rev().collect::<String>());
        }
    }
    run.text = text.into();
}

/// A raised mark is drawn apart from its letter, and would repeat the text of the whole cluster.
fn silence_marks(run: &mut TextItem) {
    for mark in run.glyphs.iter_mut().filter(|glyph| glyph.x_advance == Em::zero()) {
        if run.text.get(mark.range()).is_some_and(|cluster| cluster.chars().count() > 1) {
            mark.range.end = mark.range.start;
        }
    }
}

fn is_rtl(text: &str) -> bool {
    unicode_bidi::get_base_direction(text) == Direction::Rtl
}

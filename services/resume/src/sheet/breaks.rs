//! Says where a line may break, so that text stays in its column and comes out of the PDF as typed.
//!
//! The marks steer the layout only: `common.typ` keeps them out of the PDF.

use unicode_segmentation::UnicodeSegmentation;

const MAY_BREAK: char = '\u{200b}';
const NO_BREAK: char = '\u{2060}';

/// About what fits across the narrowest column.
const LONGEST_PIECE: usize = 26;

pub fn mark(text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    // Chinese, Japanese and Korean can break between any two characters already.
    for word in text.split_inclusive(|c: char| c == ' ' || c == '\n' || c >= '\u{2e80}') {
        if fits(word) {
            marked.push_str(word);
        } else {
            word.split_inclusive(['/', '.', '@', '_', '?', '&', '=', ',', '\\'])
                .for_each(|piece| push_breakable(&mut marked, piece));
            marked.pop();
        }
    }
    keep_hyphens_inside_lines(&marked)
}

fn fits(piece: &str) -> bool {
    piece.chars().count() <= LONGEST_PIECE
}

fn push_breakable(marked: &mut String, piece: &str) {
    if fits(piece) {
        marked.push_str(piece);
    } else {
        let mut run = 0;
        for letter in piece.graphemes(true) {
            if (letter == "-" || run >= LONGEST_PIECE / 2) && !marked.ends_with('-') {
                marked.push(MAY_BREAK);
                run = 0;
            }
            marked.push_str(letter);
            run += 1;
        }
    }
    marked.push(MAY_BREAK);
}

/// Text extractors take a hyphen at the end of a line for hyphenation, and drop it.
fn keep_hyphens_inside_lines(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    let mut hyphens = 0;
    while let Some(c) = chars.next() {
        kept.push(c);
        hyphens = if c == '-' { hyphens + 1 } else { 0 };
        if hyphens > 0 {
            kept.extend(chars.next_if_eq(&' '));
            // A rule drawn with hyphens has to break somewhere.
            kept.push(if hyphens % LONGEST_PIECE == 0 { MAY_BREAK } else { NO_BREAK });
        }
    }
    kept
}

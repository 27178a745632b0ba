//! The printed resume as CommonMark.

use crate::sheet::{Entry, Line, Sheet};

pub fn export(sheet: &Sheet) -> String {
    let contacts = sheet.contacts.iter().map(|contact| match &contact.label {
        Some(label) => format!("- {}: {}", text(label), text(&contact.value)),
        None => format!("- {}", text(&contact.value)),
    });
    let mut blocks = Vec::new();
    blocks.extend(heading("#", &sheet.name));
    blocks.extend(sheet.headline.iter().map(text));
    blocks.push(contacts.collect::<Vec<_>>().join("\n"));
    if sheet.summary.is_some() || !sheet.bullets.is_empty() {
        blocks.push(format!("## {}", sheet.summary_heading));
        push_text(&mut blocks, &sheet.summary, &sheet.bullets);
    }
    for section in &sheet.sections {
        blocks.extend(heading("##", &section.heading));
        section.entries.iter().for_each(|entry| push_entry(&mut blocks, entry));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn push_entry(blocks: &mut Vec<String>, entry: &Entry) {
    let row = |lines: &[&Option<Line>]| {
        lines.iter().copied().flatten().map(text).collect::<Vec<_>>().join(" · ")
    };
    if entry.brief {
        return blocks
            .push(format!("- {}", row(&[&entry.title, &entry.subtitle, &entry.keywords])));
    }
    blocks.extend(heading("###", &entry.title));
    blocks.push(row(&[&entry.subtitle, &entry.location, &entry.dates, &entry.url]));
    push_text(blocks, &entry.summary, &entry.bullets);
    for role in &entry.roles {
        blocks.extend(heading("####", &role.title));
        blocks.extend(role.dates.iter().map(text));
        push_text(blocks, &role.summary, &role.bullets);
    }
    blocks.extend(entry.keywords.iter().map(text));
}

fn push_text(blocks: &mut Vec<String>, summary: &Option<Line>, bullets: &[Line]) {
    blocks.extend(summary.iter().map(text));
    let bullets = bullets.iter().map(|line| format!("- {}", text(line).replace('\n', "\n  ")));
    blocks.push(bullets.collect::<Vec<_>>().join("\n"));
}

fn heading(level: &str, line: &Option<Line>) -> Option<String> {
    line.as_ref().map(|line| format!("{level} {}", text(line)))
}

fn text(line: &Line) -> String {
    let mut out = String::new();
    for run in &line.runs {
        // Emphasis marks count only when they touch the words.
        let core = run.text.trim();
        let (before, after) = run.text.split_once(core).unwrap_or_default();
        let stars = "*".repeat(2 * usize::from(run.bold) + usize::from(run.italic));
        let styled =
            if core.is_empty() { String::new() } else { format!("{stars}{}{stars}", escape(core)) };
        out += &match &run.link {
            Some(link) => format!(
                "{before}[{styled}](<{}>){after}",
                link.replace('<', "%3C").replace('>', "%3E")
            ),
            None => format!("{before}{styled}{after}"),
        };
    }
    out.trim().lines().map(escape_block_start).collect::<Vec<_>>().join("\\\n")
}

fn escape(text: &str) -> String {
    let marks = |c| "\\`*_[]<>#&|~$!".contains(c).then_some('\\');
    text.chars().flat_map(|c| marks(c).into_iter().chain([c])).collect()
}

/// Keeps a line that starts like a list or an underline from becoming one.
fn escape_block_start(line: &str) -> String {
    let line = line.trim_start();
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let marks: &[&str] = if digits.is_empty() { &["-", "+", "="] } else { &[". ", ") "] };
    let slash = if marks.iter().any(|mark| rest.starts_with(mark)) { "\\" } else { "" };
    format!("{digits}{slash}{rest}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::example::example;
    use document::{Language, RichText, Span};

    #[test]
    fn formatting_becomes_markdown_and_typed_marks_stay_text() {
        let mut document = example(Language::En).unwrap();
        document.basics.summary = RichText(vec![
            Span { text: "Led ".into(), bold: true, ..Span::default() },
            Span { text: "it".into(), link: Some("example.com".into()), ..Span::default() },
            Span { text: " 2*3 <b> [x]\n1. first\n- second".into(), ..Span::default() },
        ]);
        document.sections[0].items[1].hidden = true;
        let markdown = export(&Sheet::of(&document));
        let summary = "**Led** [it](<https://example.com/>) 2\\*3 \\<b\\> \\[x\\]\\\n1\\. first\\\n\\- second";
        assert!(markdown.starts_with("# Iris Calloway\n"), "{markdown}");
        assert!(markdown.contains(summary), "{markdown}");
        assert!(
            markdown.contains(
                "### Staff Engineer\n\nFernway Freight · Portland, OR · May 2021 – Present"
            )
        );
        assert!(!markdown.contains("Juniper"));
    }
}

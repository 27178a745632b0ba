//! The paragraphs of the document. Their looks are all in `parts/styles.xml`.

use document::SectionKind;

use crate::sheet::{Block, Entry, Line, Sheet};

#[derive(Default)]
pub struct Body {
    pub xml: String,
    /// Link targets; the text refers to each by its index.
    pub links: Vec<String>,
    next_starts_page: bool,
}

impl Body {
    /// A letter comes first if its section does, and otherwise last.
    pub fn of(sheet: &Sheet, photo: &str) -> Self {
        let is_letter = |block: &&Block| block.kind == SectionKind::Letter;
        let (before, rest) =
            sheet.sections.split_at(sheet.sections.iter().take_while(is_letter).count());
        let mut body = Self::default();
        before.iter().for_each(|letter| body.letter(sheet, letter));
        body.push("Contact", photo);
        body.letterhead(sheet);
        if sheet.summary.is_some() || !sheet.bullets.is_empty() {
            body.push("Heading1", &run("", sheet.summary_heading));
            body.paragraph("Normal", &sheet.summary);
            body.bullets(&sheet.bullets);
        }
        for section in rest.iter().filter(|block| !is_letter(block)) {
            body.next_starts_page |= section.starts_page;
            body.paragraph("Heading1", &section.heading);
            section.entries.iter().for_each(|entry| body.entry(entry));
        }
        rest.iter().filter(is_letter).for_each(|letter| body.letter(sheet, letter));
        body
    }

    fn letterhead(&mut self, sheet: &Sheet) {
        self.paragraph("Title", &sheet.name);
        self.paragraph("Subtitle", &sheet.headline);
        let contacts: Vec<_> = (sheet.contacts.iter())
            .map(|contact| self.joined(" ", [contact.label.as_ref(), Some(&contact.value)]))
            .collect();
        self.push("Contact", &contacts.join(&run("", "  ·  ")));
    }

    fn letter(&mut self, sheet: &Sheet, letter: &Block) {
        self.next_starts_page = !self.xml.is_empty();
        self.letterhead(sheet);
        if letter.titled {
            self.paragraph("Heading1", &letter.heading);
        }
        for part in &letter.entries {
            self.paragraph("Letter", &part.dates);
            let lines = part.organization_first.iter().chain(&part.location).chain(&part.url);
            let address: Vec<_> = lines.map(|line| self.runs(line, "")).collect();
            self.push("Letter", &address.join(&run("", "\n")));
            self.paragraph("Letter", &part.summary);
            self.bullets(&part.bullets);
            self.paragraph("Normal", &part.keywords);
        }
        self.next_starts_page = true;
    }

    fn bullets(&mut self, bullets: &[Line]) {
        for bullet in bullets {
            let runs = self.runs(bullet, "");
            self.push("ListBullet", &runs);
        }
    }

    fn entry(&mut self, entry: &Entry) {
        self.next_starts_page |= entry.starts_page;
        if entry.brief {
            let title = entry.title.iter().map(|title| self.runs(title, "Strong")).collect();
            let rest = self.joined(" · ", [entry.subtitle.as_ref(), entry.keywords.as_ref()]);
            let parts: Vec<String> =
                [title, rest].into_iter().filter(|part| !part.is_empty()).collect();
            return self.push("Normal", &parts.join(&run("", ": ")));
        }
        self.row("Heading2", &entry.title, &entry.dates);
        // Only a line that leads into text is kept with the next, or a list of degrees could never break.
        let has_text = entry.summary.is_some() || !entry.bullets.is_empty();
        self.row(
            if has_text { "EntryLead" } else { "EntryDetail" },
            &entry.subtitle,
            &entry.location,
        );
        self.paragraph("Normal", &entry.summary);
        self.bullets(&entry.bullets);
        for role in &entry.roles {
            self.row("Heading3", &role.title, &role.dates);
            self.paragraph("Normal", &role.summary);
            self.bullets(&role.bullets);
        }
        self.paragraph("Normal", &entry.keywords);
        self.paragraph("Normal", &entry.url);
    }

    /// A line with a note at the right margin.
    fn row(&mut self, style: &str, line: &Option<Line>, note: &Option<Line>) {
        let mut runs: String = line.iter().map(|line| self.runs(line, "")).collect();
        if let Some(note) = note {
            runs += "<w:r><w:tab/></w:r>";
            runs += &self.runs(note, "MarginNote");
        }
        self.push(style, &runs);
    }

    fn paragraph(&mut self, style: &str, line: &Option<Line>) {
        self.row(style, line, &None);
    }

    fn push(&mut self, style: &str, runs: &str) {
        if !runs.is_empty() {
            let page = if std::mem::take(&mut self.next_starts_page) {
                "<w:pageBreakBefore/>"
            } else {
                ""
            };
            self.xml +=
                &format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{page}</w:pPr>{runs}</w:p>"#);
        }
    }

    fn joined(&mut self, separator: &str, lines: [Option<&Line>; 2]) -> String {
        let lines: Vec<_> = lines.into_iter().flatten().map(|line| self.runs(line, "")).collect();
        lines.join(&run("", separator))
    }

    fn runs(&mut self, line: &Line, style: &str) -> String {
        let mut xml = String::new();
        for part in &line.runs {
            let mut format = match (style, &part.link) {
                ("", None) => String::new(),
                (_, None) => format!(r#"<w:rStyle w:val="{style}"/>"#),
                (_, Some(_)) => r#"<w:rStyle w:val="Hyperlink"/>"#.into(),
            };
            let flags = [
                (part.bold, "<w:b/><w:bCs/>"),
                (part.italic, "<w:i/><w:iCs/>"),
                (line.rtl, "<w:rtl/>"),
            ];
            format.extend(flags.into_iter().filter_map(|(set, flag)| set.then_some(flag)));
            let text = run(&format, &part.text);
            if let Some(target) = &part.link {
                xml += &format!(
                    r#"<w:hyperlink r:id="link{}">{text}</w:hyperlink>"#,
                    self.links.len()
                );
                self.links.push(target.clone());
            } else {
                xml += &text;
            }
        }
        xml
    }
}

fn run(format: &str, text: &str) -> String {
    let line = |line| format!(r#"<w:t xml:space="preserve">{}</w:t>"#, escape(line));
    let lines: Vec<_> = text.split('\n').map(line).collect();
    format!("<w:r><w:rPr>{format}</w:rPr>{}</w:r>", lines.join("<w:br/>"))
}

pub fn escape(text: &str) -> String {
    let not_in_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(not_in_xml, "").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

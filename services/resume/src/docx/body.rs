//! The paragraphs of the document. Their looks are all in `parts/styles.xml`.

use crate::sheet::{Entry, Line, Sheet};

#[derive(Default)]
pub struct Body {
    pub xml: String,
    /// Link targets; the text refers to each by its index.
    pub links: Vec<String>,
}

impl Body {
    pub fn of(sheet: &Sheet) -> Self {
        let mut body = Self::default();
        body.paragraph("Title", &sheet.name);
        body.paragraph("Subtitle", &sheet.headline);
        let contacts: Vec<_> = (sheet.contacts.iter())
            .map(|contact| body.joined(" ", [contact.label.as_ref(), Some(&contact.value)]))
            .collect();
        body.push("Contact", &contacts.join(&run("", "  ·  ")));
        if sheet.summary.is_some() {
            body.push("Heading1", &run("", sheet.summary_heading));
            body.paragraph("Normal", &sheet.summary);
        }
        for section in &sheet.sections {
            body.paragraph("Heading1", &section.heading);
            section.entries.iter().for_each(|entry| body.entry(entry));
        }
        body
    }

    fn entry(&mut self, entry: &Entry) {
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
        for bullet in &entry.bullets {
            let runs = self.runs(bullet, "");
            self.push("ListBullet", &runs);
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
            self.xml += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>"#);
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
            let flags = [(part.bold, "<w:b/><w:bCs/>"), (part.italic, "<w:i/><w:iCs/>")];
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

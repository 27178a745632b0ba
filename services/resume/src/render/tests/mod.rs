//! Each template's PDF, as Poppler reads it.

mod design;
mod languages;
mod pages;
mod preview;
mod processes;
mod receipt;
mod reopening;
mod text;
mod versions;

use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::{Job, Output, Rendered, typeset};
use crate::json_resume;
use crate::templates::TEMPLATES;
use document::Document;
use document::warning::Warning;

struct Pdf {
    file: NamedTempFile,
    bytes: Vec<u8>,
    warnings: Vec<Warning>,
}

fn imported(json_resume: Value) -> Document {
    json_resume::import(json_resume.to_string().as_bytes()).unwrap().document
}

/// Uses every field. The released versions are pinned to it, so it never changes.
fn specimen() -> Document {
    serde_json::from_str(include_str!("specimen.json")).unwrap()
}

fn render(document: &Document, output: Output) -> Rendered {
    typeset::run(&Job::new(document, output).unwrap()).unwrap()
}

fn in_each_template(document: &Document) -> impl Iterator<Item = Document> {
    TEMPLATES.iter().map(|template| {
        println!("in the template {}", template.id);
        let mut document = document.clone();
        document.design.template = template.id.into();
        document
    })
}

fn pdfs(document: &Document) -> impl Iterator<Item = Pdf> {
    in_each_template(document).map(|document| Pdf::of(&document))
}

/// Without white space, which depends on where lines end, and Poppler's own direction marks.
fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || ('\u{202a}'..='\u{202c}').contains(&c), "")
}

impl Pdf {
    fn of(document: &Document) -> Self {
        Self::of_job(&Job::new(document, Output::Pdf).unwrap())
    }

    fn of_job(job: &Job) -> Self {
        let Rendered { pdf, warnings, .. } = typeset::run(job).unwrap();
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, &pdf).unwrap();
        Self { file, bytes: pdf, warnings }
    }

    fn poppler(&self, program: &str, options: &[&str]) -> String {
        let mut command = Command::new(program);
        command.args(options).arg(self.file.path()).args((program == "pdftotext").then_some("-"));
        let output = command.output().expect("Poppler is installed");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn text(&self) -> String {
        self.poppler("pdftotext", &[])
    }

    /// Each page's text in the order that it is written in the file.
    fn pages(&self) -> Vec<String> {
        self.poppler("pdftotext", &["-raw"]).split_terminator('\u{c}').map(String::from).collect()
    }

    /// Each word, with its left and right edge and its height, in points.
    fn words(&self) -> Vec<(String, [f64; 3])> {
        let html = self.poppler("pdftotext", &["-bbox"]);
        let word = |line: &str| {
            let parsed = roxmltree::Document::parse(line).unwrap();
            let word = parsed.root_element();
            let edge = |name| word.attribute(name).unwrap().parse::<f64>().unwrap();
            (word.text().unwrap().into(), [edge("xMin"), edge("xMax"), edge("yMax") - edge("yMin")])
        };
        html.lines().filter(|line| line.contains("<word ")).map(word).collect()
    }

    #[track_caller]
    fn assert_has(&self, expected: &str) {
        let text = self.text();
        assert!(squeezed(&text).contains(&squeezed(expected)), "no {expected:?} in:\n{text}");
    }
}

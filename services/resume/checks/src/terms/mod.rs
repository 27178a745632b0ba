//! A posting's terms are found by how it words them, so no list of skills limits the trade.

mod chinese;
mod english;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

use crate::is_han;

const MAX_TERMS: usize = 100;

const SAME: [(&str, &str); 7] = [
    ("k8s", "kubernetes"),
    ("postgres", "postgresql"),
    ("golang", "Go"),
    ("js", "javascript"),
    ("node.js", "nodejs"),
    ("react.js", "react"),
    ("vue.js", "vue"),
];

/// Headings of the parts that describe the employer, and of those that describe the job.
const ABOUT_EMPLOYER: &str = "benefits|perks|what we offer|we offer|about us|who we are|compensation|\
                              equal opportunit|how to apply|福利|薪资|待遇|公司介绍|公司简介|关于我们|工作地";
const ABOUT_JOB: &str = "requirement|qualification|responsibilit|you|role|skills|nice to have|\
                         preferred|职责|要求|资格|描述|加分";

/// Both in the posting's order and spelling.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeTerms)]
pub struct Terms {
    pub found: Vec<String>,
    pub missing: Vec<String>,
}

pub fn compare(posting: &str, resume: &str) -> Terms {
    let resume = tokens(&resume.nfkc().collect::<String>());
    let mut seen = HashSet::new();
    let terms = terms(&posting.nfkc().collect::<String>());
    let terms = terms.into_iter().filter(|term| seen.insert(tokens(term))).take(MAX_TERMS);
    let (found, missing) = terms.partition(|term| {
        let term = tokens(term);
        !term.is_empty() && resume.windows(term.len()).any(|words| words == term)
    });
    Terms { found, missing }
}

fn terms(posting: &str) -> Vec<String> {
    let mut is_about_job = true;
    let mut terms = Vec::new();
    for line in posting.split(['\n', '\r']) {
        let opening = line.split(':').next().unwrap_or_default().trim().to_lowercase();
        let opening = opening.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_heading = opening.split(' ').count() <= 4 && opening.chars().count() <= 30;
        let is_heading = is_heading && opening.chars().filter(|&c| is_han(c)).count() <= 6;
        if is_heading && ABOUT_EMPLOYER.split('|').any(|words| opening.starts_with(words)) {
            is_about_job = false;
        } else if is_heading && ABOUT_JOB.split('|').any(|words| opening.contains(words)) {
            is_about_job = true;
        }
        if is_about_job && !line.to_lowercase().contains("equal opportunity") {
            terms.extend(if line.contains(is_han) {
                chinese::terms(line)
            } else {
                english::terms(line)
            });
        }
    }
    terms
}

/// Words and single Chinese characters, in the form in which they are compared.
fn tokens(text: &str) -> Vec<String> {
    let spaced: String =
        text.chars().flat_map(|c| if is_han(c) { vec![' ', c, ' '] } else { vec![c] }).collect();
    let words = spaced.split(|c: char| !c.is_alphanumeric() && !"+#.".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty()).map(fold).collect()
}

fn fold(word: &str) -> String {
    let lower = word.to_lowercase();
    match SAME.iter().find(|(other, usual)| lower == *other || lower == *usual) {
        Some((_, usual)) => (*usual).into(),
        // The language Go is not the verb.
        None if word.len() <= 2 && word.starts_with(|c: char| c.is_ascii_uppercase()) => {
            word[..1].to_owned() + &lower[1..]
        }
        None if lower.len() > 3 && !lower.ends_with("ss") => match lower.strip_suffix("ies") {
            Some(stem) => format!("{stem}y"),
            None => lower.strip_suffix('s').unwrap_or(&lower).into(),
        },
        None => lower,
    }
}

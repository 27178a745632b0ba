//! Takes contact details out of a document, before anything is made from it for a visitor.
//!
//! People repeat a number in a summary or a letter, so every text and link target is searched too.

use std::ops::Range;

use document::{Basics, Document, Location};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

/// A number is known by its end, because its country and area codes are often left out.
const PHONE_DIGITS: usize = 7;
const PHONE_PUNCTUATION: &str = " +-.()/\u{2010}\u{2012}\u{2013}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeContactDetail)]
pub enum Detail {
    Phone,
    Email,
    Address,
    Photo,
}

/// What is printed of `document`, without the `hidden` details.
pub fn conceal(document: &Document, hidden: &[Detail]) -> serde_json::Result<Document> {
    let mut shown = document.printed();
    let Basics { phone, email, location, photo, .. } = &mut shown.basics;
    let mut secrets = Secrets::default();
    for detail in hidden {
        match detail {
            Detail::Phone => secrets.add_phones(&std::mem::take(phone)),
            Detail::Email => secrets.add_emails(&std::mem::take(email)),
            Detail::Address => secrets.add_text(&std::mem::take::<Location>(location).address),
            Detail::Photo => *photo = None,
        }
    }
    if secrets.phone_ends.is_empty() && secrets.texts.is_empty() {
        return Ok(shown);
    }
    let mut json = serde_json::to_value(shown)?;
    secrets.scrub(&mut json["basics"]);
    secrets.scrub(&mut json["sections"]);
    serde_json::from_value(json)
}

#[derive(Default)]
struct Secrets {
    phone_ends: Vec<String>,
    texts: Vec<Vec<char>>,
}

impl Secrets {
    fn add_phones(&mut self, field: &str) {
        // A slash parts two numbers, or an area code from the rest.
        for number in fold(field).split(|c| !is_of_phone(c) || *c == '/') {
            let digits = digits(number);
            if digits.len() >= PHONE_DIGITS - 1 {
                self.phone_ends.push(digits[digits.len().saturating_sub(PHONE_DIGITS)..].into());
            }
        }
    }

    fn add_emails(&mut self, field: &str) {
        let addresses = field.split([' ', ',', ';', '/', '<', '>', '，', '；']);
        addresses.filter(|part| part.contains('@')).for_each(|address| self.add_text(address));
    }

    fn add_text(&mut self, text: &str) {
        self.texts.extend(Some(fold(text.trim())).filter(|text| text.len() > 3));
    }

    /// In characters.
    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let (text, mut found, mut start) = (fold(text), Vec::new(), 0);
        for secret in &self.texts {
            let places = text.windows(secret.len()).enumerate().filter(|(_, it)| it == secret);
            found.extend(places.map(|(at, _)| at..at + secret.len()));
        }
        for run in text.split(|c| !is_of_phone(c)) {
            let digits = digits(run);
            if self.phone_ends.iter().any(|end| digits.contains(end)) {
                let first = run.iter().position(|c| matches!(c, '+' | '(' | '0'..='9'));
                let last = run.iter().rposition(char::is_ascii_digit);
                found.extend(first.zip(last).map(|(first, last)| start + first..start + last + 1));
            }
            start += run.len() + 1;
        }
        found
    }

    fn is_in_address(&self, address: &Value) -> bool {
        let address = percent_decode_str(address.as_str().unwrap_or_default()).decode_utf8_lossy();
        !self.find(&address).is_empty()
    }

    fn scrub(&self, json: &mut Value) {
        match json {
            Value::String(text) => self.cut(vec![text]),
            Value::Array(entries) => {
                // Formatting can split a number over several spans, so they are read as one text.
                let spans = entries.iter_mut().filter_map(|entry| match entry.get_mut("text") {
                    Some(Value::String(text)) => Some(text),
                    _ => None,
                });
                self.cut(spans.collect());
                entries.iter_mut().for_each(|entry| self.scrub(entry));
            }
            Value::Object(fields) => {
                // Part of an address is of no use, so one that holds a secret goes whole.
                fields.retain(|name, value| match name.as_str() {
                    "link" | "url" | "email" => !self.is_in_address(value),
                    _ => true,
                });
                let written = fields
                    .iter_mut()
                    .filter(|(name, _)| !matches!(name.as_str(), "id" | "kind" | "photo"));
                written.for_each(|(_, value)| self.scrub(value));
            }
            _ => {}
        }
    }

    fn cut(&self, parts: Vec<&mut String>) {
        let whole: String = parts.iter().map(|part| part.as_str()).collect();
        let mut keeps = vec![true; whole.chars().count()];
        self.find(&whole).into_iter().for_each(|secret| keeps[secret].fill(false));
        let mut keeps = keeps.into_iter();
        parts.into_iter().for_each(|part| part.retain(|_| keeps.next().unwrap_or_default()));
    }
}

/// Lower case and half width, with one character for each of `text`.
fn fold(text: &str) -> Vec<char> {
    text.chars().map(|c| c.nfkc().flat_map(char::to_lowercase).next().unwrap_or(c)).collect()
}

fn is_of_phone(c: &char) -> bool {
    c.is_ascii_digit() || PHONE_PUNCTUATION.contains(*c)
}

fn digits(text: &[char]) -> String {
    text.iter().filter(|c| c.is_ascii_digit()).collect()
}

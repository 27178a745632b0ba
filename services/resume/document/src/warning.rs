use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Something that did not stop an import or a layout, but that the owner should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeWarning)]
pub struct Warning {
    pub code: Code,
    /// In English. A client in another language builds its own from `code` and `subject`.
    pub message: String,
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ResumeWarningCode)]
pub enum Code {
    MissingCharacters,
    PhotoNotFetched,
    NotPrinted,
    DateAsTyped,
}

impl Warning {
    pub fn new(code: Code, subject: &str) -> Self {
        let subject: String = subject.chars().take(200).collect();
        let message = match code {
            Code::MissingCharacters => {
                format!("No bundled font has these characters, so they print as boxes: {subject}")
            }
            Code::PhotoNotFetched => {
                "The photo was not fetched: addresses in a resume are never opened, and the \
                 templates print no photo."
                    .into()
            }
            Code::NotPrinted => {
                format!("`{subject}` is not printed. It is kept for JSON Resume exports.")
            }
            Code::DateAsTyped => format!(
                "The date “{subject}” prints as typed. Write it like 2021-06 to have it formatted."
            ),
        };
        Self { code, message, subject }
    }
}

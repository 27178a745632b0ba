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
    UnplacedText,
    KeptInNotes,
    PhotoUnreadable,
    TemplateReplaced,
    UnreadCharacters,
    DoesNotFit,
}

impl Warning {
    pub fn new(code: Code, subject: &str) -> Self {
        let subject: String = subject.chars().take(200).collect();
        let message = match code {
            Code::MissingCharacters => {
                format!("No bundled font has these characters, so they print as boxes: {subject}")
            }
            Code::PhotoNotFetched => {
                "The photo was not fetched: addresses in a resume are never opened. Upload it instead."
                    .into()
            }
            Code::DoesNotFit => format!(
                "Even at its tightest the resume does not fit, so it keeps its {subject} pages. Shorten or hide something."
            ),
            Code::NotPrinted => {
                format!("`{subject}` is not printed. It is kept for JSON Resume exports.")
            }
            Code::KeptInNotes => {
                format!("This text fits no field, so it is kept in the private notes: {subject}")
            }
            Code::PhotoUnreadable => format!("The photo in the file was left out: {subject}."),
            Code::TemplateReplaced => {
                format!("The template `{subject}` is not available here, so another is used.")
            }
            Code::UnplacedText => {
                format!("This text fits no field, so it is kept in the last section: {subject}")
            }
            Code::UnreadCharacters => format!(
                "The PDF does not say what {subject} of its characters or icons are. Compare the \
                 result with the original."
            ),
            Code::DateAsTyped => format!(
                "The date “{subject}” prints as typed. Write it like 2021-06 to have it formatted."
            ),
        };
        Self { code, message, subject }
    }
}

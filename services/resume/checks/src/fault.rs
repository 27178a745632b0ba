use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeFault)]
pub struct Fault {
    pub code: Code,
    /// An address such as `basics.email`, `<item id>.start` or `<bullet id>`. Null for the whole.
    #[schema(required)]
    pub field: Option<String>,
    /// The text or number at fault.
    pub subject: String,
    /// In English. A client in another language builds its own from `code` and `subject`.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ResumeFaultCode)]
pub enum Code {
    NameMissing,
    EmailMissing,
    EmailInvalid,
    EmailMisspelt,
    PhoneMissing,
    PhoneInvalid,
    LinkInvalid,
    TextUnreadable,
    DateMissing,
    DateUnclear,
    DatesReversed,
    DateInFuture,
    ManyPages,
    LastPageSparse,
    BulletLong,
    BulletRepeated,
    WeakOpening,
    WordDoubled,
    Placeholder,
}

impl Code {
    pub(crate) fn at(self, field: &str, subject: impl ToString) -> Fault {
        Fault { field: Some(field.into()), ..self.overall(subject) }
    }

    pub(crate) fn overall(self, subject: impl ToString) -> Fault {
        let subject: String = subject.to_string().trim().chars().take(80).collect();
        let message = match self {
            Self::NameMissing => "The resume has no name.".into(),
            Self::EmailMissing => "The resume has no email address.".into(),
            Self::EmailInvalid => format!("“{subject}” is not an email address."),
            Self::EmailMisspelt => format!("“{subject}” looks like a misspelt email domain."),
            Self::PhoneMissing => "The resume has no phone number.".into(),
            Self::PhoneInvalid => format!("“{subject}” has too few or too many digits."),
            Self::LinkInvalid => format!("“{subject}” is not a web address."),
            Self::TextUnreadable => format!("“{subject}” cannot be read from the PDF."),
            Self::DateMissing => format!("“{subject}” has no dates."),
            Self::DateUnclear => format!("“{subject}” is not a clear date. Write it like 2021-06."),
            Self::DatesReversed => format!("{subject} ends before it starts."),
            Self::DateInFuture => format!("The start, {subject}, is more than a year away."),
            Self::ManyPages => format!("The resume has {subject} pages. One or two is usual."),
            Self::LastPageSparse => format!("Page {subject} holds only a few lines."),
            Self::BulletLong => format!("This bullet is as long as a paragraph: “{subject}…”"),
            Self::BulletRepeated => format!("This bullet appears twice: “{subject}”"),
            Self::WeakOpening => format!("“{subject}” names a duty. Say what you did."),
            Self::WordDoubled => format!("“{subject}” is written twice in a row."),
            Self::Placeholder => format!("“{subject}” looks like text left to fill in."),
        };
        Fault { code: self, field: None, subject, message }
    }
}

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Sets the printed headings and dates, and the language of the PDF. Any text may be in any script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeLanguage)]
pub enum Language {
    #[default]
    En,
    Zh,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumePaper)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeDesign)]
pub struct Design {
    /// An id from `GET /templates`.
    pub template: String,
    pub paper: Paper,
    /// `#rrggbb`.
    pub accent: String,
}

impl Default for Design {
    fn default() -> Self {
        Self { template: "classic".into(), paper: Paper::default(), accent: "#1f4e79".into() }
    }
}

impl Language {
    pub fn pick<T>(self, en: T, zh: T) -> T {
        match self {
            Self::En => en,
            Self::Zh => zh,
        }
    }
}

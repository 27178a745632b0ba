//! The catalogue of templates. `docs/templates.md` says how to add one.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ResumeTemplate)]
pub struct Template {
    pub id: &'static str,
    /// Anyone can preview it; exporting it needs a membership.
    pub premium: bool,
    pub name: Translated,
    pub description: Translated,
    #[serde(skip)]
    pub source: &'static str,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ResumeTemplateText)]
pub struct Translated {
    pub en: &'static str,
    pub zh: &'static str,
}

pub static TEMPLATES: [Template; 2] = [
    Template {
        id: "classic",
        premium: false,
        name: Translated { en: "Classic", zh: "经典" },
        description: Translated {
            en: "One column, with dates at the margin. The safest for applicant tracking systems.",
            zh: "单栏排版，日期靠右，最便于招聘系统解析。",
        },
        source: include_str!("../templates/classic.typ"),
    },
    Template {
        id: "sidebar",
        premium: true,
        name: Translated { en: "Sidebar", zh: "侧栏" },
        description: Translated {
            en: "Two columns: your story, and beside it your contact details and skills.",
            zh: "双栏排版：经历为主，联系方式与技能列于侧栏。",
        },
        source: include_str!("../templates/sidebar.typ"),
    },
];

#[derive(Debug, thiserror::Error)]
#[error("there is no template `{0:.64}`; choose one of {ids}", ids = TEMPLATES.each_ref().map(|t| t.id).join(", "))]
pub struct UnknownTemplate(String);

impl Template {
    pub fn find(id: &str) -> Result<&'static Self, UnknownTemplate> {
        let found = TEMPLATES.iter().find(|template| template.id.eq_ignore_ascii_case(id));
        found.ok_or_else(|| UnknownTemplate(id.into()))
    }
}

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Language, RichText, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeSectionKind)]
pub enum SectionKind {
    Work,
    Education,
    Projects,
    Volunteer,
    Skills,
    Languages,
    Awards,
    Certificates,
    Publications,
    Interests,
    References,
    /// A cover letter, on pages of its own. An item is one part of it.
    Letter,
    #[default]
    Custom,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeSection)]
pub struct Section {
    pub id: String,
    pub kind: SectionKind,
    /// When empty, the usual heading for the kind is printed, in the resume's language.
    pub title: String,
    pub hidden: bool,
    pub starts_page: bool,
    pub items: Vec<Item>,
}

/// One entry. Every kind of section has this shape, so editors and templates handle only one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeItem)]
pub struct Item {
    pub id: String,
    pub hidden: bool,
    /// The position, degree, or name of the project, skill, language or award.
    pub title: String,
    /// The employer, school, issuer or publisher.
    pub organization: String,
    /// What the employer does, the field of study, roles in a project, or a level of skill.
    pub detail: String,
    /// A grade, or the type of a project.
    pub note: String,
    pub location: String,
    pub url: String,
    /// `2021`, `2021-06` or `2021-06-30`. Text that is no date is printed as typed.
    pub start: String,
    /// Like `start`, or `present`. An entry with a single date keeps it here.
    pub end: String,
    pub summary: RichText,
    pub bullets: Vec<Bullet>,
    /// Skills, technologies or courses.
    pub keywords: Vec<String>,
    /// Several positions at this one `organization`.
    pub roles: Vec<Role>,
    pub starts_page: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeRole)]
pub struct Role {
    pub id: String,
    pub hidden: bool,
    pub title: String,
    pub start: String,
    pub end: String,
    pub summary: RichText,
    pub bullets: Vec<Bullet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeBullet)]
pub struct Bullet {
    pub id: String,
    pub hidden: bool,
    pub text: RichText,
}

impl SectionKind {
    /// The kind's name in a document, and its key in JSON Resume.
    pub fn key(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Education => "education",
            Self::Projects => "projects",
            Self::Volunteer => "volunteer",
            Self::Skills => "skills",
            Self::Languages => "languages",
            Self::Awards => "awards",
            Self::Certificates => "certificates",
            Self::Publications => "publications",
            Self::Interests => "interests",
            Self::References => "references",
            Self::Letter => "letter",
            Self::Custom => "custom",
        }
    }
}

impl Section {
    pub fn empty(kind: SectionKind) -> Self {
        Self { id: kind.key().into(), kind, ..Self::default() }
    }

    pub fn heading(&self, language: Language) -> &str {
        match self.title.trim() {
            "" => language.word(Word::Heading(self.kind)),
            title => title,
        }
    }
}

impl Item {
    pub fn is_blank(&self) -> bool {
        let Self { title, organization, detail, note, location, url, start, end, .. } = self;
        let lines = [title, organization, detail, note, location, url, start, end];
        lines.iter().all(|line| line.trim().is_empty())
            && self.summary.is_blank()
            && self.bullets.is_empty()
            && self.keywords.is_empty()
            && self.roles.is_empty()
    }
}

impl Role {
    pub fn is_blank(&self) -> bool {
        [&self.title, &self.start, &self.end].iter().all(|line| line.trim().is_empty())
            && self.summary.is_blank()
            && self.bullets.is_empty()
    }
}

//! The resume as it is stored, edited and sent over the API. `docs/resume-format.md` describes it.
//!
//! Every field has a default, so a field added later needs no migration. An unknown field is
//! refused, because dropping it would lose what somebody wrote.

mod date;
mod design;
mod language;
mod limits;
mod photo;
mod section;
mod text;
pub mod warning;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use date::Date;
pub use design::{DateFormat, Design, Font, Paper};
pub use language::{Language, Word};
pub use limits::{Invalid, MAX_BYTES};
pub use photo::{Jpeg, Photo};
pub use section::{Bullet, Item, Role, Section, SectionKind};
pub use text::{RichText, Span, link_target};

/// Rises only when an older program would misread a document.
pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeDocument)]
pub struct Document {
    pub schema_version: u32,
    /// Names the resume in the list and its downloaded file. It is not printed.
    pub title: String,
    pub language: Language,
    pub design: Design,
    pub basics: Basics,
    pub sections: Vec<Section>,
    /// For the owner alone: never printed, exported or shared.
    pub notes: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeBasics)]
pub struct Basics {
    pub name: String,
    pub headline: String,
    pub email: String,
    pub phone: String,
    pub url: String,
    /// The address of a photo. It is kept for JSON Resume, and never fetched or printed.
    pub image: String,
    pub photo: Option<Photo>,
    pub location: Location,
    pub profiles: Vec<Profile>,
    pub summary: RichText,
    /// A list below the summary.
    pub bullets: Vec<Bullet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeLocation)]
pub struct Location {
    pub address: String,
    pub city: String,
    pub region: String,
    pub postal_code: String,
    pub country_code: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumeProfile)]
pub struct Profile {
    pub id: String,
    pub hidden: bool,
    pub network: String,
    pub username: String,
    pub url: String,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            title: String::new(),
            language: Language::default(),
            design: Design::default(),
            basics: Basics::default(),
            sections: Vec::new(),
            notes: String::new(),
        }
    }
}

impl Document {
    /// A resume with the sections that nearly everyone fills in.
    pub fn blank(language: Language) -> Self {
        use SectionKind::{Education, Projects, Skills, Work};
        let sections = [Work, Education, Projects, Skills].map(Section::empty).into();
        Self { language, sections, ..Self::default() }
    }

    /// Gives every entry a new id, for an import from a format that has none.
    pub fn assign_ids(&mut self) {
        fn of(bullets: &mut [Bullet]) -> impl Iterator<Item = &mut String> {
            bullets.iter_mut().map(|bullet| &mut bullet.id)
        }
        let Self { basics, sections, .. } = self;
        let mut ids: Vec<_> = basics.profiles.iter_mut().map(|profile| &mut profile.id).collect();
        ids.extend(of(&mut basics.bullets));
        for section in sections {
            ids.push(&mut section.id);
            for item in &mut section.items {
                ids.push(&mut item.id);
                ids.extend(of(&mut item.bullets));
                for role in &mut item.roles {
                    ids.push(&mut role.id);
                    ids.extend(of(&mut role.bullets));
                }
            }
        }
        for (number, id) in ids.into_iter().enumerate() {
            *id = format!("i{number}");
        }
    }

    /// Only what reaches the page, and its design. This is all that a PDF embeds.
    pub fn printed(&self) -> Self {
        let mut printed = Self { title: String::new(), ..self.visible() };
        printed.basics.image.clear();
        printed
    }

    /// The resume without what its owner has hidden or left empty. Every export starts from this.
    pub fn visible(&self) -> Self {
        let mut shown = self.clone();
        let shows = |bullet: &Bullet| !bullet.hidden && !bullet.text.is_blank();
        shown.notes.clear();
        shown.basics.photo.take_if(|photo| photo.hidden);
        shown.basics.profiles.retain(|profile| !profile.hidden);
        shown.basics.bullets.retain(shows);
        for section in &mut shown.sections {
            for item in &mut section.items {
                item.bullets.retain(shows);
                item.roles.iter_mut().for_each(|role| role.bullets.retain(shows));
                item.roles.retain(|role| !role.hidden && !role.is_blank());
                item.keywords.retain(|keyword| !keyword.trim().is_empty());
            }
            section.items.retain(|item| !item.hidden && !item.is_blank());
        }
        shown.sections.retain(|section| !section.hidden && !section.items.is_empty());
        shown
    }
}

//! Where each JSON Resume key goes in an item. Import and export both follow this one table.

use document::SectionKind::{self, *};

/// The keys for each field of an item. The first is written; all are read, the earlier first.
#[derive(Clone, Copy)]
pub struct Keys {
    pub title: Names,
    pub organization: Names,
    pub detail: Names,
    pub note: Names,
    pub end: Names,
    pub summary: Names,
    pub keywords: Names,
}

pub type Names = &'static [&'static str];

pub const START: Names = &["startDate", "startDateText", "start"];
pub const URL: Names = &["url", "urlText", "website", "link"];
/// JSON Resume allows added keys, and has no section for what a person names themselves.
pub const CUSTOM_SECTIONS: &str = "customSections";

/// The sections in the order that an import gives them, with their other names.
pub const SECTIONS: [(SectionKind, Names); 11] = [
    (Work, &["work", "experience", "workExperience"]),
    (Education, &["education"]),
    (Projects, &["projects"]),
    (Skills, &["skills"]),
    (Volunteer, &["volunteer", "volunteering"]),
    (Awards, &["awards"]),
    (Certificates, &["certificates", "certifications"]),
    (Publications, &["publications"]),
    (Languages, &["languages"]),
    (Interests, &["interests"]),
    (References, &["references"]),
];

const USUAL: Keys = Keys {
    title: &["name", "title"],
    organization: &["organization"],
    detail: &["detail"],
    note: &["note"],
    end: &["endDate", "endDateText", "end", "date"],
    summary: &["summary", "description"],
    keywords: &["keywords"],
};

const DATED: Keys = Keys { end: &["date", "dateText", "endDate"], ..USUAL };

/// `company`, `website` and `gpa` are the names from before version 1.0.
pub fn keys(kind: SectionKind) -> Keys {
    match kind {
        Work => Keys {
            title: &["position", "title"],
            organization: &["name", "company", "organization"],
            detail: &["description"],
            ..USUAL
        },
        Volunteer => Keys {
            title: &["position", "title"],
            organization: &["organization", "organisation", "name"],
            ..USUAL
        },
        Education => Keys {
            title: &["studyType", "degree"],
            organization: &["institution", "school"],
            detail: &["area"],
            note: &["score", "gpa", "grade"],
            keywords: &["courses"],
            ..USUAL
        },
        Projects => Keys {
            organization: &["entity"],
            detail: &["roles"],
            note: &["type"],
            summary: &["description", "summary"],
            ..USUAL
        },
        Awards => Keys { title: &["title", "name"], organization: &["awarder"], ..DATED },
        Certificates => Keys { organization: &["issuer"], ..DATED },
        Publications => Keys {
            organization: &["publisher"],
            end: &["releaseDate", "releaseDateText", "date"],
            ..USUAL
        },
        Skills => Keys { detail: &["level"], ..USUAL },
        Languages => Keys { title: &["language", "name"], detail: &["fluency", "level"], ..USUAL },
        References => Keys { summary: &["reference", "summary"], ..USUAL },
        Interests | Letter | Custom => USUAL,
    }
}

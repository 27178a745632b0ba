//! The catalogue of templates. `docs/templates.md` says how to add one, or a version of one.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ResumeTemplate)]
pub struct Template {
    pub id: &'static str,
    /// Anyone can preview it; exporting it needs a membership.
    pub premium: bool,
    /// The newest. Every version from 1 to this one can be asked for.
    pub version: u32,
    pub name: Translated,
    pub description: Translated,
    /// Oldest first. A released one never changes, because finished resumes are pinned to it.
    #[serde(skip)]
    sources: &'static [&'static str],
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ResumeTemplateText)]
pub struct Translated {
    pub en: &'static str,
    pub zh: &'static str,
}

/// A layout, after the shared files that it was made with.
macro_rules! frozen {
    ($directory:literal, $layout:literal) => {
        concat!(
            include_str!(concat!("../templates/", $directory, "/common.typ")),
            include_str!(concat!("../templates/", $directory, "/parts.typ")),
            include_str!(concat!("../templates/", $directory, "/", $layout, ".typ")),
        )
    };
}

pub static TEMPLATES: [Template; 8] = [
    Template::new(
        "classic",
        Access::Free,
        Translated { en: "Classic", zh: "经典" },
        Translated {
            en: "One column, with dates at the margin. The safest for applicant tracking systems.",
            zh: "单栏排版，日期靠右，最便于招聘系统解析。",
        },
        &[frozen!("v1", "classic")],
    ),
    Template::new(
        "compact",
        Access::Free,
        Translated { en: "Compact", zh: "紧凑" },
        Translated {
            en: "One line to a heading and narrow margins, to put a long career on one page.",
            zh: "标题只占一行，页边距窄，丰富的经历也能排进一页。",
        },
        &[frozen!("v1", "compact")],
    ),
    Template::new(
        "jianli",
        Access::Free,
        Translated { en: "Chinese standard", zh: "标准中文" },
        Translated {
            en: "The Chinese convention: labelled details, photo at top right, and dates first.",
            zh: "国内通行格式：个人信息带标签，照片在右上角，时间在前。",
        },
        &[frozen!("v1", "jianli")],
    ),
    Template::new(
        "sidebar",
        Access::Members,
        Translated { en: "Sidebar", zh: "侧栏" },
        Translated {
            en: "Two columns: your story, and beside it your contact details and skills.",
            zh: "双栏排版：经历为主，联系方式与技能列于侧栏。",
        },
        &[frozen!("v1", "sidebar")],
    ),
    Template::new(
        "banner",
        Access::Members,
        Translated { en: "Banner", zh: "横幅" },
        Translated {
            en: "Your name on a band of colour, above a wide column of work and a card of skills.",
            zh: "彩色横幅衬托姓名，下方宽栏写经历，卡片列技能。",
        },
        &[frozen!("v1", "banner")],
    ),
    Template::new(
        "timeline",
        Access::Members,
        Translated { en: "Timeline", zh: "时间轴" },
        Translated {
            en: "Dates beside a line that runs through your career.",
            zh: "日期沿时间轴排列，职业脉络一目了然。",
        },
        &[frozen!("v1", "timeline")],
    ),
    Template::new(
        "academic",
        Access::Members,
        Translated { en: "Academic", zh: "学术" },
        Translated {
            en: "Headings in the margin, numbered publications, and your name on every page.",
            zh: "标题置于页边，论著自动编号，每页都有姓名。",
        },
        &[frozen!("v1", "academic")],
    ),
    Template::new(
        "biaoge",
        Access::Members,
        Translated { en: "Chinese form", zh: "中文表格" },
        Translated {
            en: "A ruled form, as Chinese state employers and campus recruiters expect.",
            zh: "表格式简历，适合国企、事业单位与校园招聘。",
        },
        &[frozen!("v1", "biaoge")],
    ),
];

pub enum Access {
    Free,
    Members,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no template `{0:.64}`; choose one of {ids}", ids = TEMPLATES.each_ref().map(|t| t.id).join(", "))]
pub struct UnknownTemplate(String);

#[derive(Debug, thiserror::Error)]
#[error("the template `{template}` has no version {asked}; its newest is {newest}")]
pub struct UnknownVersion {
    template: &'static str,
    asked: u32,
    newest: u32,
}

impl Template {
    pub const fn new(
        id: &'static str,
        access: Access,
        name: Translated,
        description: Translated,
        sources: &'static [&'static str],
    ) -> Self {
        let premium = matches!(access, Access::Members);
        Self { id, premium, version: sources.len() as u32, name, description, sources }
    }

    pub fn find(id: &str) -> Result<&'static Self, UnknownTemplate> {
        let found = TEMPLATES.iter().find(|template| template.id.eq_ignore_ascii_case(id));
        found.ok_or_else(|| UnknownTemplate(id.into()))
    }

    /// The Typst source of a version, or of the newest.
    pub fn source(&self, version: Option<u32>) -> Result<&'static str, UnknownVersion> {
        let asked = version.unwrap_or(self.version);
        let source = asked.checked_sub(1).and_then(|index| self.sources.get(index as usize));
        source.copied().ok_or(UnknownVersion { template: self.id, asked, newest: self.version })
    }
}

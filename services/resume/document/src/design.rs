use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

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
    /// The version that this resume is laid out in, whatever later ones exist. Left null, a save
    /// fills in the newest.
    pub template_version: Option<u32>,
    pub paper: Paper,
    /// `#rrggbb`.
    pub accent: String,
    pub font: Font,
    /// Of the template's own size: 80 to 125.
    pub text_percent: u8,
    /// Of the template's own space between lines and entries: 60 to 160.
    pub spacing_percent: u8,
    /// Of the template's own margins: 50 to 150.
    pub margin_percent: u8,
    pub date_format: DateFormat,
    /// Tightens the layout as little as it takes to fill no more pages than this: 1 to 10.
    pub fit_pages: Option<u8>,
    /// Embeds what is printed in the PDF, so that importing it restores the resume.
    pub reopenable: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ResumeFont)]
pub enum Font {
    /// The template's own.
    #[default]
    Template,
    SourceSerif,
    SourceSans,
    Garamond,
    PlexSans,
    Inter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeDateFormat)]
pub enum DateFormat {
    /// Jun 2021
    #[default]
    Short,
    /// June 2021
    Long,
    /// 06/2021, or 2021.06 where the year comes first
    Numeric,
    /// 2021-06
    Iso,
    /// 2021
    Year,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            template: "classic".into(),
            template_version: None,
            paper: Paper::default(),
            accent: "#1f4e79".into(),
            font: Font::default(),
            text_percent: 100,
            spacing_percent: 100,
            margin_percent: 100,
            date_format: DateFormat::default(),
            fit_pages: None,
            reopenable: true,
        }
    }
}

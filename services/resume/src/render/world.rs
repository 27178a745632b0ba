//! All that a template can reach: itself, the job's own files and the bundled fonts.
//! There is no file system, package, network or clock behind it.

use std::sync::LazyLock;

use typst::diag::{FileError, FileResult};
use typst::foundations::{Bytes, Datetime, Duration};
use typst::syntax::{FileId, RootedPath, Source, VirtualPath, VirtualRoot};
use typst::text::{Font, FontBook};
use typst::utils::LazyHash;
use typst::{Library, LibraryExt, World};

use super::{Job, RenderError};

/// Takes no room, so the PDF keeps the preview's layout.
const ATTACH_SOURCE: &str = r#"
#pdf.attach("vitae-resume.json", relationship: "source", mime-type: "application/json",
  description: "This resume, for editing in Vitae")"#;

static LIBRARY: LazyLock<LazyHash<Library>> = LazyLock::new(|| LazyHash::new(Library::default()));
static FONTS: LazyLock<Vec<Font>> =
    LazyLock::new(|| fonts::FILES.iter().flat_map(|file| Font::iter(Bytes::new(*file))).collect());
static BOOK: LazyLock<LazyHash<FontBook>> =
    LazyLock::new(|| LazyHash::new(FontBook::from_fonts(FONTS.iter())));

pub struct Sandbox {
    template: Source,
    files: [(FileId, Bytes); 3],
}

impl Sandbox {
    pub fn new(job: &Job, sheet: &str) -> Result<Self, RenderError> {
        let attachment = if job.source.is_some() { ATTACH_SOURCE } else { "" };
        Ok(Self {
            template: parsed(file_id("template.typ")?, job.template.clone() + attachment),
            files: [
                (file_id("resume.json")?, Bytes::from_string(sheet.to_owned())),
                (file_id("photo.jpg")?, Bytes::new(job.photo.clone())),
                (
                    file_id("vitae-resume.json")?,
                    Bytes::from_string(job.source.clone().unwrap_or_default()),
                ),
            ],
        })
    }
}

#[comemo::memoize]
fn parsed(id: FileId, text: String) -> Source {
    Source::new(id, text)
}

fn file_id(name: &str) -> Result<FileId, RenderError> {
    let path = VirtualPath::new(name).map_err(|error| RenderError::Failed(format!("{error:?}")))?;
    Ok(RootedPath::new(VirtualRoot::Project, path).intern())
}

impl World for Sandbox {
    fn library(&self) -> &LazyHash<Library> {
        &LIBRARY
    }

    fn book(&self) -> &LazyHash<FontBook> {
        &BOOK
    }

    fn main(&self) -> FileId {
        self.template.id()
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        (id == self.template.id()).then(|| self.template.clone()).ok_or(FileError::AccessDenied)
    }

    fn file(&self, id: FileId) -> FileResult<Bytes> {
        let found = self.files.iter().find(|(own, _)| *own == id);
        found.map(|(_, bytes)| bytes.clone()).ok_or(FileError::AccessDenied)
    }

    fn font(&self, index: usize) -> Option<Font> {
        FONTS.get(index).cloned()
    }

    fn today(&self, _: Option<Duration>) -> Option<Datetime> {
        None
    }
}

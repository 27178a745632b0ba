//! JSON Resume (<https://jsonresume.org/schema>), read as people save it and written as it is specified.
//!
//! An imported file is stored beside its document. While the content is unedited, an export is that
//! file; afterwards it is the document, with the file's unknown keys put back where they were.

mod export;
mod fields;
mod import;
mod source;
#[cfg(test)]
mod tests;

pub use export::export;
pub use import::{Imported, import};
pub use source::keep_source;

//! The fonts that ship inside the binary. No font of the host is ever used.

/// TrueType files, one for each family and style.
pub static FILES: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Each family's copyright notice and licence, which must travel with the fonts.
pub static LICENCES: &str = include_str!(concat!(env!("OUT_DIR"), "/licences.txt"));

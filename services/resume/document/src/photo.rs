use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const MAX_SIDE: u16 = 2_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResumePhoto)]
pub struct Photo {
    /// In standard base64, as `POST /resumes/photos` gives it: upright and with no metadata.
    pub jpeg: String,
    pub hidden: bool,
}

#[derive(Debug)]
pub struct Jpeg {
    pub bytes: Vec<u8>,
    pub width: u16,
    pub height: u16,
}

impl Photo {
    pub const MAX_BASE64_BYTES: usize = 160 * 1024;

    /// A PDF holds the JPEG as it is, so one that could say where it was taken is refused.
    pub fn open(&self) -> Result<Jpeg, &'static str> {
        const NO_JPEG: &str = "is no JPEG in base64; get it from POST /resumes/photos";
        const START_OF_SCAN: u8 = 0xda;
        let bytes = BASE64_STANDARD.decode(&self.jpeg).or(Err(NO_JPEG))?;
        let mut segments = bytes.strip_prefix(&[0xff, 0xd8]).ok_or(NO_JPEG)?;
        let mut size = None;
        loop {
            // The header of a baseline or progressive frame.
            if let [0xff, 0xc0..=0xc2, _, _, _, h0, h1, w0, w1, ..] = *segments {
                size = Some([[w0, w1], [h0, h1]].map(u16::from_be_bytes));
            }
            segments = match *segments {
                [0xff, START_OF_SCAN, ..] => break,
                // The application segments after JFIF's own, and comments.
                [0xff, 0xe1..=0xef | 0xfe, ..] => {
                    return Err("holds metadata; pass it through POST /resumes/photos");
                }
                [0xff, _, high, low, ..] => segments
                    .get(2 + usize::from(u16::from_be_bytes([high, low]))..)
                    .ok_or(NO_JPEG)?,
                _ => return Err(NO_JPEG),
            };
        }
        match size.ok_or(NO_JPEG)? {
            [width @ 1..=MAX_SIDE, height @ 1..=MAX_SIDE] => Ok(Jpeg { bytes, width, height }),
            _ => Err("has too many pixels; pass it through POST /resumes/photos"),
        }
    }
}

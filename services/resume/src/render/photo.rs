//! Turns somebody's picture into the photo that a resume holds: upright, small, and with no metadata.

use std::io::Cursor;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use document::Photo;
use image::codecs::jpeg::{JpegDecoder, JpegEncoder};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, ImageResult, Rgb, RgbImage};

use super::{Pool, RenderError, Task};

/// Over 300 dots an inch at the size that any template prints it.
const STORED_SIDE: u32 = 560;
const MAX_SIDE: u32 = 12_000;
const MAX_DECODED_BYTES: u64 = 256 << 20;

/// Decodes in a renderer process, never in the service.
pub async fn prepare_photo(pool: &Arc<Pool>, picture: &[u8]) -> Result<Photo, RenderError> {
    pool.admit_preview()?.run(&Task::Photo(BASE64_STANDARD.encode(picture))).await
}

pub fn prepare(picture_base64: &str) -> Result<Photo, RenderError> {
    let bytes = BASE64_STANDARD
        .decode(picture_base64)
        .map_err(|error| RenderError::Failed(error.to_string()))?;
    let flat = on_white(&read(&bytes).map_err(unreadable)?);
    // Only noise needs the lower qualities.
    for quality in [85, 60, 30] {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality)
            .encode_image(&flat)
            .map_err(unreadable)?;
        let jpeg = BASE64_STANDARD.encode(jpeg);
        if jpeg.len() <= Photo::MAX_BASE64_BYTES {
            return Ok(Photo { jpeg, hidden: false });
        }
    }
    Err(RenderError::BadPhoto("it does not compress to a photo's size".into()))
}

/// A client may have put its own JPEG into a document, and Typst would fail on a bad one unexplained.
pub fn check(jpeg: &[u8]) -> Result<(), RenderError> {
    if jpeg.is_empty() {
        return Ok(());
    }
    JpegDecoder::new(Cursor::new(jpeg)).map(drop).map_err(unreadable)
}

/// Upright, and no larger than is stored.
fn read(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if picture.width().max(picture.height()) > STORED_SIDE {
        picture = picture.thumbnail(STORED_SIDE, STORED_SIDE);
    }
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// JPEG has no transparency, and dropping it would leave a cut-out portrait on black.
fn on_white(picture: &DynamicImage) -> RgbImage {
    let picture = picture.to_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0.map(u16::from);
        Rgb([red, green, blue].map(|level| (255 - (255 - level) * alpha / 255) as u8))
    })
}

fn unreadable(error: ImageError) -> RenderError {
    RenderError::BadPhoto(match error {
        ImageError::Unsupported(_) => "it is no JPEG, PNG, WebP or GIF".into(),
        ImageError::Limits(_) => {
            format!("it is over {MAX_SIDE} pixels on a side, or over 256 MB unpacked")
        }
        _ => "it is damaged".into(),
    })
}

#[cfg(test)]
mod tests {
    use image::ImageEncoder;

    use super::*;

    #[test]
    fn a_sideways_jpeg_comes_out_upright_and_without_its_metadata() {
        let dark_on_the_left =
            RgbImage::from_fn(80, 40, |x, _| Rgb([if x < 40 { 0 } else { 255 }; 3]));
        // A TIFF header and one entry: orientation (0x0112) is 6, a quarter turn to the right.
        let exif =
            b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0where it was taken";
        let mut camera = Vec::new();
        let mut encoder = JpegEncoder::new(&mut camera);
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.encode_image(&dark_on_the_left).unwrap();
        let raw = Photo { jpeg: BASE64_STANDARD.encode(camera), hidden: false };
        assert!(raw.open().unwrap_err().contains("metadata"));

        let stored = prepare(&raw.jpeg).unwrap().open().unwrap().bytes;
        assert!(!stored.windows(5).any(|text| text == b"where"));
        let upright = image::load_from_memory(&stored).unwrap().to_luma8();
        assert_eq!(upright.dimensions(), (40, 80));
        assert!(upright[(20, 10)].0[0] < 30 && upright[(20, 70)].0[0] > 225);
    }

    #[test]
    fn what_is_no_picture_or_too_large_is_refused_by_name() {
        let mut endless = Vec::new();
        JpegEncoder::new(&mut endless).encode_image(&RgbImage::new(MAX_SIDE + 1, 1)).unwrap();
        for (bytes, cause) in
            [(&b"%PDF-1.7"[..], "no JPEG"), (&endless, "pixels"), (&endless[..30], "damaged")]
        {
            let refusal = prepare(&BASE64_STANDARD.encode(bytes)).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

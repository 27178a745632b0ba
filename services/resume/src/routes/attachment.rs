//! A file as an answer that a browser saves under its name.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::export::Format;

pub fn attachment(format: Format, name: &str, file: Vec<u8>) -> Response {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    // RFC 6266: the ASCII name is for clients that do not read the UTF-8 one.
    let ascii = name.replace(|c: char| !c.is_ascii() || c == '%', "_");
    let encoded = utf8_percent_encode(name, ESCAPED);
    let headers = [
        (header::CONTENT_TYPE, format.content_type().to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{ascii}\"; filename*=UTF-8''{encoded}"),
        ),
    ];
    (headers, file).into_response()
}

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use document::warning::{Code, Warning};

/// A photo that was in the file itself. Its bytes are a stranger's, and not yet decoded.
#[derive(Debug, PartialEq)]
pub struct Picture {
    pub bytes: Vec<u8>,
    pub hidden: bool,
}

impl Picture {
    pub fn is_embedded(address: &str) -> bool {
        address.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
    }

    /// The picture in a `data:` address, or else the address to keep. Neither is ever opened.
    pub fn at(
        address: String,
        hidden: bool,
        warnings: &mut Vec<Warning>,
    ) -> (Option<Self>, String) {
        if !Self::is_embedded(&address) {
            if !address.is_empty() {
                warnings.push(Warning::new(Code::PhotoNotFetched, &address));
            }
            return (None, address);
        }
        let bytes = address.split_once(";base64,").and_then(|(_, data)| {
            BASE64_STANDARD_NO_PAD.decode(data.replace(['=', ' ', '\n'], "")).ok()
        });
        if bytes.is_none() {
            warnings.push(Warning::new(Code::PhotoUnreadable, "it is not in base64"));
        }
        (bytes.map(|bytes| Self { bytes, hidden }), String::new())
    }
}

//! A phone number: parsed at the edge, sealed at rest, and masked wherever it is shown.

use std::fmt;

use crypto::OwnerKey;
use phonenumber::{Mode, country};
use unicode_normalization::UnicodeNormalization;
use web::Problem;

use crate::phone_reads::Logged;

const MAX_TYPED_BYTES: usize = 96;
const PLACE: &str = "phone";

/// In E.164 form.
pub struct Phone(String);

impl Phone {
    pub fn parse(typed: &str, region: country::Id) -> Result<Self, Problem> {
        let invalid = || {
            let detail = format!(
                "That is not a valid phone number. Start with + and the country code if it is not in {}.",
                region.as_ref()
            );
            Problem::bad_request("invalid-phone", detail)
        };
        // The parser would read letters as keypad digits or an extension.
        if typed.len() > MAX_TYPED_BYTES || typed.chars().any(char::is_alphabetic) {
            return Err(invalid());
        }
        // NFKC turns a Chinese keyboard's full-width digits into plain ones.
        let bare: String = typed.nfkc().filter(|c| c.is_ascii_digit() || *c == '+').collect();
        // A country code speaks for itself; the default region's trunk prefix must not apply to it.
        let number = phonenumber::parse((!bare.starts_with('+')).then_some(region), &bare)
            .map_err(|_| invalid())?;
        number
            .is_valid()
            .then(|| Self(number.format().mode(Mode::E164).to_string()))
            .ok_or_else(invalid)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    pub fn seal(&self, key: &OwnerKey) -> Vec<u8> {
        key.seal(PLACE, self.0.as_bytes())
    }

    pub fn open(key: &OwnerKey, sealed: &[u8], _: &Logged) -> sqlx::Result<Self> {
        String::from_utf8(key.open(PLACE, sealed)?).map(Self).map_err(sqlx::Error::decode)
    }

    /// `+86137****0000`
    pub fn masked(&self) -> String {
        let shown_at_end = if self.0.len() > 11 { 4 } else { 2 };
        let (hidden_until, hidden_from) =
            (self.0.len() - shown_at_end, self.0.len().saturating_sub(shown_at_end + 4));
        format!("{}****{}", &self.0[..hidden_from], &self.0[hidden_until..])
    }
}

impl fmt::Debug for Phone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.masked())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(typed: &str, region: country::Id) -> Option<String> {
        Phone::parse(typed, region).ok().map(|phone| phone.0)
    }

    #[test]
    fn every_spelling_of_a_number_is_one_phone() {
        let spellings = [
            "137 0001 0000",
            "137-0001-0000",
            "+8613700010000",
            " (+86) 137.0001.0000 ",
            "0086 137 0001 0000",
            "86 13700010000",
            "＋８６ １３７０００１００００",
            "\u{202d}+86\u{a0}137\u{2011}0001\u{2011}0000\u{202c}",
        ];
        for typed in spellings {
            assert_eq!(parsed(typed, country::CN).as_deref(), Some("+8613700010000"), "{typed}");
        }
        assert_eq!(parsed("+8613700010000", country::US).as_deref(), Some("+8613700010000"));
        assert_eq!(parsed("(415) 555-2671", country::US).as_deref(), Some("+14155552671"));
        assert_eq!(parsed("+44 (0)7400 123456", country::CN).as_deref(), Some("+447400123456"));
    }

    #[test]
    fn what_is_no_number_is_refused() {
        for typed in [
            "",
            "+",
            "12345",
            "1370001000",
            "137000100000",
            "13700010000 ext 5",
            "call me",
            &"1".repeat(90),
        ] {
            assert_eq!(parsed(typed, country::CN), None, "{typed}");
        }
    }

    #[test]
    fn a_mask_hides_four_digits() {
        assert_eq!(Phone("+8613700010000".into()).masked(), "+86137****0000");
        assert_eq!(Phone("+4520123456".into()).masked(), "+4520****56");
    }
}

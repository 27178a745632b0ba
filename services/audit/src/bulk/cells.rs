//! What a row's cells mean. No message quotes a cell, as it may hold a phone in the wrong column.

use contracts::{UserId, order::Grants};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

/// No phone number is longer, and no user id shorter.
const MAX_PHONE_DIGITS: usize = 15;
const ZERO_FRACTIONS: [&str; 4] = [".0", ".00", ",0", ",00"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = BulkGrantRefusal)]
pub enum Refusal {
    /// A spreadsheet has rounded the phone or the user id.
    NumberDestroyed,
    InvalidRecipient,
    UnknownUser,
    InvalidAmount,
    /// More cells than the header has.
    Misaligned,
    /// The file or the batch already has this user.
    Duplicate,
}

#[derive(Debug, PartialEq)]
pub struct Refused(pub Refusal, pub String);

#[derive(Debug, PartialEq)]
pub enum Recipient {
    Phone(String),
    Id(UserId),
    /// They must agree.
    Both(String, UserId),
}

/// Takes off the wrappings that keep a number as text, `="…"` and `'…`, and what stands for nothing.
pub fn clean(cell: &str) -> String {
    let cell: String = cell
        .nfkc()
        .filter(|c| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}'))
        .collect();
    let bare = cell.trim().trim_start_matches(['=', '\'', '`']).trim_matches(['"', '\'']).trim();
    let is_nothing =
        ["-", "–", "—", "n/a", "na", "null", "none", "无"].contains(&bare.to_lowercase().as_str());
    if is_nothing { String::new() } else { bare.to_owned() }
}

pub fn shown(phone: &str, user_id: &str) -> String {
    let digits = |cell: &str| -> String {
        without_zero_fraction(cell).chars().filter(char::is_ascii_digit).take(40).collect()
    };
    let digits = digits(if phone.is_empty() { user_id } else { phone });
    match digits.len() {
        0..=6 => String::new(),
        length if length > MAX_PHONE_DIGITS && phone.is_empty() => digits,
        length => format!("****{}", &digits[length - 4..]),
    }
}

pub fn recipient(phone: &str, user_id: &str) -> Result<Recipient, Refused> {
    let invalid = |detail: &str| Refused(Refusal::InvalidRecipient, detail.to_owned());
    for (cell, what) in [(phone, "phone"), (user_id, "user id")] {
        if cell.contains(['e', 'E']) && cell.replace(',', ".").parse::<f64>().is_ok() {
            return Err(destroyed(&format!(
                "The {what} was saved in scientific notation, like 1.37E+10, which drops digits."
            )));
        }
    }
    let phone = without_zero_fraction(phone).to_owned();
    let id =
        || without_zero_fraction(user_id).parse().map_err(|_| invalid("A user id is all digits."));
    match (phone.is_empty(), user_id.is_empty()) {
        (true, true) => Err(invalid("The row has no phone and no user id.")),
        (false, true) => Ok(Recipient::Phone(phone)),
        (true, false) => Ok(Recipient::Id(id()?)),
        (false, false) => Ok(Recipient::Both(phone, id()?)),
    }
}

/// `13700010000.0`, but not the `.0000` of `137.0001.0000` or the `.00` of `06.12.34.56.00`.
fn without_zero_fraction(number: &str) -> &str {
    let whole = ZERO_FRACTIONS.iter().find_map(|fraction| number.strip_suffix(fraction));
    whole.filter(|whole| !whole.contains('.')).unwrap_or(number)
}

pub fn grants(days: &str, exports: &str) -> Result<Grants, Refused> {
    let grants = Grants { days: count(days, "days")?, exports: count(exports, "exports")? };
    grants.check().map_err(|why| Refused(Refusal::InvalidAmount, why.detail().to_owned()))?;
    if grants == (Grants { days: 0, exports: 0 }) {
        return Err(Refused(
            Refusal::InvalidAmount,
            "The row grants no days and no exports.".to_owned(),
        ));
    }
    Ok(grants)
}

fn count(cell: &str, what: &str) -> Result<i32, Refused> {
    let invalid = |detail: String| Refused(Refusal::InvalidAmount, detail);
    let number = cell.trim_end_matches(['天', '次']).replace([' ', '\'', '’'], "");
    if number.is_empty() {
        return Ok(0);
    }
    if number
        .split_once([',', '.'])
        .is_some_and(|(_, rest)| rest.len() == 3 && !rest.contains([',', '.']))
    {
        return Err(invalid(format!(
            "The {what} are written like 1,000 or 1.000, which could mean 1 or 1000. Use digits alone."
        )));
    }
    let whole = ZERO_FRACTIONS.iter().find_map(|fraction| number.strip_suffix(fraction));
    // Beside a fraction, any other mark separates thousands.
    let digits = whole.map_or(number.clone(), |whole| whole.replace([',', '.'], ""));
    digits.parse().map_err(|_| invalid(format!("The {what} must be a whole number.")))
}

pub fn destroyed(how: &str) -> Refused {
    Refused(
        Refusal::NumberDestroyed,
        format!("{how} Format the column as Text, then type or paste it again."),
    )
}

pub fn misaligned() -> Refused {
    let detail = "The row has more cells than the header. Put quotes around a value that holds the separator.";
    Refused(Refusal::Misaligned, detail.to_owned())
}

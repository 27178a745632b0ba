//! RFC 6238 as every authenticator app has it: HMAC-SHA1, 30 seconds, six digits.

use aws_lc_rs::{constant_time::verify_slices_are_equal, hmac};

const STEP_SECONDS: i64 = 30;

/// The step whose code this is, if that is the present one or next to it.
pub fn step_of(secret: &[u8], typed: &str, unix_time: i64) -> Option<i64> {
    let now = unix_time / STEP_SECONDS;
    let is_its = |&step: &i64| {
        verify_slices_are_equal(code(secret, step).as_bytes(), typed.as_bytes()).is_ok()
    };
    (now - 1..=now + 1).rev().find(is_its)
}

fn code(secret: &[u8], step: i64) -> String {
    let tag = hmac::sign(
        &hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, secret),
        &step.to_be_bytes(),
    );
    let (tag, start) = (tag.as_ref(), usize::from(tag.as_ref()[19] & 0xf));
    let number = u32::from_be_bytes(std::array::from_fn(|byte| tag[start + byte])) & 0x7fff_ffff;
    format!("{:06}", number % 1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_the_standard_and_last_one_step_either_way() {
        let secret = b"12345678901234567890";
        assert_eq!(step_of(secret, "287082", 59), Some(1));
        assert_eq!(step_of(secret, "005924", 1_234_567_890), Some(41_152_263));
        assert_eq!(step_of(secret, "287082", 89), Some(1));
        assert_eq!(step_of(secret, "287082", 90), None);
    }
}

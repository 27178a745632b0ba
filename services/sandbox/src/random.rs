//! Random text in the shapes that the providers use for ids and secrets.

use rand::distr::{Alphanumeric, SampleString};

pub fn letters(length: usize) -> String {
    Alphanumeric.sample_string(&mut rand::rng(), length)
}

pub fn digits(length: usize) -> String {
    (0..length).map(|_| char::from(rand::random_range(b'0'..=b'9'))).collect()
}

pub fn hex(length: usize) -> String {
    (0..length).map(|_| format!("{:x}", rand::random_range(0..16))).collect()
}

//! The names that the files in `services` import, with no behaviour of their own.

pub type UserId = i64;

pub mod order {
    #[derive(Debug, PartialEq)]
    pub struct Grants {
        pub days: i32,
        pub exports: i32,
    }

    impl Grants {
        pub fn check(&self) -> Result<(), crate::Problem> {
            Ok(())
        }
    }
}

pub mod payment {
    pub struct Statement {
        pub from: chrono::DateTime<chrono::Utc>,
        pub until: chrono::DateTime<chrono::Utc>,
        pub payments: Vec<StatedPayment>,
        pub reversals: Vec<Reversal>,
    }

    pub struct StatedPayment {
        pub transaction_id: String,
        pub payment_no: Option<Box<str>>,
        pub amount: i64,
        pub currency: String,
    }

    pub struct Reversal {
        pub id: String,
        pub transaction_id: String,
        pub refund_no: Option<String>,
        pub dispute: bool,
        pub amount: i64,
        pub status: bool,
    }
}

pub mod provider {
    pub const MAX_SKEW_SECS: u64 = 300;
    pub type Outcome<T> = Result<T, crate::CallError>;

    pub enum Trade {
        Paid(()),
        Unpaid,
    }

    pub enum Notice {
        Settled(()),
        Reversed(()),
        Irrelevant,
    }
}

pub mod stripe_objects {
    #[derive(serde::Deserialize)]
    pub struct Session {}
    pub type RefundOrDispute = Session;

    impl Session {
        pub fn payment_no(&self) -> Option<()> {
            Some(())
        }

        pub fn into_reversal(self) -> Option<()> {
            Some(())
        }
    }
}

pub struct Problem {
    pub code: String,
}

impl Problem {
    pub fn new(_: http::StatusCode, code: &str, detail: &str) -> Self {
        Self::unprocessable(code, detail)
    }

    pub fn unprocessable(code: &str, _: impl ToString) -> Self {
        Self { code: code.into() }
    }

    pub fn detail(&self) -> &str {
        ""
    }
}

pub enum CallError {
    Refused(Problem),
    Unknown,
}

impl CallError {
    pub fn unknown(_: anyhow::Error) -> Self {
        Self::Unknown
    }
}

#[allow(clippy::upper_case_acronyms)]
pub enum Method {
    GET,
}

pub mod http {
    #[allow(non_camel_case_types)]
    pub enum StatusCode {
        PAYLOAD_TOO_LARGE,
    }
}

pub mod header {
    pub type HeaderMap = std::collections::HashMap<&'static str, std::ffi::CString>;
}

/// Every file has the empty hash, so that a mutated one is still read.
pub mod digest {
    pub const SHA1_FOR_LEGACY_USE_ONLY: () = ();

    pub fn digest(_: &(), _: &[u8]) -> [u8; 0] {
        []
    }
}

/// The key is the signature of every message.
pub mod hmac {
    pub type Key = Vec<u8>;

    pub fn verify(key: &Key, _: &[u8], tag: &[u8]) -> Result<(), ()> {
        if key == tag { Ok(()) } else { Err(()) }
    }
}

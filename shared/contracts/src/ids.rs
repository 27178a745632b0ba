//! A type for each id, so that one cannot be passed as another. All are strings in JSON.

use std::{fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A snowflake.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    sqlx::Type,
)]
#[serde(into = "String", try_from = "String")]
#[schema(value_type = String)]
#[sqlx(transparent)]
pub struct UserId(pub i64);

impl UserId {
    /// The gene that the user's order numbers carry.
    pub fn bucket(self) -> i16 {
        self.0.rem_euclid(1000) as i16
    }
}

impl From<i64> for UserId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

impl From<UserId> for String {
    fn from(id: UserId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for UserId {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, ParseIntError> {
        text.parse()
    }
}

impl FromStr for UserId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for UserId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema, sqlx::Type)]
        #[sqlx(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

text_id! {
    /// A snowflake followed by the three digits of its buyer's bucket.
    OrderNo
}

text_id! {
    /// One attempt to pay an order; WeChat Pay's `out_trade_no`.
    PaymentNo
}

const LOST: &str = "lost-";

impl OrderNo {
    pub fn new(snowflake: i64, buyer: UserId) -> Self {
        Self(format!("{snowflake}{:03}", buyer.bucket()))
    }

    /// Stands for the order of a payment that a restore lost.
    pub fn lost_with(payment_no: &PaymentNo) -> Self {
        Self(format!("{LOST}{payment_no}"))
    }

    pub fn is_lost(&self) -> bool {
        self.0.starts_with(LOST)
    }

    /// Finds the order's partition from its number alone. Text that is no order number gets a
    /// bucket that holds nothing.
    pub fn bucket(&self) -> i16 {
        let gene = self.0.len().checked_sub(3).and_then(|start| self.0.get(start..));
        gene.and_then(|digits| digits.parse().ok()).unwrap_or(-1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_number_carries_its_buyers_bucket() {
        let order_no = OrderNo::new(i64::MAX, UserId(123_007));
        assert_eq!((order_no.as_str(), order_no.bucket()), ("9223372036854775807007", 7));
        for nonsense in ["", "1", "订单", "abc"] {
            assert_eq!(OrderNo::from(nonsense.to_owned()).bucket(), -1);
        }
    }
}

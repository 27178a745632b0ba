//! An attempt to pay an order, and its state machine.

use chrono::{DateTime, Utc};
use contracts::{Currency, Money, OrderNo, PaymentMethod, PaymentNo, UserId, payment::Provider};
use sqlx::{PgConnection, PgExecutor};

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Status {
    Pending,
    /// No longer wanted, but the provider has not yet confirmed that it cannot be paid.
    Closing,
    Closed,
    Succeeded,
}

impl Status {
    /// The transition table. A settlement is a fact, so even a closed attempt can succeed.
    fn reached_from(self) -> &'static [&'static str] {
        match self {
            Self::Pending => &[],
            Self::Closing => &["pending"],
            Self::Closed => &["pending", "closing"],
            Self::Succeeded => &["pending", "closing", "closed"],
        }
    }
}

pub struct Attempt {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub method: PaymentMethod,
    pub status: Status,
    pub amount: i64,
    pub currency: Currency,
    pub refunded: i64,
    pub description: String,
    pub return_url: String,
    pub expires_at: DateTime<Utc>,
    pub provider_ref: Option<String>,
    /// Absent before the provider has answered, and once it has lapsed.
    pub pay_url: Option<String>,
    pub trace: Option<String>,
    pub created_at: DateTime<Utc>,
}

/// A checked query for whole [`Attempt`]s, with these words before and after the list of columns.
macro_rules! query_attempts {
    ($before:literal, $after:literal $(, $argument:expr)* $(,)?) => {
        sqlx::query_as!(
            $crate::attempt::Attempt,
            $before + r#" payment_no, order_no, user_id, method AS "method: _", status AS "status: _", amount,
                currency AS "currency: _", refunded, description, return_url, expires_at, provider_ref,
                CASE WHEN pay_url_until > now() THEN pay_url END AS pay_url, trace, created_at "# + $after
            $(, $argument)*
        )
    };
}
pub(crate) use query_attempts;

/// Whether its provider must be asked about it once more.
pub enum Next {
    Again,
    Done,
}

impl Attempt {
    pub fn provider(&self) -> Provider {
        if self.method == PaymentMethod::Stripe { Provider::Stripe } else { Provider::Wechat }
    }

    pub fn money(&self, amount: i64) -> Money {
        Money { amount, currency: self.currency }
    }
}

pub async fn find(
    db: impl PgExecutor<'_>,
    payment_no: &PaymentNo,
) -> sqlx::Result<Option<Attempt>> {
    query_attempts!("SELECT", "FROM payments WHERE payment_no = $1", payment_no.as_str())
        .fetch_optional(db)
        .await
}

pub async fn get(db: impl PgExecutor<'_>, payment_no: &PaymentNo) -> sqlx::Result<Attempt> {
    find(db, payment_no).await?.ok_or(sqlx::Error::RowNotFound)
}

/// Whatever touches a payment's refunds takes this lock first.
pub async fn lock(tx: &mut PgConnection, payment_no: &PaymentNo) -> sqlx::Result<Option<Attempt>> {
    sqlx::query!(
        "SELECT FROM payments WHERE payment_no = $1 FOR NO KEY UPDATE",
        payment_no.as_str()
    )
    .execute(&mut *tx)
    .await?;
    find(tx, payment_no).await
}

/// Takes and logs a step, if the table allows it, and sets when the provider is next asked.
pub async fn advance(
    db: impl PgExecutor<'_>,
    payment_no: &PaymentNo,
    to: Status,
    cause: &str,
    check_in_secs: Option<f64>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "WITH moved AS (
             UPDATE payments SET status = $2, checks = 0, check_at = now() + make_interval(secs => $4)
             WHERE payment_no = $1 AND status = ANY ($3) RETURNING payment_no, status)
         INSERT INTO payment_steps (payment_no, status, cause) SELECT payment_no, status, $5 FROM moved",
        payment_no.as_str(),
        to as Status,
        to.reached_from() as &[&str],
        check_in_secs,
        cause,
    )
    .execute(db)
    .await?;
    Ok(())
}

/// The order's attempts that could still be paid. The order is fixed, so that locks are too.
pub async fn unfinished(
    db: impl PgExecutor<'_>,
    order_no: &OrderNo,
) -> sqlx::Result<Vec<PaymentNo>> {
    sqlx::query_scalar!(
        r#"SELECT payment_no AS "payment_no: PaymentNo" FROM payments
           WHERE order_no = $1 AND status IN ('pending', 'closing') ORDER BY payment_no"#,
        order_no.as_str(),
    )
    .fetch_all(db)
    .await
}

//! An order as it is stored, and as its buyer sees it.

use chrono::{DateTime, Utc};
use contracts::{
    Currency, Money, OrderNo, PaymentMethod, PaymentNo, UserId,
    order::{Grants, ProductKind},
};
use serde::Serialize;
use sqlx::{PgConnection, PgExecutor};
use utoipa::ToSchema;
use web::Problem;

use crate::{Settings, state::OrderStatus};

#[derive(Debug, Clone)]
pub struct Order {
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub sku: String,
    pub kind: ProductKind,
    pub days: i32,
    pub exports: i32,
    pub amount: i64,
    pub currency: Currency,
    pub status: OrderStatus,
    pub payment_no: Option<PaymentNo>,
    pub payment_method: Option<PaymentMethod>,
    pub receipt_no: Option<String>,
    pub refunded_at_provider: bool,
    pub refund_failure: Option<RefundFailure>,
    pub created_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
    pub paid_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RefundFailure {
    PurchaseUsed,
    ProviderRefused,
}

/// A checked query for whole [`Order`]s, with these words before and after the list of columns.
macro_rules! query_orders {
    ($before:literal, $after:literal $(, $argument:expr)* $(,)?) => {
        sqlx::query_as!(
            $crate::order::Order,
            $before + r#" order_no, user_id, sku, kind AS "kind: _", days, exports, amount, currency AS "currency: _",
                status AS "status: _", payment_no AS "payment_no: _", payment_method AS "payment_method: _", receipt_no,
                refunded_at_provider, refund_failure AS "refund_failure: _", created_at, expires_at, paid_at "# + $after
            $(, $argument)*
        )
    };
}
pub(crate) use query_orders;

#[derive(Serialize, ToSchema)]
#[schema(as = Order)]
pub struct OrderView {
    pub order_no: OrderNo,
    status: OrderStatus,
    sku: String,
    kind: ProductKind,
    grants: Grants,
    total: Money,
    created_at: DateTime<Utc>,
    /// When it closes if unpaid.
    expires_at: DateTime<Utc>,
    #[schema(required)]
    paid_at: Option<DateTime<Utc>>,
    #[schema(required)]
    payment_method: Option<PaymentMethod>,
    #[schema(required)]
    receipt_no: Option<String>,
    /// Until then a paid order that is unused can be refunded.
    #[schema(required)]
    refundable_until: Option<DateTime<Utc>>,
    /// Why the last refund did not go through.
    #[schema(required)]
    refund_failure: Option<RefundFailure>,
}

impl Order {
    /// Another user's order is as absent as one that never was.
    pub async fn of_buyer(
        db: impl PgExecutor<'_>,
        buyer: UserId,
        order_no: &OrderNo,
    ) -> Result<Self, Problem> {
        let order = query_orders!(
            "SELECT",
            "FROM orders WHERE bucket = $1 AND order_no = $2 AND user_id = $3",
            order_no.bucket(),
            order_no.as_str(),
            buyer.0,
        );
        order.fetch_optional(db).await?.ok_or_else(|| Problem::not_found("order"))
    }

    /// A transaction that changes an order takes this lock before any other.
    pub async fn lock(tx: &mut PgConnection, order_no: &OrderNo) -> sqlx::Result<Option<Self>> {
        query_orders!(
            "SELECT",
            "FROM orders WHERE bucket = $1 AND order_no = $2 FOR UPDATE",
            order_no.bucket(),
            order_no.as_str()
        )
        .fetch_optional(tx)
        .await
    }

    pub fn total(&self) -> Money {
        Money { amount: self.amount, currency: self.currency }
    }

    pub fn grants(&self) -> Grants {
        Grants { days: self.days, exports: self.exports }
    }

    pub fn refundable_until(&self, settings: &Settings) -> Option<DateTime<Utc>> {
        self.paid_at
            .filter(|_| self.status == OrderStatus::Paid)
            .map(|paid_at| paid_at + settings.refund_window)
    }

    /// As it was when placed, which is the answer that a repeat of that request gets.
    pub fn into_placed(self) -> Self {
        let status = OrderStatus::Pending;
        Self {
            status,
            payment_no: None,
            payment_method: None,
            receipt_no: None,
            refund_failure: None,
            paid_at: None,
            ..self
        }
    }

    pub fn view(self, settings: &Settings) -> OrderView {
        OrderView {
            grants: self.grants(),
            total: self.total(),
            refundable_until: self.refundable_until(settings),
            order_no: self.order_no,
            status: self.status,
            sku: self.sku,
            kind: self.kind,
            created_at: self.created_at,
            expires_at: self.expires_at,
            paid_at: self.paid_at,
            payment_method: self.payment_method,
            receipt_no: self.receipt_no,
            refund_failure: self.refund_failure,
        }
    }
}

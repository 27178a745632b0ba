//! Calls to the payment service.

use std::net::IpAddr;

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Money, OrderNo, PaymentNo, UserId, peers::call};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum PaymentMethod {
    /// A QR code to scan.
    Wechat,
    /// A link that opens WeChat, for a phone.
    WechatH5,
    Stripe,
    /// The order service takes these itself.
    Wallet,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum PaymentStatus {
    Pending,
    Succeeded,
    Closed,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Payment {
    pub payment_no: PaymentNo,
    pub method: PaymentMethod,
    pub status: PaymentStatus,
    /// What the QR code holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_url: Option<String>,
    /// Where to send the buyer's browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout_url: Option<String>,
}

/// Returns the order's open attempt with this method, or makes one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenPayment {
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub method: PaymentMethod,
    pub amount: Money,
    pub description: String,
    pub expires_at: DateTime<Utc>,
    pub client_ip: IpAddr,
    pub return_url: Url,
}
call!(Payment, "payments/open", OpenPayment => Payment);

/// Asks the providers about each of the order's attempts soon, at most every two seconds.
///
/// The waiting buyer's page calls it. It also repairs a settlement or a refund that was missed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckPayments {
    pub order_no: OrderNo,
}
call!(Payment, "payments/check", CheckPayments => ());

/// Closes the order's open attempts at their providers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClosePayments {
    pub order_no: OrderNo,
}
call!(Payment, "payments/close", ClosePayments => Closed);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Closed {
    /// Money was taken before an attempt could be closed.
    pub paid: bool,
}

/// Makes a payment known again that a restore from a backup lost, so that it is recorded and paid back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AdoptPayment {
    pub provider: Provider,
    pub payment_no: PaymentNo,
    pub amount: Money,
}
call!(Payment, "payments/adopt", AdoptPayment => ());

/// Starts the payment's refund, or tells how it stands. Only a new `request_id` restarts a failed one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RefundPayment {
    pub request_id: Uuid,
    pub payment_no: PaymentNo,
    pub reason: String,
}
call!(Payment, "refunds", RefundPayment => Refund);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Refund {
    pub refund_no: String,
    pub status: RefundStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RefundStatus {
    Pending,
    Succeeded,
    /// The provider shows nothing refunded and nothing pending.
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Provider {
    Wechat,
    Stripe,
}

/// The provider's own account of one day. A provider that is not set up is a 404.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListSettlements {
    pub provider: Provider,
    /// A day in Beijing for WeChat Pay, and in UTC for Stripe.
    pub date: NaiveDate,
}
call!(Payment, "settlements", ListSettlements => Option<Statement>);

/// Absent until the provider has made it: WeChat Pay does so by 10:00 the next day.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Statement {
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
    pub payments: Vec<StatedPayment>,
    /// Listed on the day on which they began, whenever the payment was.
    pub reversals: Vec<Reversal>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatedPayment {
    pub transaction_id: String,
    /// Absent from a Stripe charge that Vitae did not ask for.
    pub payment_no: Option<PaymentNo>,
    /// Not [`Money`]: the account may also take currencies that Vitae does not know.
    pub amount: i64,
    pub currency: String,
}

/// Money going back to the buyer: a refund, whoever started it, or a dispute.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reversal {
    /// The provider's id.
    pub id: String,
    pub transaction_id: String,
    /// The merchant's number, if it was given one.
    pub refund_no: Option<String>,
    pub dispute: bool,
    /// In the payment's currency.
    pub amount: i64,
    /// WeChat Pay's bill never updates this. A dispute has succeeded until it is won.
    pub status: RefundStatus,
}

//! Calls to the resume service, which alone links the typesetter.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Money, OrderNo, PaymentMethod,
    order::{Grants, ProductKind},
    peers::call,
};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReceiptLanguage {
    #[default]
    En,
    Zh,
}

/// The reply is the PDF, in standard base64.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RenderReceipt {
    pub language: ReceiptLanguage,
    pub seller: String,
    pub receipt_no: String,
    pub order_no: OrderNo,
    pub kind: ProductKind,
    pub grants: Grants,
    pub total: Money,
    pub method: PaymentMethod,
    pub paid_at: DateTime<Utc>,
    pub refunded: bool,
}
call!(Resume, "receipts/render", RenderReceipt => String);

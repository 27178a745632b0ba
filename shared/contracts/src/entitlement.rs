//! Calls to the entitlement service.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    OrderNo, UserId,
    order::{Grants, Reversal},
    peers::call,
};

/// Try: sets one export aside, unless this content is already paid for. Refuses with a 402.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReserveExport {
    pub reservation_id: Uuid,
    pub user_id: UserId,
    pub resume_id: Uuid,
    pub content_hash: String,
    pub premium: bool,
}
call!(Entitlement, "exports/reserve", ReserveExport => ());

/// Refuses with a 409 if the reservation was cancelled or has expired.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ConfirmExport {
    pub reservation_id: Uuid,
    pub user_id: UserId,
}
call!(Entitlement, "exports/confirm", ConfirmExport => ());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CancelExport {
    pub reservation_id: Uuid,
    pub user_id: UserId,
}
call!(Entitlement, "exports/cancel", CancelExport => ());

/// Whether any of the order's exports is spent or reserved. Only [`RevokeGrant`] decides.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IsGrantUsed {
    pub order_no: OrderNo,
}
call!(Entitlement, "grants/is-used", IsGrantUsed => bool);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RevokeGrant(pub Reversal);
call!(Entitlement, "grants/revoke", RevokeGrant => ());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RestoreGrant(pub Reversal);
call!(Entitlement, "grants/restore", RestoreGrant => ());

/// One row of an operator's bulk grant, given once however often it is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GrantGift {
    pub batch_id: Uuid,
    pub row: i32,
    pub user_id: UserId,
    pub grants: Grants,
}
call!(Entitlement, "grants/gift", GrantGift => ());

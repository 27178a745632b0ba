//! Calls to the wallet service.

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use web::Problem;

use crate::{Currency, Money, OrderNo, PaymentNo, UserId, order::Reversal, peers::call};

/// Of every new wallet, and so of top-ups.
pub const WALLET_CURRENCY: Currency = Currency::Cny;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CreateWallet {
    pub user_id: UserId,
}
call!(Wallet, "wallets/create", CreateWallet => ());

/// A batch of wallets, at least this old, that the orphan sweep has not yet judged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListUnsweptWallets {
    pub min_age_seconds: f64,
}
call!(Wallet, "wallets/unswept", ListUnsweptWallets => Vec<UserId>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SweepWallets {
    pub owned: Vec<UserId>,
    pub orphans: Vec<UserId>,
}
call!(Wallet, "wallets/sweep", SweepWallets => ());

/// Try: freezes the amount. Refuses with a 402 if the balance is short.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HoldFunds {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub amount: Money,
}
call!(Wallet, "holds/try", HoldFunds => ());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ConfirmHold {
    pub payment_no: PaymentNo,
}
call!(Wallet, "holds/confirm", ConfirmHold => ());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CancelHold {
    pub payment_no: PaymentNo,
}
call!(Wallet, "holds/cancel", CancelHold => ());

/// Pays a wallet payment back, confirming its hold first if that call is still on its way.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RefundHold {
    pub payment_no: PaymentNo,
}
call!(Wallet, "holds/refund", RefundHold => ());

/// Whether any of the top-up is spent or frozen. Only [`RevokeTopUp`] decides.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IsTopUpUsed {
    pub order_no: OrderNo,
}
call!(Wallet, "top-ups/is-used", IsTopUpUsed => bool);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RevokeTopUp(pub Reversal);
call!(Wallet, "top-ups/revoke", RevokeTopUp => ());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RestoreTopUp(pub Reversal);
call!(Wallet, "top-ups/restore", RestoreTopUp => ());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetWalletStanding {
    pub user_id: UserId,
}
call!(Wallet, "wallets/standing", GetWalletStanding => WalletStanding);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WalletStanding {
    pub balance: i64,
    pub frozen: i64,
    /// Each that has been credited, and not revoked.
    pub top_ups: Vec<TopUp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TopUp {
    pub order_no: OrderNo,
    pub amount: i64,
    pub is_whole: bool,
}

/// Empties the wallet of a user who is leaving. The reply is all that this erasure has taken.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ForfeitBalance {
    pub erasure_id: Uuid,
    pub user_id: UserId,
    /// What the user agreed to give up. More is refused with [`forfeit_changed`].
    pub at_most: i64,
}
call!(Wallet, "wallets/forfeit", ForfeitBalance => i64);

pub fn forfeit_changed() -> Problem {
    Problem::conflict(
        "forfeit-changed",
        "That is not the amount that would be given up. Get the plan again.",
    )
}

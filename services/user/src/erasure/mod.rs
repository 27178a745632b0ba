//! Leaving for good. The person is told first what will become of their money, and agrees to a figure.

pub mod routes;
pub mod saga;

use chrono::{DateTime, Utc};
use contracts::{
    Money, UserId,
    order::{GetOrderStanding, OrderStanding},
    wallet::{GetWalletStanding, TopUp, WALLET_CURRENCY, WalletStanding},
};
use web::Problem;

use crate::App;

/// A user's money, as the order and wallet services have it.
struct Standing {
    orders: OrderStanding,
    wallet: WalletStanding,
}

impl Standing {
    /// Orders first, so that money which moves meanwhile is met in the wallet.
    async fn read(app: &App, user_id: UserId, since: DateTime<Utc>) -> Result<Self, Problem> {
        let orders = app.platform.peers.call(&GetOrderStanding { user_id, since }).await?;
        Ok(Self { orders, wallet: app.platform.peers.call(&GetWalletStanding { user_id }).await? })
    }

    /// A top-up goes back to its payer if none of it has been spent, however old it is.
    fn refundable(&self) -> impl Iterator<Item = &TopUp> {
        self.wallet
            .top_ups
            .iter()
            .filter(|it| it.is_whole && self.orders.top_ups.contains(&it.order_no))
    }

    fn forfeit(&self) -> i64 {
        self.wallet.balance - self.refundable().map(|top_up| top_up.amount).sum::<i64>()
    }

    fn is_at_rest(&self) -> bool {
        let is_credited = |order_no| self.wallet.top_ups.iter().any(|it| &it.order_no == order_no);
        self.orders.unpaid == 0
            && self.orders.refunding == 0
            && self.wallet.frozen == 0
            && self.orders.top_ups.iter().all(is_credited)
    }
}

fn money(amount: i64) -> Money {
    Money { amount, currency: WALLET_CURRENCY }
}

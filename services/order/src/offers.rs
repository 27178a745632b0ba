//! Limited offers: so many at this price, one a person.
//!
//! The order token stops repeats, and the lock keeps a rush from queueing inside PostgreSQL. If both
//! fail, the unique claim and the conditional update of stock still sell no more than there is.

use contracts::{OrderNo, UserId};
use locks::{Fence, Guard, LockError};
use sqlx::PgConnection;
use web::Problem;

use crate::App;

pub struct Turn {
    _guard: Guard,
    fence: Fence,
}

/// `None` with the store of locks down. The request id is the owner, so a retry of a request enters at once.
pub async fn take_turn(app: &App, sku: &str) -> Result<Option<Turn>, Problem> {
    let (name, owner) = (format!("offer:{sku}"), web::request_id::current());
    match app.platform.locks.acquire(&name, owner, app.settings.lock_wait).await {
        Ok(guard) => {
            Ok(Some(Turn { fence: Fence::issue(&app.platform.db, &guard).await?, _guard: guard }))
        }
        Err(LockError::Unavailable(_)) => Ok(None),
        Err(LockError::Busy) => {
            let remaining = sqlx::query_scalar!("SELECT remaining FROM offers WHERE sku = $1", sku);
            Err(if remaining.fetch_optional(&app.platform.db).await? == Some(0) {
                sold_out()
            } else {
                busy()
            })
        }
    }
}

pub async fn reserve(
    tx: &mut PgConnection,
    turn: Option<&Turn>,
    sku: &str,
    buyer: UserId,
    order_no: &OrderNo,
) -> Result<(), Problem> {
    if let Some(turn) = turn
        && !turn.fence.holds(tx).await?
    {
        return Err(busy());
    }
    let take = sqlx::query!(
        "UPDATE offers SET remaining = remaining - 1 WHERE sku = $1 AND remaining > 0",
        sku
    );
    if take.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(sold_out());
    }
    let claim = sqlx::query!(
        "INSERT INTO offer_claims (sku, user_id, order_no) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        sku,
        buyer.0,
        order_no.as_str(),
    );
    if claim.execute(tx).await?.rows_affected() == 0 {
        return Err(Problem::conflict(
            "offer-already-taken",
            "This offer is one a person, and you have an order for it.",
        ));
    }
    Ok(())
}

/// Returns an unpaid order's stock, if it had any. Like [`reserve`], it locks the offer before the claim.
pub async fn release(tx: &mut PgConnection, order_no: &OrderNo) -> sqlx::Result<()> {
    sqlx::query!(
        "UPDATE offers SET remaining = remaining + 1 WHERE sku = (SELECT sku FROM offer_claims WHERE order_no = $1)",
        order_no.as_str()
    )
    .execute(&mut *tx)
    .await?;
    sqlx::query!("DELETE FROM offer_claims WHERE order_no = $1", order_no.as_str())
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn set_stock(
    tx: &mut PgConnection,
    sku: &str,
    stock: Option<i32>,
    is_new: bool,
) -> Result<(), Problem> {
    let taken = sqlx::query_scalar!(
        r#"SELECT offered - remaining AS "taken!" FROM offers WHERE sku = $1 FOR UPDATE"#,
        sku
    );
    let (stock, taken) = match (stock, taken.fetch_optional(&mut *tx).await?) {
        (None, None) => return Ok(()),
        (Some(stock), None) if is_new => (stock, 0),
        (Some(stock), Some(taken)) if stock >= taken => (stock, taken),
        (Some(_), Some(taken)) => {
            return Err(Problem::conflict(
                "invalid-product",
                format!("{taken} are already sold or reserved."),
            ));
        }
        _ => {
            return Err(Problem::conflict(
                "invalid-product",
                "A product stays limited or unlimited. Use a new SKU.",
            ));
        }
    };
    sqlx::query!(
        "INSERT INTO offers (sku, offered, remaining) VALUES ($1, $2, $3)
         ON CONFLICT (sku) DO UPDATE SET offered = $2, remaining = $3",
        sku,
        stock,
        stock - taken,
    )
    .execute(tx)
    .await?;
    Ok(())
}

pub fn sold_out() -> Problem {
    Problem::conflict("sold-out", "This offer has sold out.")
}

fn busy() -> Problem {
    Problem::unavailable("a limited offer's lock is contended")
}

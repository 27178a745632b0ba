//! An operator's change to the catalogue.

use std::collections::HashSet;

use axum::extract::State;
use contracts::{
    order::{Grants, ProductKind, SaveProduct},
    wallet::WALLET_CURRENCY,
};
use sqlx::PgConnection;
use web::{Json, Problem};

use crate::{App, offers};

/// Stripe takes at most eight digits.
const MAX_AMOUNT: i64 = 99_999_999;
const MAX_SKU_LENGTH: usize = 40;

pub async fn save(
    State(app): State<App>,
    Json(product): Json<SaveProduct>,
) -> Result<Json<()>, Problem> {
    check(&product)?;
    let _turn = match product.stock {
        Some(_) => offers::take_turn(&app, &product.sku).await?,
        None => None,
    };
    let commit = async {
        let mut tx = app.platform.begin().await?;
        let is_new = write(&mut tx, &product).await?;
        offers::set_stock(&mut tx, &product.sku, product.stock, is_new).await?;
        Ok(Json(tx.commit().await?))
    };
    app.catalogue.change(commit).await
}

/// True if the product is new.
async fn write(tx: &mut PgConnection, product: &SaveProduct) -> sqlx::Result<bool> {
    let is_new = sqlx::query_scalar!(
        r#"INSERT INTO products (sku, kind, days, exports, on_sale) VALUES ($1, $2, $3, $4, $5)
           ON CONFLICT (sku) DO UPDATE SET kind = $2, days = $3, exports = $4, on_sale = $5
           RETURNING NOT EXISTS (SELECT FROM product_prices WHERE sku = $1) AS "is_new!""#,
        product.sku,
        product.kind as _,
        product.grants.days,
        product.grants.exports,
        product.on_sale,
    )
    .fetch_one(&mut *tx)
    .await?;
    sqlx::query!("DELETE FROM product_prices WHERE sku = $1", product.sku)
        .execute(&mut *tx)
        .await?;
    for price in &product.prices {
        let currency = price.currency.code();
        sqlx::query!(
            "INSERT INTO product_prices VALUES ($1, $2, $3)",
            product.sku,
            currency,
            price.amount
        )
        .execute(&mut *tx)
        .await?;
    }
    Ok(is_new)
}

fn check(
    SaveProduct { sku, kind, grants, prices, stock, .. }: &SaveProduct,
) -> Result<(), Problem> {
    grants.check()?;
    let currencies: HashSet<_> = prices.iter().map(|price| price.currency).collect();
    let is_sku_character = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let fault = match (kind, grants) {
        _ if !(1..=MAX_SKU_LENGTH).contains(&sku.len()) || !sku.chars().all(is_sku_character) => {
            "A SKU is 1 to 40 lower-case letters, digits and hyphens."
        }
        _ if prices.is_empty() || currencies.len() < prices.len() => {
            "Give one price for each currency, and at least one."
        }
        _ if prices.iter().any(|price| !(1..=MAX_AMOUNT).contains(&price.amount)) => {
            "A price is 1 to 99,999,999 minor units."
        }
        _ if stock.is_some_and(i32::is_negative) => "Stock cannot be negative.",
        (ProductKind::Membership, Grants { days: 0, .. }) => {
            "A membership grants at least one day."
        }
        (ProductKind::Exports, Grants { days: 1.., .. } | Grants { exports: 0, .. }) => {
            "A pack of exports grants exports and no days."
        }
        (ProductKind::TopUp, Grants { days: 1.., .. } | Grants { exports: 1.., .. }) => {
            "A top-up grants only its price."
        }
        (ProductKind::TopUp, _) if currencies != HashSet::from([WALLET_CURRENCY]) => {
            "A top-up is priced in the wallet's currency, CNY, alone."
        }
        _ => return Ok(()),
    };
    Err(Problem::unprocessable("invalid-product", fault))
}

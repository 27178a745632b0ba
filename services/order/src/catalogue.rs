//! What is for sale. The list comes from moka over Redis; an order's price never does.

use std::{collections::HashMap, time::Duration};

use axum::extract::State;
use cache::{Caches, InMemory, Policy, Tiered};
use contracts::{
    Currency, Money,
    order::{Grants, ProductKind},
};
use serde::{Deserialize, Serialize};
use sqlx::{PgPool, types::Json as Jsonb};
use utoipa::ToSchema;
use web::{Json, Page, Problem};

use crate::App;

const ALL: &str = "all";
/// An old price is shown for 5 s at most if a change's message is missed, and 60 s if its delete is.
/// That includes the 100 ms for which a gateway keeps the answer.
const PRODUCTS: Policy = Policy {
    in_memory: InMemory::Always,
    fresh: Duration::from_secs(2),
    stale: Duration::from_millis(2900),
    in_redis: Duration::from_secs(40),
    jitter: Duration::from_secs(15),
};
const SECOND: Duration = Duration::from_secs(1);
const STOCK: Policy =
    Policy { fresh: SECOND, stale: SECOND, in_redis: SECOND, jitter: Duration::ZERO, ..PRODUCTS };

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Product {
    pub sku: String,
    pub kind: ProductKind,
    /// What an order that names no currency pays.
    pub price: Money,
    pub prices: Vec<Money>,
    pub grants: Grants,
    /// Only on a limited offer, which each person can buy once.
    #[schema(required)]
    pub stock_left: Option<i32>,
}

pub struct Catalogue {
    products: Tiered<Vec<Product>>,
    /// Kept apart and briefly, so that a rush on an offer does not keep emptying the cache.
    stock: Tiered<HashMap<String, i32>>,
}

impl Catalogue {
    pub fn new(caches: &Caches) -> Self {
        Self { products: caches.tiered("products", PRODUCTS), stock: caches.tiered("stock", STOCK) }
    }

    pub async fn change<Written>(&self, write: impl Future<Output = Written>) -> Written {
        self.products.change(ALL, self.stock.change(ALL, write)).await
    }

    pub async fn list(&self, db: &PgPool) -> Result<Vec<Product>, Problem> {
        let pool = db.clone();
        let load = async move { read(&pool, None).await };
        let mut products = self.products.get(ALL, load).await.map_err(Problem::unavailable)?;
        if products.iter().any(|product| product.stock_left.is_some()) {
            let stock =
                self.stock.get(ALL, read_stock(db.clone())).await.map_err(Problem::unavailable)?;
            products
                .iter_mut()
                .for_each(|product| product.stock_left = stock.get(&product.sku).copied());
        }
        Ok(products)
    }
}

/// List the products
///
/// Empty on a site with no payment provider, where everything is free.
#[utoipa::path(get, path = "/api/v1/products", tag = "orders",
    responses((status = OK, description = "All that is on sale", body = Page<Product>)))]
pub async fn list_products(State(app): State<App>) -> Result<Json<Page<Product>>, Problem> {
    if !app.platform.sells {
        return Ok(Json(Page::whole(vec![])));
    }
    Ok(Json(Page::whole(app.catalogue.list(&app.platform.db).await?)))
}

/// The product as PostgreSQL has it now, with `price` in the currency asked for.
pub async fn quote(app: &App, sku: &str, currency: Option<Currency>) -> Result<Product, Problem> {
    let product = read(&app.platform.db, Some(sku)).await?.pop().filter(|_| app.platform.sells);
    let product = product
        .ok_or_else(|| Problem::unprocessable("unknown-product", "That product is not on sale."))?;
    let currency = currency.unwrap_or(product.price.currency);
    let payable =
        app.provider_methods.iter().any(|&method| crate::paying::accepts(method, currency));
    match product.prices.iter().find(|price| payable && price.currency == currency) {
        Some(&price) => Ok(Product { price, ..product }),
        None => Err(Problem::unprocessable(
            "currency-not-accepted",
            format!("It is not sold in {}.", currency.code()),
        )),
    }
}

async fn read(db: &PgPool, sku: Option<&str>) -> sqlx::Result<Vec<Product>> {
    let rows = sqlx::query!(
        r#"SELECT sku, kind AS "kind: ProductKind", days, exports,
                  (SELECT remaining FROM offers WHERE sku = products.sku) AS stock_left,
                  jsonb_agg(prices ORDER BY currency) AS "prices!: Jsonb<Vec<Money>>"
           FROM products JOIN product_prices prices USING (sku)
           WHERE on_sale AND ($1::text IS NULL OR sku = $1) GROUP BY products.sku ORDER BY position"#,
        sku,
    );
    let products = rows.fetch_all(db).await?.into_iter().filter_map(|row| {
        let (grants, prices) = (Grants { days: row.days, exports: row.exports }, row.prices.0);
        let price = *prices.iter().min_by_key(|price| price.currency)?;
        Some(Product {
            sku: row.sku,
            kind: row.kind,
            price,
            prices,
            grants,
            stock_left: row.stock_left,
        })
    });
    Ok(products.collect())
}

async fn read_stock(db: PgPool) -> sqlx::Result<HashMap<String, i32>> {
    let offers = sqlx::query!("SELECT sku, remaining FROM offers").fetch_all(&db).await?;
    Ok(offers.into_iter().map(|offer| (offer.sku, offer.remaining)).collect())
}

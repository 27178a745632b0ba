//! Products and limited offers. The order service decides what is valid.

use axum::{extract::State, http::StatusCode};
use contracts::{
    Money, Operator,
    order::{Grants, ProductKind, SaveProduct},
};
use serde::{Deserialize, Serialize};
use sqlx::types::Json as Stored;
use utoipa::ToSchema;
use web::{Json, Page, Path, Problem};

use super::actions::{Action, ActionKind};
use crate::App;

#[derive(Serialize, ToSchema)]
pub struct ConsoleProduct {
    sku: String,
    kind: ProductKind,
    grants: Grants,
    prices: Vec<Money>,
    on_sale: bool,
    /// How many a limited offer has in all; null for any other product.
    #[schema(required)]
    stock: Option<i32>,
    /// Of those, how many are neither sold nor reserved.
    #[schema(required)]
    remaining: Option<i32>,
}

/// List every product, on sale or not
#[utoipa::path(get, path = "/api/v1/admin/products", tag = "console", security(("bearer" = ["operator"])),
    responses((status = OK, description = "In the order of the pricing page", body = Page<ConsoleProduct>)))]
pub async fn list_all_products(
    State(app): State<App>,
    _: Operator,
) -> Result<Json<Page<ConsoleProduct>>, Problem> {
    let products = sqlx::query!(
        r#"SELECT sku AS "sku!", kind AS "kind!: ProductKind", days AS "days!", exports AS "exports!",
                  on_sale AS "on_sale!", offered AS "stock?", remaining AS "remaining?",
                  (SELECT coalesce(jsonb_agg(price ORDER BY currency), '[]') FROM product_prices price
                   WHERE sku = products.sku) AS "prices!: Stored<Vec<Money>>"
           FROM products LEFT JOIN offers USING (sku) ORDER BY position"#
    )
    .map(|it| ConsoleProduct {
        sku: it.sku,
        kind: it.kind,
        grants: Grants { days: it.days, exports: it.exports },
        prices: it.prices.0,
        on_sale: it.on_sale,
        stock: it.stock,
        remaining: it.remaining,
    });
    Ok(Json(Page::whole(products.fetch_all(&app.books.order).await?)))
}

#[derive(Deserialize, ToSchema)]
pub struct ProductChange {
    kind: ProductKind,
    grants: Grants,
    /// One for each currency that it is sold in.
    prices: Vec<Money>,
    on_sale: bool,
    /// Makes a new product a limited offer: so many in all, one a person.
    stock: Option<i32>,
    #[serde(default)]
    #[schema(required)]
    reason: String,
}

/// Add or change a product
///
/// Orders already placed keep their terms.
#[utoipa::path(put, path = "/api/v1/admin/products/{sku}", tag = "console", security(("bearer" = ["operator"])),
    params(("sku" = String, Path)), request_body = ProductChange,
    responses(
        (status = NO_CONTENT, description = "Saved"),
        (status = CONFLICT, description = "`invalid-product`: its stock cannot change so"),
        (status = UNPROCESSABLE_ENTITY, description = "`invalid-product` or `reason-required`")))]
pub async fn save_product(
    State(app): State<App>,
    Operator(operator): Operator,
    Path(sku): Path<String>,
    Json(ProductChange { kind, grants, prices, on_sale, stock, reason }): Json<ProductChange>,
) -> Result<StatusCode, Problem> {
    let product = SaveProduct { sku: sku.clone(), kind, grants, prices, on_sale, stock };
    Action {
        operator,
        kind: ActionKind::SaveProduct,
        target: sku,
        order_no: None,
        reason: &reason,
    }
    .perform(&app, async { Ok(app.platform.peers.call(&product).await?) })
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

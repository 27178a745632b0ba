use axum::{
    extract::State,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
};
use base64::prelude::*;
use contracts::{
    Caller, OrderNo,
    resume::{ReceiptLanguage, RenderReceipt},
};
use serde::Deserialize;
use utoipa::IntoParams;
use web::{Path, Problem, Query};

use crate::{App, order::Order, state::OrderStatus};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReceiptQuery {
    #[param(inline)]
    language: Option<ReceiptLanguage>,
}

/// Download a paid order's receipt
#[utoipa::path(get, path = "/api/v1/orders/{order_no}/receipt", tag = "orders", security(("bearer" = [])),
    params(("order_no" = String, Path), ReceiptQuery),
    responses(
        (status = OK, description = "The receipt", content_type = "application/pdf"),
        (status = NOT_FOUND, description = "No such order, or it was never paid")))]
pub async fn get_receipt(
    State(app): State<App>,
    Caller(buyer): Caller,
    Path(order_no): Path<OrderNo>,
    Query(query): Query<ReceiptQuery>,
) -> Result<impl IntoResponse, Problem> {
    let order = Order::of_buyer(&app.platform.db, buyer, &order_no).await?;
    let (Some(receipt_no), Some(method), Some(paid_at)) =
        (order.receipt_no.clone(), order.payment_method, order.paid_at)
    else {
        return Err(Problem::not_found("receipt"));
    };
    let disposition = format!("attachment; filename=\"receipt-{receipt_no}.pdf\"");
    let receipt = RenderReceipt {
        language: query.language.unwrap_or_default(),
        seller: app.settings.seller_name.clone(),
        kind: order.kind,
        grants: order.grants(),
        total: order.total(),
        refunded: order.status == OrderStatus::Refunded,
        receipt_no,
        order_no,
        method,
        paid_at,
    };
    let pdf = BASE64_STANDARD
        .decode(app.platform.peers.call(&receipt).await?)
        .map_err(Problem::internal)?;
    Ok(([(CONTENT_TYPE, "application/pdf".to_owned()), (CONTENT_DISPOSITION, disposition)], pdf))
}

//! The hosted page behind Stripe's `url` and WeChat Pay's `h5_url`. It needs no script.

use axum::{
    extract::State,
    http::{
        HeaderMap,
        header::{ACCEPT_LANGUAGE, CACHE_CONTROL, CONTENT_TYPE},
    },
    response::{Html, IntoResponse, Redirect},
};
use serde::Deserialize;
use url::Url;
use utoipa::IntoParams;
use web::{Path, Problem, Query};

use crate::{Sandbox, books::Payment, buyer, controls};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WayBack {
    /// Where WeChat Pay sends the buyer afterwards. It must be on Vitae's own origin.
    redirect_url: Option<String>,
}

/// Shows a pay page.
#[utoipa::path(get, path = "/sandbox/checkout/{id}", tag = "sandbox", params(("id" = String, Path), WayBack),
    responses((status = 200, description = "The page", content_type = "text/html", body = String)))]
pub async fn show_sandbox_checkout(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
    Query(way_back): Query<WayBack>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let payment = controls::find(&sandbox, &id).await?;
    let chinese =
        headers.get(ACCEPT_LANGUAGE).is_some_and(|tags| tags.as_bytes().starts_with(b"zh"));
    let back = destination(&sandbox, &payment, &way_back, "cancel_url");
    Ok(([(CACHE_CONTROL, "no-store")], Html(render(&payment, &back, chinese))))
}

/// Pays from a pay page, and returns to the web app.
#[utoipa::path(post, path = "/sandbox/checkout/{id}", tag = "sandbox", params(("id" = String, Path), WayBack),
    responses((status = 303, description = "Back to the web app")))]
pub async fn submit_sandbox_checkout(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
    Query(way_back): Query<WayBack>,
) -> Result<Redirect, Problem> {
    let payment = controls::find(&sandbox, &id).await?;
    let paid = buyer::pay(&sandbox, &payment, buyer::Telling::Copies(1), false).await?.is_some()
        || payment.paid_at.is_some();
    let field = if paid { "success_url" } else { "cancel_url" };
    Ok(Redirect::to(&destination(&sandbox, &payment, &way_back, field)))
}

/// The pay page's styles.
#[utoipa::path(get, path = "/sandbox/pay-page.css", tag = "sandbox",
    responses((status = 200, description = "The styles", content_type = "text/css", body = String)))]
pub async fn get_sandbox_stylesheet() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/css; charset=utf-8")], include_str!("pay_page.css"))
}

fn destination(
    sandbox: &Sandbox,
    payment: &Payment,
    way_back: &WayBack,
    stripe_field: &str,
) -> String {
    let asked = payment.request[stripe_field].as_str().or(way_back.redirect_url.as_deref());
    asked
        .and_then(|url| Url::parse(url).ok())
        .filter(|url| url.origin() == sandbox.public_url.origin())
        .map_or_else(|| sandbox.public("/"), String::from)
}

fn render(payment: &Payment, back: &str, chinese: bool) -> String {
    let say = |english, translated| if chinese { translated } else { english };
    let language = say("en", "zh-CN");
    let provider = if payment.is_stripe() { "Stripe" } else { say("WeChat Pay", "微信支付") };
    let notice = say("Sandbox: no real money moves", "沙盒环境：不会产生真实扣款");
    let leave = say("Back to Vitae", "返回 Vitae");
    let action = if payment.is_payable() {
        format!(r#"<form method="post"><button>{}</button></form>"#, say("Pay", "支付"))
    } else if payment.paid_at.is_some() {
        format!(r#"<p role="status">{}</p>"#, say("This has been paid.", "已支付。"))
    } else {
        format!(r#"<p role="status">{}</p>"#, say("This payment is closed.", "该支付已关闭。"))
    };
    let (description, price, back) =
        (escape(&payment.description), escape(&price(payment)), escape(back));
    format!(
        r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{provider} · {notice}</title>
<link rel="stylesheet" href="/sandbox/pay-page.css">
<main>
<p class="notice">{notice}</p>
<h1>{provider}</h1>
<p>{description}</p>
<p class="price">{price}</p>
{action}
<a href="{back}">{leave}</a>
</main>
</html>"#
    )
}

fn price(Payment { amount, currency, .. }: &Payment) -> String {
    let whole_units = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF";
    if whole_units.split(' ').any(|code| code == currency) {
        format!("{currency} {amount}")
    } else {
        format!("{currency} {}.{:02}", amount / 100, amount % 100)
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

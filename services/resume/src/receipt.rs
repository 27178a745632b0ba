//! An order's receipt. It is drawn here because this service alone links the typesetter.

use axum::extract::State;
use base64::prelude::{BASE64_STANDARD, Engine};
use contracts::PaymentMethod;
use contracts::order::ProductKind;
use contracts::resume::{ReceiptLanguage, RenderReceipt};
use serde_json::json;
use web::{Json, Problem};

use crate::App;
use crate::render::{Job, Output};
use document::{Design, Language};

pub async fn render(
    State(app): State<App>,
    Json(receipt): Json<RenderReceipt>,
) -> Result<Json<String>, Problem> {
    // Receipts are free, so they queue with the previews.
    let rendered = app.renderers.admit_preview()?.render(job(&receipt)).await?;
    Ok(Json(BASE64_STANDARD.encode(rendered.pdf)))
}

pub fn job(receipt: &RenderReceipt) -> Job {
    let language = match receipt.language {
        ReceiptLanguage::En => Language::En,
        ReceiptLanguage::Zh => Language::Zh,
    };
    let method = match receipt.method {
        PaymentMethod::Wechat | PaymentMethod::WechatH5 => language.pick("WeChat Pay", "微信支付"),
        PaymentMethod::Stripe => "Stripe",
        PaymentMethod::Wallet => language.pick("Wallet balance", "钱包余额"),
    };
    let heading = language.pick("Receipt", "收据");
    let sheet = json!({
        "language": language, "accent": Design::default().accent,
        "title": format!("{heading} {}", receipt.receipt_no), "author": receipt.seller,
        "heading": heading,
        "seller": receipt.seller,
        "facts": [
            [language.pick("Receipt number", "收据编号"), receipt.receipt_no],
            [language.pick("Order number", "订单号"), receipt.order_no],
            [language.pick("Paid on", "支付时间"), receipt.paid_at.format("%Y-%m-%d %H:%M UTC").to_string()],
            [language.pick("Paid with", "支付方式"), method],
        ],
        "columns": language.pick(["Item", "Amount", "Total paid"], ["项目", "金额", "实付合计"]),
        "item": item(receipt, language),
        "total": receipt.total.to_string(),
        "refunded": receipt.refunded.then(|| language.pick("Refunded", "已退款")),
    });
    let template = include_str!("../templates/receipt.typ").into();
    Job { template, sheet: sheet.to_string(), output: Output::Pdf, ..Job::default() }
}

fn item(receipt: &RenderReceipt, language: Language) -> String {
    let (days, exports) = (receipt.grants.days, receipt.grants.exports);
    match receipt.kind {
        ProductKind::Membership => language.pick(
            format!("Membership (days: {days}, exports: {exports})"),
            format!("会员 {days} 天，含 {exports} 次导出"),
        ),
        ProductKind::Exports => {
            language.pick(format!("Resume exports × {exports}"), format!("简历导出 {exports} 次"))
        }
        ProductKind::TopUp => language.pick("Wallet top-up", "钱包充值").into(),
    }
}

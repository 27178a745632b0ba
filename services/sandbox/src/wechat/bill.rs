//! The trade bill: one Beijing day's payments and refunds. Here even today's is ready.

use std::{collections::HashMap, io::Write};

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use axum::{
    Json,
    extract::{Query, State},
};
use chrono::NaiveDate;
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use super::{BEIJING, Refusal, refunds, require};
use crate::{Sandbox, random};

const HEADER: &str = "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,\
    付款银行,货币种类,应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,\
    商品名称,商户数据包,手续费,费率,订单金额,申请退款金额,费率备注";
const SUMMARY_HEADER: &str =
    "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额";

type Parameters = Query<HashMap<String, String>>;

pub(super) async fn prepare(
    State(sandbox): State<Sandbox>,
    Query(parameters): Parameters,
) -> Result<Json<Value>, Refusal> {
    let date = parameters.get("bill_date").and_then(|date| date.parse().ok());
    let date =
        date.ok_or_else(|| Refusal::bad_request("PARAM_ERROR", "bill_date is YYYY-MM-DD."))?;
    let all = parameters.get("bill_type").is_none_or(|kind| kind == "ALL");
    require(all, "The sandbox has bill_type ALL only.")?;

    let mut body = write_bill(&sandbox, date).await?.into_bytes();
    let hash = hex::encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, &body));
    if parameters.get("tar_type").is_some_and(|kind| kind == "GZIP") {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(&body)?;
        body = gzip.finish()?;
    }
    // The day goes on, so the file is kept as it was when it was hashed.
    let token = random::letters(32);
    sqlx::query!(
        "WITH expired AS (DELETE FROM sandbox_bills WHERE expires_at < now())
         INSERT INTO sandbox_bills VALUES ($1, $2, now() + interval '5 minutes')",
        token,
        body,
    )
    .execute(&sandbox.db)
    .await?;
    let url = sandbox.credentials.base_url.join(&format!("/v3/billdownload/file?token={token}"))?;
    Ok(Json(json!({"hash_type": "SHA1", "hash_value": hash, "download_url": url})))
}

pub(super) async fn download(
    State(sandbox): State<Sandbox>,
    Query(parameters): Parameters,
) -> Result<Vec<u8>, Refusal> {
    let token = parameters.get("token");
    sqlx::query_scalar!(
        "SELECT body FROM sandbox_bills WHERE token = $1 AND expires_at > now()",
        token
    )
    .fetch_optional(&sandbox.db)
    .await?
    .ok_or_else(|| Refusal::bad_request("INVALID_REQUEST", "The link is unknown or expired."))
}

async fn write_bill(sandbox: &Sandbox, date: NaiveDate) -> Result<String, Refusal> {
    let trades = sqlx::query!(
        r#"SELECT t.at AS "at!", t.paid AS "paid!", t.refunded AS "refunded!", t.refund_id, t.refund_no,
                  t.status, p.transaction_id AS "transaction_id!", p.payment_no, p.channel, p.description, p.order_no
           FROM (SELECT id, paid_at AS at, amount AS paid, 0 AS refunded,
                        NULL AS refund_id, NULL AS refund_no, NULL AS status FROM sandbox_payments
                 UNION ALL
                 SELECT payment_id, created_at, 0, amount, id, refund_no, status FROM sandbox_refunds) t
           JOIN sandbox_payments p USING (id)
           WHERE p.channel <> 'STRIPE' AND (t.at AT TIME ZONE INTERVAL '+08:00')::date = $1 ORDER BY t.at"#,
        date,
    )
    .fetch_all(&sandbox.db)
    .await?;
    if trades.is_empty() {
        return Err(Refusal::bad_request("NO_STATEMENT_EXIST", "There was no trade that day."));
    }

    let account = &sandbox.credentials.wechat;
    let mut bill = format!("\u{feff}{HEADER}\r\n");
    for trade in &trades {
        let time = trade.at.with_timezone(&BEIJING).format("%Y-%m-%d %H:%M:%S").to_string();
        let (paid, refunded) = (yuan(trade.paid), yuan(trade.refunded));
        let (state, refund_kind, refund_status) = match &trade.status {
            Some(status) => ("REFUND", "ORIGINAL", refunds::status(status)),
            None => ("SUCCESS", "", ""),
        };
        let refund_id = trade.refund_id.as_deref().unwrap_or("0");
        let refund_no = trade.refund_no.as_deref().unwrap_or("0");
        let attach = trade.order_no.as_deref().unwrap_or_default();
        #[rustfmt::skip]
        bill.push_str(&row(&[
            &time, &account.appid, &account.mchid, "0", "", &trade.transaction_id, &trade.payment_no,
            "oSandboxBuyer", &trade.channel, state, "OTHERS", "CNY", &paid, "0.00", refund_id, refund_no,
            &refunded, "0.00", refund_kind, refund_status, &trade.description, attach, "0.00000", "0.00%",
            &paid, &refunded, "",
        ]));
    }
    let paid = yuan(trades.iter().map(|trade| trade.paid).sum());
    let refunded = yuan(trades.iter().map(|trade| trade.refunded).sum());
    let count = trades.len().to_string();
    let summary = row(&[&count, &paid, &refunded, "0.00", "0.00000", &paid, &refunded]);
    Ok(format!("{bill}{SUMMARY_HEADER}\r\n{summary}"))
}

fn row(values: &[&str]) -> String {
    let cell = |value: &&str| {
        let escaped = value.replace('\\', "\\\\").replace('`', "\\`").replace(',', "\\ ");
        format!("`{}", escaped.replace('\r', "\\r").replace('\n', "\\n"))
    };
    values.iter().map(cell).collect::<Vec<_>>().join(",") + "\r\n"
}

fn yuan(fen: i64) -> String {
    format!("{}.{:02}", fen / 100, fen % 100)
}

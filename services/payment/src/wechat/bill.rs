//! The trade bill: WeChat Pay's own list of one day's payments and refunds.

use std::time::Duration;

use anyhow::{Context, ensure};
use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use chrono::{NaiveDate, NaiveTime, TimeDelta, Utc};
use contracts::payment::{Reversal, StatedPayment, Statement};
use reqwest::Method;
use resilience::CallError;
use serde::Deserialize;
use url::Url;

use super::{BEIJING, Wechat, refunds};
use crate::provider::Outcome;

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Link {
    hash_value: String,
    download_url: Url,
}

impl Wechat {
    /// Nothing, if the bill is not made yet.
    pub async fn bill(&self, date: NaiveDate) -> Outcome<Option<Statement>> {
        let from = (date.and_time(NaiveTime::MIN) - BEIJING).and_utc();
        let until = from + TimeDelta::days(1);
        let mut statement = Statement { from, until, payments: Vec::new(), reversals: Vec::new() };

        let link: Link =
            match self.get(&format!("/v3/bill/tradebill?bill_date={date}&bill_type=ALL")).await {
                Err(CallError::Refused(refusal)) => {
                    return match refusal.code.as_str() {
                        "STATEMENTCREATING" => Ok(None),
                        // Until the bill is due, no refusal shows that the day had no trade.
                        _ if Utc::now() < until + TimeDelta::hours(10)
                            && refusal.code != "SIGNERROR" =>
                        {
                            Ok(None)
                        }
                        "NOSTATEMENTEXIST" => Ok(Some(statement)),
                        _ => Err(CallError::Refused(refusal)),
                    };
                }
                other => other?,
            };
        let (_, file) =
            self.send(Method::GET, link.download_url, String::new(), DOWNLOAD_TIMEOUT).await?;
        read(&file, &link.hash_value, &self.appid, &mut statement).map_err(CallError::unknown)?;
        Ok(Some(statement))
    }
}

/// The file is not signed; the signed answer's hash vouches for it.
fn read(file: &[u8], sha1: &str, appid: &str, statement: &mut Statement) -> anyhow::Result<()> {
    let hash = hex::encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, file));
    ensure!(hash.eq_ignore_ascii_case(sha1), "the bill does not match its hash");
    let text = String::from_utf8_lossy(file);
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    let columns: Vec<_> = lines.next().context("the bill is empty")?.split(',').collect();

    // Each value begins with a backtick. The first line without one is the summary's header.
    for line in lines.map_while(|line| line.strip_prefix('`')) {
        let values: Vec<_> = line.split(",`").collect();
        ensure!(values.len() == columns.len(), "a row of the bill does not fit its header");
        let cell = |name: &str| {
            let index = columns.iter().position(|column| column.trim() == name);
            index
                .map(|index| values[index])
                .with_context(|| format!("the bill has no column {name}"))
        };
        // The merchant's other apps are in the same bill.
        if cell("公众账号ID")? != appid {
            continue;
        }
        let transaction_id = cell("微信订单号")?.to_owned();
        match cell("交易状态")? {
            "SUCCESS" => statement.payments.push(StatedPayment {
                transaction_id,
                payment_no: Some(cell("商户订单号")?.to_owned().into()),
                amount: fen(cell("订单金额")?)?,
                currency: cell("货币种类")?.to_owned(),
            }),
            "REFUND" => statement.reversals.push(Reversal {
                id: cell("微信退款单号")?.to_owned(),
                transaction_id,
                refund_no: Some(cell("商户退款单号")?.to_owned()),
                dispute: false,
                amount: fen(cell("申请退款金额")?)?,
                status: refunds::status(cell("退款状态")?),
            }),
            _ => {}
        }
    }
    Ok(())
}

fn fen(yuan: &str) -> anyhow::Result<i64> {
    let (whole, fraction) = yuan.split_once('.').unwrap_or((yuan, ""));
    let fen = format!("{whole}{fraction:0<2}")
        .parse()
        .ok()
        .filter(|_| !whole.is_empty() && fraction.len() <= 2);
    fen.with_context(|| format!("{yuan} is not an amount in yuan"))
}

#[cfg(test)]
mod tests {
    use contracts::payment::RefundStatus;

    use super::*;

    const BILL: &str = "\u{feff}公众账号ID,交易状态,商品名称,微信订单号,商户订单号,货币种类,订单金额,微信退款单号,商户退款单号,申请退款金额,退款状态\r\n\
        `wx1,`SUCCESS,`Pro, one month,`42,`P1,`CNY,`19.9,`0,`0,`0.00,`\r\n\
        `wx2,`SUCCESS,`Another app's,`43,`X1,`CNY,`5.00,`0,`0,`0.00,`\r\n\
        `wx1,`REFUND,`Pro,`42,`P1,`CNY,`0.00,`50,`P1-1,`0.29,`PROCESSING\r\n\
        总交易单数,订单总金额\r\n`3,`24.90\r\n";

    fn parse(file: &str, hashed: &str) -> anyhow::Result<Statement> {
        let mut statement =
            Statement { from: Utc::now(), until: Utc::now(), payments: vec![], reversals: vec![] };
        let hash = hex::encode_upper(digest(&SHA1_FOR_LEGACY_USE_ONLY, hashed.as_bytes()));
        read(file.as_bytes(), &hash, "wx1", &mut statement).map(|()| statement)
    }

    #[test]
    fn columns_are_found_by_name_and_amounts_are_exact() {
        let Statement { payments, reversals, .. } = parse(BILL, BILL).unwrap();
        let payments: Vec<_> = payments.iter().map(|it| (&*it.transaction_id, it.amount)).collect();
        let reversals: Vec<_> =
            reversals.iter().map(|it| (&*it.id, it.amount, it.status)).collect();
        assert_eq!(payments, [("42", 1990)]);
        assert_eq!(reversals, [("50", 29, RefundStatus::Pending)]);
    }

    #[test]
    fn a_changed_or_unreadable_bill_is_an_error() {
        assert!(parse(&BILL.replace("19.9", "1.99"), BILL).is_err());
        for damaged in [
            BILL.replace("19.9", "19.999"),
            BILL.replace("19.9", ""),
            BILL.replace("订单金额", "金额"),
        ] {
            assert!(parse(&damaged, &damaged).is_err());
        }
    }
}

//! Each transaction that a provider settled is recorded exactly once, with the same amount and
//! currency; nothing else is; and each of its refunds is known.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, anyhow};
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use contracts::{
    Money, OrderNo, UserId,
    payment::{
        AdoptPayment, ListSettlements, Provider, RefundStatus, Reversal, StatedPayment, Statement,
    },
};
use resilience::CallError;

use crate::{
    App,
    fault::{Fault, Kind},
    repair::Repair,
};

const PROVIDERS: [(Provider, &str, TimeDelta); 2] = [
    (Provider::Wechat, "wechat", TimeDelta::hours(8)),
    (Provider::Stripe, "stripe", TimeDelta::zero()),
];
/// WeChat Pay keeps bills for three months.
const OLDEST: TimeDelta = TimeDelta::days(85);
/// A day's bill is made by 10:00 the next day.
const BILL_READY_WITHIN: TimeDelta = TimeDelta::hours(12);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(70);
const BATCH: usize = 500;

/// The statements that cover the time `since` then, or since the first account, and those with a finding.
pub async fn keys(
    app: &App,
    since: Option<DateTime<Utc>>,
) -> anyhow::Result<Vec<(Provider, String)>> {
    let now = Utc::now();
    let first_user = sqlx::query_scalar!("SELECT created_at FROM users ORDER BY user_id LIMIT 1");
    let first_user = first_user
        .fetch_optional(&app.books.user)
        .await
        .context("cannot read the user database")?;
    let start =
        since.map(|since| since - BILL_READY_WITHIN).max(first_user).unwrap_or(now).min(now);
    let open = sqlx::query_scalar!(
        "SELECT DISTINCT key FROM findings WHERE closed_at IS NULL AND entity = 'statement'"
    );
    let (open, mut keys) = (open.fetch_all(&app.db).await?, Vec::new());
    for (provider, name, offset) in PROVIDERS {
        let day_of = |time: DateTime<Utc>| (time + offset).date_naive();
        for date in day_of(now - OLDEST).iter_days().take_while(|&date| date <= day_of(now)) {
            let key = format!("{name}/{date}");
            if date >= day_of(start) || open.contains(&key) {
                keys.push((provider, key));
            }
        }
    }
    Ok(keys)
}

pub async fn faults(app: &App, keys: &[String]) -> anyhow::Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for key in keys {
        let (name, date) = key.split_once('/').context("a statement has no date")?;
        let &(provider, ..) =
            PROVIDERS.iter().find(|it| it.1 == name).context("unknown provider")?;
        let day = Day { app, key, provider, date: date.parse()?, asked_at: Utc::now() };
        let Some(statement) = day.fetch(day.date).await? else { continue };
        for payments in statement.payments.chunks(BATCH) {
            faults.extend(day.unrecorded_payments(payments).await?);
        }
        for reversals in statement.reversals.chunks(BATCH) {
            faults.extend(day.unrecorded_reversals(reversals).await?);
        }
        faults.extend(day.unstated_settlements(&statement).await?);
    }
    Ok(faults)
}

struct Day<'a> {
    app: &'a App,
    key: &'a str,
    provider: Provider,
    date: NaiveDate,
    asked_at: DateTime<Utc>,
}

impl Day<'_> {
    /// Nothing if the provider is not set up, or has not made it yet.
    async fn fetch(&self, date: NaiveDate) -> anyhow::Result<Option<Statement>> {
        let patient = self.app.platform.peers.waiting_up_to(DOWNLOAD_TIMEOUT);
        match patient.call_once(&ListSettlements { provider: self.provider, date }).await {
            Ok(statement) => Ok(statement),
            Err(CallError::Refused(why)) if why.slug() == "not-found" => Ok(None),
            Err(error) => {
                Err(anyhow!(error).context("the provider or the payment service is out of reach"))
            }
        }
    }

    fn fault(
        &self,
        kind: Kind,
        subject: &str,
        detail: String,
        of: (Option<OrderNo>, Option<UserId>),
    ) -> Fault {
        Fault { order_no: of.0, user_id: of.1, ..Fault::new(self.key, kind, subject, detail) }
    }

    async fn unrecorded_payments(&self, payments: &[StatedPayment]) -> anyhow::Result<Vec<Fault>> {
        // A charge without a payment number is another program's, on the same account.
        let unmatched = sqlx::query!(
            r#"SELECT stated.transaction_id AS "transaction_id!", stated.payment_no AS "payment_no!",
                      stated.amount AS "amount!", stated.currency AS "currency!", s.payment_no IS NOT NULL AS "is_recorded!",
                      p.order_no AS "order_no?: OrderNo", p.user_id AS "user_id?: UserId", p.status AS "status?",
                      CASE WHEN p.check_at IS NOT NULL THEN least(p.check_at, p.expires_at) END AS next_look,
                      p.payment_no IS NULL AND EXISTS (SELECT FROM lost_payments
                          WHERE numrange(lower(numbers), upper(numbers)) @> substring(stated.payment_no FROM '^[0-9]+$')::numeric) AS "is_lost!"
               FROM jsonb_to_recordset($2) AS stated (transaction_id text, payment_no text, amount bigint, currency text)
               LEFT JOIN settlements s ON s.provider = $1 AND s.transaction_id = stated.transaction_id
               LEFT JOIN payments p ON p.payment_no = stated.payment_no
               WHERE stated.payment_no IS NOT NULL
                 AND (s.payment_no, s.amount, s.currency) IS DISTINCT FROM (stated.payment_no, stated.amount, stated.currency)
                 AND (s.payment_no IS NOT NULL OR NOT EXISTS (
                     SELECT FROM mismatched_settlements WHERE provider = $1 AND transaction_id = stated.transaction_id
                                                          AND amount = stated.amount AND currency = stated.currency))"#,
            self.provider as _,
            serde_json::to_value(payments)?,
        );
        let faults = unmatched.fetch_all(&self.app.books.payment).await?.into_iter().map(|it| {
            let took = format!(
                "The provider took {} minor units of {} for payment {}",
                it.amount, it.currency, it.payment_no
            );
            let of = (it.order_no.clone(), it.user_id);
            if it.is_recorded {
                return self.fault(
                    Kind::SettlementDiffers,
                    &it.transaction_id,
                    format!("{took}, but another is recorded."),
                    of,
                );
            }
            let fault = self.fault(
                Kind::SettlementMissing,
                &it.transaction_id,
                format!("{took}, which is not recorded."),
                of,
            );
            if it.is_lost
                && let Ok(currency) = it.currency.parse()
            {
                let (payment_no, amount) =
                    (it.payment_no.into(), Money { amount: it.amount, currency });
                return fault.repair(Repair::AdoptPayment(AdoptPayment {
                    provider: self.provider,
                    payment_no,
                    amount,
                }));
            }
            // The payment service asks only about an attempt that it has, and that has not succeeded.
            let order_no = it.order_no.filter(|_| it.status.as_deref() != Some("succeeded"));
            let due = it
                .next_look
                .filter(|_| order_no.is_some())
                .map(|at| at + self.app.settings.audit_deadline);
            fault.due(due).repair(order_no.map(|order_no| Repair::CheckPayments { order_no }))
        });
        Ok(faults.collect())
    }

    async fn unrecorded_reversals(&self, reversals: &[Reversal]) -> anyhow::Result<Vec<Fault>> {
        // A bill keeps a refund's first status, so only a stated failure can be newer than the record.
        let unmatched = sqlx::query!(
            r#"SELECT stated.id AS "id!", stated.amount AS "amount!", stated.status AS "status!: RefundStatus",
                      r.id IS NOT NULL AS "is_recorded!", p.payment_no AS "payment_no!",
                      p.order_no AS "order_no!: OrderNo", p.user_id AS "user_id!: UserId", p.check_at
               FROM jsonb_to_recordset($2) AS stated (id text, transaction_id text, amount bigint, status text)
               JOIN settlements s ON s.provider = $1 AND s.transaction_id = stated.transaction_id
               JOIN payments p ON p.payment_no = s.payment_no
               LEFT JOIN payment_reversals r ON r.payment_no = p.payment_no AND r.id = stated.id
               WHERE CASE WHEN stated.status = 'failed' THEN r.status <> 'failed'
                          ELSE r.amount IS DISTINCT FROM stated.amount END"#,
            self.provider as _,
            serde_json::to_value(reversals)?,
        );
        let faults = unmatched.fetch_all(&self.app.books.payment).await?.into_iter().map(|it| {
            let (kind, record) =
                if it.is_recorded { (Kind::RefundDiffers, "recorded otherwise") } else { (Kind::RefundMissing, "not recorded") };
            let failed = if it.status == RefundStatus::Failed { "failed " } else { "" };
            let detail = format!(
                "The provider lists a {failed}refund or dispute of {} minor units on payment {}, which is {record}.",
                it.amount, it.payment_no
            );
            self.fault(kind, &it.id, detail, (Some(it.order_no.clone()), Some(it.user_id)))
                .due(it.check_at.map(|at| at + self.app.settings.audit_deadline))
                .repair(Repair::CheckPayments { order_no: it.order_no })
        });
        Ok(faults.collect())
    }

    async fn unstated_settlements(&self, statement: &Statement) -> anyhow::Result<Vec<Fault>> {
        let stated: Vec<_> =
            statement.payments.iter().map(|it| it.transaction_id.clone()).collect();
        let unstated = sqlx::query!(
            r#"SELECT transaction_id, payment_no, order_no AS "order_no: OrderNo", user_id AS "user_id: UserId", created_at
               FROM settlements JOIN payments USING (payment_no)
               WHERE provider = $1 AND settled_at >= $2 AND settled_at < $3 AND recorded_at < $4
                 AND NOT EXISTS (SELECT FROM unnest($5::text[]) stated WHERE stated = transaction_id)"#,
            self.provider as _,
            statement.from,
            statement.until,
            self.asked_at,
            &stated,
        );
        let mut unstated = unstated.fetch_all(&self.app.books.payment).await?;
        // Stripe's settlements are dated when Vitae heard of them, which can be days after the charge.
        let first_day =
            unstated.iter().map(|it| it.created_at.date_naive()).min().unwrap_or(self.date);
        let oldest = (self.asked_at - OLDEST).date_naive();
        for date in first_day.max(oldest).iter_days().take_while(|&date| date < self.date) {
            let earlier =
                self.fetch(date).await?.into_iter().flat_map(|statement| statement.payments);
            let earlier: HashSet<_> = earlier.map(|it| it.transaction_id).collect();
            unstated.retain(|it| !earlier.contains(&it.transaction_id));
        }
        let faults = unstated.into_iter().map(|it| {
            let detail = format!(
                "Payment {} is recorded as settled, but the provider does not list it.",
                it.payment_no
            );
            self.fault(
                Kind::SettlementUnknownToProvider,
                &it.transaction_id,
                detail,
                (Some(it.order_no), Some(it.user_id)),
            )
        });
        Ok(faults.collect())
    }
}

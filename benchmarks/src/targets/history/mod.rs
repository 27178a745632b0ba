//! Two sites that differ only in the size of their past. Requests go to each in turn.

mod past;

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use sqlx::types::Uuid;

use super::{Figure, Goal, buyer::exports_left, writer::Writer};
use crate::{
    client::{read, text, until},
    site::{Shape, Site},
    timings::Timings,
};

const USERS: i64 = 100_000;
const ROUNDS: usize = 100;
const AUDITS: usize = 9;
const WITHIN: Goal = Goal::Under(1.3);
const MOMENT: Duration = Duration::from_millis(1);

/// A person on a site, and the times of what they have done there.
struct Visit<'a> {
    site: &'a Site,
    writer: Writer,
    credentials: Value,
    times: BTreeMap<&'static str, Timings>,
}

pub async fn measure(large: &Site, resume: &Path) -> Result<Vec<Figure>> {
    let small = Site::start("history-tenth", Shape::Single).await?;
    let mut visits = Vec::new();
    for (site, users) in [(&small, USERS / 10), (large, USERS)] {
        let account = site.client()?.sign_up().await?;
        let (credentials, writer) =
            (account.credentials.clone(), Writer::new(account, resume).await?);
        past::add(site, users).await?;
        visits.push(Visit { site, writer, credentials, times: BTreeMap::new() });
    }
    for _ in 0..ROUNDS {
        for visit in &mut visits {
            visit.use_each_route().await?;
        }
    }
    for _ in 0..AUDITS {
        for visit in &mut visits {
            visit.audit_today().await?;
        }
    }
    let compared =
        visits[0].times.iter().zip(visits[1].times.values()).map(|((what, small), large)| {
            let (small, large) = (small.median(), large.median());
            WITHIN.of(
                format!("{what}, with ten times the past"),
                large / small,
                format!("{large:.2} against {small:.2} ms."),
            )
        });
    let figures = compared.collect();
    small.audit().await?;
    println!("Auditing a million orders takes a few minutes");
    Ok(figures)
}

impl Visit<'_> {
    async fn call(&mut self, route: &'static str, request: RequestBuilder) -> Result<Value> {
        self.times.entry(route).or_default().time(read(request)).await
    }

    async fn use_each_route(&mut self) -> Result<()> {
        let client = self.writer.client.clone();
        self.call("Sign in", client.post("auth/login").json(&self.credentials)).await?;
        self.times.entry("Sign up").or_default().time(client.sign_up()).await?;
        for (route, path) in [
            ("GET /me", "me"),
            ("GET /products", "products"),
            ("GET /entitlements", "entitlements"),
            ("GET /wallet", "wallet"),
            ("GET /orders", "orders"),
            ("GET /resumes", "resumes"),
        ] {
            self.call(route, client.get(path)).await?;
        }
        self.times.entry("Open and save a resume").or_default().time(self.writer.edit()).await?;
        self.times.entry("Export a PDF").or_default().time(self.writer.export()).await?;

        let before = exports_left(&client).await?;
        let token = self.call("POST /order-tokens", client.post("order-tokens")).await?;
        let order = client.post("orders").header("Idempotency-Key", text(&token, "token")?);
        let order = self.call("POST /orders", order.json(&json!({"sku": "exports-10"}))).await?;
        let path = format!("orders/{}", text(&order, "order_no")?);
        let payment = client.post(&format!("{path}/payments")).json(&json!({"method": "wechat"}));
        let payment_no =
            text(&self.call("POST /orders/{order_no}/payments", payment).await?, "payment_no")?;
        self.call("Pay and notify", client.post(&format!("/sandbox/payments/{payment_no}/pay")))
            .await?;
        let granted = async || Ok((exports_left(&client).await? > before).then_some(()));
        self.times
            .entry("Wait for the grant")
            .or_default()
            .time(until("a grant", MOMENT, granted))
            .await?;
        self.call("GET /orders/{order_no}", client.get(&path)).await.map(drop)
    }

    /// Asks as the schedule does, and times the run from when the service takes it.
    async fn audit_today(&mut self) -> Result<()> {
        let db = self.site.database("audit")?;
        let id: Uuid = sqlx::query_scalar(
            "INSERT INTO audit_runs (id, started_by, since, repairs, alive_until)
             VALUES (gen_random_uuid(), 'schedule', now() - interval '1 day', false, now() + interval '1 minute') RETURNING id",
        )
        .fetch_one(&db)
        .await?;
        let state = || {
            let state = sqlx::query_as::<_, (bool, Option<Value>)>(
                "SELECT taken, report FROM audit_runs WHERE id = $1",
            );
            state.bind(id).fetch_one(&db)
        };
        until("the audit to start", MOMENT, async || Ok(state().await?.0.then_some(()))).await?;
        let began = Instant::now();
        let report = until("the audit", MOMENT, async || Ok(state().await?.1)).await?;
        self.times
            .entry("The audit of new work")
            .or_default()
            .0
            .push(crate::timings::ms_since(began));
        ensure!(report["found"] == 0 && report["errors"] == json!([]), "{report}");
        Ok(())
    }
}

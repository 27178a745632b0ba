//! One order's story from every witness, by time.

use anyhow::Result;
use chrono::{DateTime, Utc};

use crate::{cluster::Cluster, workload::Told};

const WITNESSES: [(&str, &str); 7] = [
    ("order", "SELECT at, step || ', so it is ' || status FROM order_steps WHERE order_no = $1"),
    (
        "payment",
        "SELECT at, concat_ws(' ', coalesce('refund ' || refund_no, payment_no), step.status, 'by', cause)
         FROM payment_steps step JOIN payments USING (payment_no) WHERE order_no = $1",
    ),
    ("sandbox", "SELECT paid_at, concat_ws(' ', 'took', amount, 'for', payment_no) FROM sandbox_payments WHERE order_no = $1 AND paid_at IS NOT NULL"),
    (
        "sandbox",
        "SELECT refund.created_at, concat_ws(' ', 'refund of', refund.amount, 'for', payment_no, status)
         FROM sandbox_refunds refund JOIN sandbox_payments paid ON paid.id = payment_id WHERE order_no = $1",
    ),
    ("wallet", "SELECT created_at, concat_ws(' ', kind, amount, 'to', account) FROM wallet_entries WHERE order_no = $1 AND amount > 0"),
    ("entitlement", "SELECT at, concat_ws(' ', kind, exports, 'exports') FROM entitlement_ledger WHERE cause = 'order:' || $1"),
    ("entitlement", "SELECT created_at, concat_ws(' ', 'received', kind, 'which is', state) FROM inbox WHERE key = $1"),
];

pub async fn of(cluster: &Cluster, told: &[Told], order_no: &str) -> Result<Vec<String>> {
    let orders =
        told.iter().flat_map(|told| &told.orders).filter(|order| order.order_no == order_no);
    let mut lines: Vec<_> = orders
        .flat_map(|order| order.history.clone())
        .map(|(at, what)| (at, "customer", what))
        .collect();
    for (service, query) in WITNESSES {
        let rows: Vec<(DateTime<Utc>, String)> =
            sqlx::query_as(query).bind(order_no).fetch_all(&cluster.database(service)?).await?;
        lines.extend(rows.into_iter().map(|(at, what)| (at, service, what)));
    }
    lines.sort();
    Ok(lines
        .into_iter()
        .map(|(at, who, what)| format!("{}  {who:<11} {what}", at.format("%T%.3f")))
        .collect())
}

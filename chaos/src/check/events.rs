//! Events on their way. One that is in Kafka is in no table, so the run keeps its own list of all that were written.

use std::collections::HashSet;

use anyhow::Result;

use crate::cluster::Cluster;

const SENDERS: [&str; 2] = ["order", "payment"];
const RECEIVERS: [(&str, &[&str]); 4] = [
    ("order", &["PaymentSucceeded", "PaymentRefunded"]),
    ("payment", &["OrderPaid", "OrderClosed", "PaymentRejected"]),
    ("wallet", &["OrderPaid"]),
    ("entitlement", &["OrderPaid"]),
];
const KEEP_LIST: &str = "
    CREATE TABLE written_events (id text, kind text);
    CREATE FUNCTION note_event() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN INSERT INTO written_events VALUES (NEW.id, NEW.kind); RETURN NULL; END';
    CREATE TRIGGER note_event AFTER INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION note_event()";

pub async fn start_listing(cluster: &Cluster) -> Result<()> {
    for service in SENDERS {
        sqlx::raw_sql(KEEP_LIST).execute(&cluster.database(service)?).await?;
    }
    Ok(())
}

pub async fn unhandled(cluster: &Cluster) -> Result<Vec<String>> {
    // The inboxes first: what their handlers wrote is then in the lists.
    let mut inboxes = Vec::new();
    for (service, kinds) in RECEIVERS {
        let done = sqlx::query_scalar("SELECT id::text FROM inbox WHERE state = 'done'");
        let done: Vec<String> = done.fetch_all(&cluster.database(service)?).await?;
        inboxes.push((service, kinds, HashSet::<_>::from_iter(done)));
    }
    let mut written: Vec<(String, String)> = Vec::new();
    for service in SENDERS {
        let list = sqlx::query_as("SELECT id, kind FROM written_events");
        written.extend(list.fetch_all(&cluster.database(service)?).await?);
    }
    let behind = inboxes.into_iter().filter_map(|(service, kinds, done)| {
        let due =
            written.iter().filter(|(id, kind)| kinds.contains(&&**kind) && !done.contains(id));
        let count = due.count();
        (count > 0).then(|| format!("{service} has not handled {count} events"))
    });
    Ok(behind.collect())
}

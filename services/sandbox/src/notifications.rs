//! Notifications to the merchant: stored, signed afresh for each try, and sent until acknowledged.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use sqlx::PgConnection;

use crate::{Sandbox, books::Payment, stripe};

/// At most five seconds apart, which is over half an hour of trying.
const MAX_TRIES: i32 = 400;
/// As long as WeChat Pay waits for an acknowledgement.
const PATIENCE: Duration = Duration::from_secs(5);

pub type Headers = Vec<(&'static str, String)>;

pub struct Notice {
    pub url: String,
    pub body: Value,
}

pub struct Notification {
    id: i64,
    stripe: bool,
    url: String,
    body: String,
}

/// Stores a notice for the background job to send.
pub async fn queue(tx: &mut PgConnection, about: &Payment, notice: Notice) -> sqlx::Result<()> {
    insert(tx, about, notice, 0.0).await.map(drop)
}

/// Stores a notice that the caller will [`send`]. The job takes over if the caller dies first.
pub async fn queue_claimed(
    tx: &mut PgConnection,
    about: &Payment,
    notice: Notice,
) -> sqlx::Result<Notification> {
    insert(tx, about, notice, 10.0).await
}

pub async fn insert(
    tx: &mut PgConnection,
    about: &Payment,
    notice: Notice,
    delay_secs: f64,
) -> sqlx::Result<Notification> {
    sqlx::query_as!(
        Notification,
        "INSERT INTO sandbox_notifications (payment_id, stripe, url, body, due_at)
         VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5)) RETURNING id, stripe, url, body",
        about.id,
        about.is_stripe(),
        notice.url,
        notice.body.to_string(),
        delay_secs,
    )
    .fetch_one(tx)
    .await
}

pub async fn send_due(sandbox: Sandbox) -> anyhow::Result<()> {
    let due = sqlx::query_as!(
        Notification,
        "UPDATE sandbox_notifications SET due_at = now() + interval '10 seconds'
         WHERE id IN (SELECT id FROM sandbox_notifications WHERE due_at <= now()
                      ORDER BY due_at LIMIT 50 FOR UPDATE SKIP LOCKED)
         RETURNING id, stripe, url, body",
    )
    .fetch_all(&sandbox.db)
    .await?;
    let sent =
        join_all(due.iter().map(|notification| send(&sandbox, notification, 1, PATIENCE))).await;
    sent.into_iter().try_for_each(|result| result.map(drop))
}

/// Sends `copies` at once and counts the acknowledgements. Any miss schedules another try.
pub async fn send(
    sandbox: &Sandbox,
    notification: &Notification,
    copies: usize,
    patience: Duration,
) -> anyhow::Result<usize> {
    let Notification { id, stripe, url, body } = notification;
    let headers = if *stripe {
        stripe::sign_event(sandbox, body)
    } else {
        sandbox.wechat_keys.sign(body.as_bytes())?
    };
    let post = |_| {
        let request = sandbox.http.post(url).header("Content-Type", "application/json");
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        request.timeout(patience).body(body.clone()).send()
    };
    let answers = join_all((0..copies).map(post)).await;
    let acknowledged =
        answers.iter().flatten().filter(|answer| answer.status().is_success()).count();

    sqlx::query!(
        "UPDATE sandbox_notifications SET tries = tries + 1, acknowledged = $2, last_headers = $3,
             due_at = CASE WHEN NOT $2 AND tries < $4 THEN now() + least(tries + 1, 5) * interval '1 second' END
         WHERE id = $1",
        id,
        acknowledged == copies,
        headers.into_iter().map(|(name, value)| (name, json!(value))).collect::<Value>(),
        MAX_TRIES,
    )
    .execute(&sandbox.db)
    .await?;
    Ok(acknowledged)
}

//! The SMS that announces a receipt. It is queued with the event and retried until Twilio takes it.

use std::time::Duration;

use contracts::{Event, Subscriber, UserId};
use futures_util::{StreamExt, TryStreamExt, stream};
use resilience::CallError;
use sqlx::PgConnection;

use crate::{App, twilio::Twilio};

/// The longest that Twilio keeps a message queued.
const WORTH_SENDING_FOR: Duration = Duration::from_secs(36_000);
const BATCH: i64 = 64;
const SENDS_AT_ONCE: usize = 8;

pub struct AnnounceReceipts(pub App);

impl Subscriber for AnnounceReceipts {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        if let (Event::OrderPaid(paid), Some(_)) = (event, &self.0.sms) {
            sqlx::query!(
                "INSERT INTO sms_queue (cause, user_id, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                format!("order:{}", paid.order_no),
                paid.user_id.0,
                // No link: carriers in China drop messages that have one.
                format!("Vitae received {}. Receipt {} is on your orders page.", paid.total, paid.receipt_no),
            )
            .execute(tx)
            .await?;
        }
        Ok(())
    }
}

struct Queued {
    cause: String,
    user_id: UserId,
    body: String,
    phone_sealed: Vec<u8>,
}

pub async fn send_queued(app: App) -> anyhow::Result<()> {
    let Some(sms) = &app.sms else { return Ok(()) };
    loop {
        // Taking a message already schedules its retry, in case this process dies while sending.
        let due = sqlx::query_as!(
            Queued,
            "UPDATE sms_queue SET tries = tries + 1, due_at = now() + least(10 * 2 ^ least(tries, 9), 3600) * interval '1 s'
             FROM users WHERE users.user_id = sms_queue.user_id AND cause = ANY (ARRAY(
                 SELECT cause FROM sms_queue WHERE state = 'pending' AND due_at <= now()
                 ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
             RETURNING cause, users.user_id, body, phone_sealed",
            BATCH,
        )
        .fetch_all(&app.platform.db)
        .await?;
        if due.is_empty() {
            return Ok(());
        }
        stream::iter(due)
            .map(Ok)
            .try_for_each_concurrent(SENDS_AT_ONCE, |queued| send(&app, sms, queued))
            .await?;
    }
}

async fn send(app: &App, sms: &Twilio, queued: Queued) -> anyhow::Result<()> {
    let phone = app.phones.open(&queued.phone_sealed, queued.user_id)?;
    let sent = sms.send(&phone, &queued.body, WORTH_SENDING_FOR).await;
    let state = match sent
        .inspect_err(|error| tracing::warn!(cause = queued.cause, "SMS not sent: {error}"))
    {
        Ok(()) => "sent",
        Err(CallError::Refused(refusal)) if refusal.blames_message() => "refused",
        Err(_) => return Ok(()),
    };
    sqlx::query!("UPDATE sms_queue SET state = $2 WHERE cause = $1", queued.cause, state)
        .execute(&app.platform.db)
        .await?;
    Ok(())
}

//! The SMS that announces a receipt. It is queued with the event and retried until a provider takes it.

use std::time::Duration;

use contracts::{Event, Subscriber, UserId};
use futures_util::{StreamExt, TryStreamExt, stream};
use resilience::CallError;
use sqlx::{PgConnection, types::Json};

use crate::{
    App,
    account::Account,
    phone_reads::Purpose,
    sms::{Message, Sms},
};

/// The longest that Twilio keeps a message queued.
const WORTH_SENDING_FOR: Duration = Duration::from_secs(36_000);
const BATCH: i64 = 64;
const SENDS_AT_ONCE: usize = 8;

pub struct AnnounceReceipts(pub App);

impl Subscriber for AnnounceReceipts {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        if let (Event::OrderPaid(paid), Some(_)) = (event, &self.0.sms) {
            sqlx::query!(
                "INSERT INTO sms_queue (cause, user_id, message) SELECT $1, user_id, $3 FROM accounts WHERE user_id = $2
                 FOR KEY SHARE ON CONFLICT DO NOTHING",
                format!("order:{}", paid.order_no),
                paid.user_id.0,
                Json(Message::Receipt { amount: paid.total.to_string(), receipt: paid.receipt_no }) as _,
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
    message: Json<Message>,
}

pub async fn send_queued(app: App) -> anyhow::Result<()> {
    let Some(sms) = &app.sms else { return Ok(()) };
    loop {
        // Taking a message already schedules its retry, in case this process dies while sending.
        let due = sqlx::query_as!(
            Queued,
            r#"UPDATE sms_queue SET tries = tries + 1, due_at = now() + least(10 * 2 ^ least(tries, 9), 3600) * interval '1 s'
             WHERE cause = ANY (ARRAY(
                 SELECT cause FROM sms_queue WHERE state = 'pending' AND due_at <= now()
                 ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
             RETURNING cause, user_id, message AS "message: _""#,
            BATCH,
        )
        .fetch_all(&app.db)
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

async fn send(app: &App, sms: &Sms, queued: Queued) -> anyhow::Result<()> {
    let Some(account) = Account::find(&app.vault, queued.user_id).await? else { return Ok(()) };
    let phone = account.phone(&app.db, Purpose::Sms).await?;
    let sent = sms.send(&phone, &queued.message, WORTH_SENDING_FOR).await;
    let state = match sent
        .inspect_err(|error| tracing::warn!(cause = queued.cause, "SMS not sent: {error}"))
    {
        Ok(()) => "sent",
        Err(CallError::Refused(refusal)) if refusal.blames_message => "refused",
        Err(_) => return Ok(()),
    };
    sqlx::query!("UPDATE sms_queue SET state = $2 WHERE cause = $1", queued.cause, state)
        .execute(&app.db)
        .await?;
    Ok(())
}

//! The SMS that announces a receipt. It is queued with the event and retried until a provider takes it.

use std::time::Duration;

use contracts::{Event, Subscriber, UserId};
use futures_util::future::join_all;
use resilience::CallError;
use sqlx::{PgConnection, types::Json};

use crate::{
    App,
    account::Account,
    phone_reads::{self, Logged, Purpose},
    sms::{Message, Sms},
};

/// The longest that Twilio keeps a message queued.
const WORTH_SENDING_FOR: Duration = Duration::from_secs(36_000);
/// Sent at once, and recorded in one commit.
const BATCH: i64 = 16;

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
        send_batch(&app, sms, due).await?;
    }
}

async fn send_batch(app: &App, sms: &Sms, due: Vec<Queued>) -> sqlx::Result<()> {
    let (mut db, mut addressed) = (app.db.acquire().await?, Vec::new());
    for queued in due {
        let account = Account::read(&app.vault, &mut db, queued.user_id).await?;
        addressed.extend(account.map(|account| (account, queued)));
    }
    drop(db);
    let users: Vec<_> = addressed.iter().map(|(account, _)| account.id).collect();
    let logged = phone_reads::log(&app.db, &users, Purpose::Sms, None).await?;
    let sends = addressed.iter().map(async |(account, queued)| {
        let outcome = send(sms, account, &logged, queued).await;
        let state = outcome
            .inspect_err(|error| tracing::warn!(cause = queued.cause, "SMS not sent: {error}"));
        Some((queued.cause.as_str(), state.ok()?))
    });
    let (causes, states): (Vec<_>, Vec<_>) = join_all(sends).await.into_iter().flatten().unzip();
    sqlx::query!(
        "UPDATE sms_queue SET state = ($2::text[])[array_position($1, cause)] WHERE cause = ANY ($1::text[])",
        &causes as &[&str],
        &states as &[&str],
    )
    .execute(&app.db)
    .await?;
    Ok(())
}

/// The state in which the message ends, or else why it must be tried again.
async fn send(
    sms: &Sms,
    account: &Account,
    logged: &Logged,
    queued: &Queued,
) -> anyhow::Result<&'static str> {
    match sms.send(&account.open_phone(logged)?, &queued.message, WORTH_SENDING_FOR).await {
        Ok(()) => Ok("sent"),
        Err(CallError::Refused(refusal)) if refusal.blames_message => {
            tracing::warn!(cause = queued.cause, "SMS refused: {refusal}");
            Ok("refused")
        }
        Err(error) => Err(anyhow::anyhow!("{error}")),
    }
}

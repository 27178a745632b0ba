use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use serde_json::json;
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;

use crate::{
    Message, Transport,
    inbox::{Handler, Inbox},
    outbox::{self, Outbox},
};

/// Writes each payload to a table, and then fails if told to.
#[derive(Default)]
struct Recorder {
    rejects_poison: AtomicBool,
    in_outage: AtomicBool,
}

impl Handler for Recorder {
    async fn handle(&self, tx: &mut PgConnection, message: Message) -> anyhow::Result<()> {
        let text = message.payload.as_str().unwrap();
        sqlx::query("INSERT INTO handled (text) VALUES ($1)").bind(text).execute(tx).await?;
        if self.in_outage.load(Relaxed) {
            return Err(sqlx::Error::PoolTimedOut.into());
        }
        anyhow::ensure!(
            !(text == "poison" && self.rejects_poison.load(Relaxed)),
            "cannot read this"
        );
        Ok(())
    }
}

struct LosesReply(Inbox);

impl Transport for LosesReply {
    async fn deliver(&self, batch: &[Message]) -> anyhow::Result<()> {
        self.0.accept(batch).await?;
        anyhow::bail!("reply lost")
    }
}

async fn setup() -> (PgPool, Inbox, Recorder) {
    let db = testkit::database().await;
    crate::migrator().run(&db).await.unwrap();
    sqlx::query("CREATE TABLE handled (seq serial, text text)").execute(&db).await.unwrap();
    (db.clone(), Inbox::new(db, &["Noted"], Duration::ZERO), Recorder::default())
}

fn message(key: &str, text: &str) -> Message {
    Message {
        id: Uuid::new_v4(),
        key: key.into(),
        kind: "Noted".into(),
        payload: json!(text),
        trace: None,
    }
}

async fn drain(db: &PgPool, inbox: &Inbox, recorder: &Recorder) -> Vec<String> {
    while inbox.handle_batch(recorder).await.unwrap() > 0 {}
    sqlx::query_scalar("SELECT text FROM handled ORDER BY seq").fetch_all(db).await.unwrap()
}

#[tokio::test]
async fn a_lost_reply_neither_repeats_an_event_nor_lets_the_next_overtake_it() {
    let (db, inbox, recorder) = setup().await;
    let (outbox, direct) = (Outbox::new(db.clone()), vec![inbox.clone()]);
    for text in ["first", "second"] {
        outbox::push(&mut db.acquire().await.unwrap(), &message("a", text)).await.unwrap();
    }
    outbox.relay_batch(&LosesReply(inbox.clone())).await.unwrap_err();
    assert_eq!(
        outbox.relay_batch(&direct).await.unwrap(),
        0,
        "a competing relay must wait for the claimed head"
    );

    sqlx::query("UPDATE outbox SET claimed_until = '-infinity'").execute(&db).await.unwrap();
    while outbox.relay_batch(&direct).await.unwrap() > 0 {}
    assert_eq!(drain(&db, &inbox, &recorder).await, ["first", "second"]);
}

#[tokio::test]
async fn an_event_that_commits_late_is_still_relayed() {
    let (db, inbox, recorder) = setup().await;
    let (outbox, direct) = (Outbox::new(db.clone()), vec![inbox.clone()]);
    let mut slow = db.begin().await.unwrap();
    outbox::push(&mut slow, &message("a", "slow")).await.unwrap();
    outbox::push(&mut db.acquire().await.unwrap(), &message("b", "quick")).await.unwrap();
    outbox.relay_batch(&direct).await.unwrap();
    slow.commit().await.unwrap();
    outbox.relay_batch(&direct).await.unwrap();
    assert_eq!(drain(&db, &inbox, &recorder).await, ["quick", "slow"]);
}

#[tokio::test]
async fn poison_holds_back_only_its_own_key_until_it_is_replayed() {
    let (db, inbox, recorder) = setup().await;
    recorder.rejects_poison.store(true, Relaxed);
    let batch = [message("a", "poison"), message("a", "behind"), message("b", "beside")];
    inbox.accept(&batch).await.unwrap();
    assert_eq!(drain(&db, &inbox, &recorder).await, ["beside"]);
    let dead: (i32, String) =
        sqlx::query_as("SELECT failures, last_error FROM inbox WHERE state = 'dead'")
            .fetch_one(&db)
            .await
            .unwrap();
    assert_eq!(dead, (17, "cannot read this".into()));

    inbox.forget_done_older_than(Duration::ZERO).await.unwrap();
    let kept: i64 = sqlx::query_scalar("SELECT count(*) FROM inbox").fetch_one(&db).await.unwrap();
    assert_eq!(kept, 2);

    recorder.rejects_poison.store(false, Relaxed);
    assert!(inbox.replay(batch[0].id).await.unwrap());
    assert_eq!(drain(&db, &inbox, &recorder).await, ["beside", "poison", "behind"]);
}

#[tokio::test]
async fn an_outage_never_makes_a_dead_letter() {
    let (db, inbox, recorder) = setup().await;
    inbox.accept(&[message("a", "patient")]).await.unwrap();
    recorder.in_outage.store(true, Relaxed);
    for _ in 0..40 {
        assert_eq!(inbox.handle_batch(&recorder).await.unwrap_or(0), 0);
    }
    recorder.in_outage.store(false, Relaxed);
    let handled = testkit::eventually("the event is handled", async || {
        Some(drain(&db, &inbox, &recorder).await).filter(|handled| !handled.is_empty())
    });
    assert_eq!(handled.await, ["patient"]);
}

#[tokio::test]
async fn events_share_a_commit_and_poison_among_them_doubles_none() {
    let (db, inbox, recorder) = setup().await;
    recorder.rejects_poison.store(true, Relaxed);
    let batch = [message("a", "before"), message("b", "poison"), message("c", "after")];
    inbox.accept(&batch).await.unwrap();
    assert_eq!(drain(&db, &inbox, &recorder).await, ["before", "after"]);
    let commits = sqlx::query_scalar("SELECT count(DISTINCT xmin::text) FROM handled");
    assert_eq!(commits.fetch_one(&db).await.ok(), Some(1_i64));
}

#[tokio::test]
async fn beside_a_batch_that_is_stuck_another_instance_takes_one_event_at_a_time() {
    let (db, inbox, recorder) = setup().await;
    inbox.accept(&[message("a", "stuck")]).await.unwrap();
    let mut obstacle = db.begin().await.unwrap();
    sqlx::raw_sql("CREATE UNIQUE INDEX ON handled (text)").execute(&db).await.unwrap();
    sqlx::raw_sql("INSERT INTO handled (text) VALUES ('stuck')")
        .execute(&mut *obstacle)
        .await
        .unwrap();
    let beside = async {
        let waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        let is_stuck = async || sqlx::query(waiting).fetch_optional(&db).await.unwrap();
        testkit::eventually("the batch to be stuck", is_stuck).await;
        inbox.accept(&[message("b", "one"), message("c", "two")]).await.unwrap();
        let taken = inbox.handle_batch(&recorder).await.unwrap();
        obstacle.rollback().await.unwrap();
        taken
    };
    let (stuck, beside) = tokio::join!(inbox.handle_batch(&recorder), beside);
    assert_eq!((stuck.unwrap(), beside), (1, 1));
}

#[tokio::test]
async fn an_inbox_lags_only_while_more_is_due_than_a_round_takes() {
    let (db, inbox, recorder) = setup().await;
    let rush: Vec<_> = (0..150).map(|key| message(&key.to_string(), "late")).collect();
    inbox.accept(&rush).await.unwrap();
    sqlx::query("UPDATE inbox SET due_at = now() - interval '1 minute'")
        .execute(&db)
        .await
        .unwrap();
    inbox.handle_batch(&recorder).await.unwrap();
    assert!(inbox.lag() >= Duration::from_secs(60));
    inbox.handle_batch(&recorder).await.unwrap();
    assert_eq!(inbox.lag(), Duration::ZERO);
}

//! The debit commits with an event, and the shop learns of it later. The shop cannot refuse.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::Duration,
};

use anyhow::Result;
use messaging::{
    Message,
    inbox::{Handler, Inbox},
    outbox::{self, Outbox},
};
use sqlx::PgConnection;
use tokio::{sync::watch, task::JoinSet};

use super::{
    Protocol,
    books::{Books, Purchase},
};

pub struct Events {
    outbox: Outbox,
    inbox: Inbox,
    shop: Shop,
    sent: AtomicU64,
    workers: JoinSet<()>,
}

#[derive(Clone, Default)]
struct Shop {
    handled: Arc<AtomicU64>,
    committed: watch::Sender<u64>,
}

impl Events {
    pub fn new(books: &Books) -> Self {
        Self {
            outbox: Outbox::new(books.wallet.clone()),
            inbox: Inbox::new(books.shop.clone(), &["Debited"], Duration::ZERO),
            shop: Shop::default(),
            sent: AtomicU64::new(0),
            workers: JoinSet::new(),
        }
    }
}

impl Protocol for Events {
    async fn buy(&self, books: &Books, purchase: &mut Purchase) -> Result<()> {
        let (id, payload) = (purchase.id, purchase.wallet.into());
        let event =
            Message { id, key: id.to_string(), kind: "Debited".into(), payload, trace: None };
        let mut tx = books.wallet.begin().await?;
        outbox::push(&mut tx, &event).await?;
        purchase.change_wallet(&mut tx, -1, 0).await?;
        tx.commit().await?;
        purchase.note_unlocked();
        self.sent.fetch_add(1, SeqCst);
        purchase.crash_point()?;
        self.outbox.wake();
        Ok(())
    }

    async fn recover(&self, _: &Books) -> Result<()> {
        self.outbox.relay_batch(&vec![self.inbox.clone()]).await?;
        self.inbox.handle_batch(&self.shop).await.map(drop)
    }

    fn start(&mut self) {
        self.workers.spawn(self.outbox.clone().relay(vec![self.inbox.clone()]));
        self.workers.spawn(self.inbox.clone().run(self.shop.clone(), Duration::ZERO));
    }

    async fn finish(&self) -> bool {
        let sent = self.sent.load(SeqCst);
        self.shop.committed.subscribe().wait_for(|count| *count >= sent).await.is_ok()
    }
}

impl Handler for Shop {
    async fn handle(&self, tx: &mut PgConnection, message: Message) -> Result<()> {
        let mut purchase = Purchase::from_wallet(serde_json::from_value(message.payload)?);
        purchase.id = message.id;
        purchase.set_order(tx, "paid").await?;
        self.handled.fetch_add(1, SeqCst);
        Ok(())
    }

    fn committed(&self) {
        self.committed.send_replace(self.handled.load(SeqCst));
    }
}

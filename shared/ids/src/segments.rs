//! Short rising numbers, taken from PostgreSQL a segment at a time.
//!
//! The next segment is fetched in the background when a tenth of this one is left, so callers
//! wait only when both have run out. A restart skips what it had not used.

use std::{ops::Range, sync::Arc};

use sqlx::PgPool;
use tokio::{sync::Mutex, task::JoinHandle};

#[derive(Clone)]
pub struct Segments {
    db: PgPool,
    name: &'static str,
    size: i64,
    buffers: Arc<Mutex<Buffers>>,
}

struct Buffers {
    current: Range<i64>,
    upcoming: Option<JoinHandle<sqlx::Result<Range<i64>>>>,
}

impl Segments {
    pub async fn open(db: PgPool, name: &'static str, size: u32) -> sqlx::Result<Self> {
        let size = i64::from(size.max(1));
        let current = fetch(db.clone(), name, size).await?;
        Ok(Self {
            db,
            name,
            size,
            buffers: Arc::new(Mutex::new(Buffers { current, upcoming: None })),
        })
    }

    pub async fn next(&self) -> sqlx::Result<i64> {
        let mut buffers = self.buffers.lock().await;
        loop {
            if buffers.current.end - buffers.current.start <= self.size / 10
                && buffers.upcoming.is_none()
            {
                buffers.upcoming = Some(tokio::spawn(fetch(self.db.clone(), self.name, self.size)));
            }
            if let Some(number) = buffers.current.next() {
                return Ok(number);
            }
            if let Some(upcoming) = buffers.upcoming.take() {
                buffers.current = upcoming.await.map_err(|_| sqlx::Error::WorkerCrashed)??;
            }
        }
    }
}

async fn fetch(db: PgPool, name: &'static str, size: i64) -> sqlx::Result<Range<i64>> {
    let last = sqlx::query_scalar!(
        "INSERT INTO id_segments (name, last_used) VALUES ($1, $2)
         ON CONFLICT (name) DO UPDATE SET last_used = id_segments.last_used + $2 RETURNING last_used",
        name,
        size,
    )
    .fetch_one(&db)
    .await?;
    Ok(last - size + 1..last + 1)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    async fn migrated() -> PgPool {
        let db = testkit::database().await;
        crate::migrator().run(&db).await.unwrap();
        db
    }

    #[tokio::test]
    async fn two_processes_draining_both_buffers_share_no_number() {
        let db = migrated().await;
        let mut takers = tokio::task::JoinSet::new();
        for _ in 0..2 {
            let segments = Segments::open(db.clone(), "receipts", 10).await.unwrap();
            for segments in vec![segments; 100] {
                takers.spawn(async move { segments.next().await.unwrap() });
            }
        }
        assert_eq!(takers.join_all().await.into_iter().collect::<HashSet<_>>().len(), 200);
    }

    #[tokio::test]
    async fn the_second_buffer_carries_callers_over_an_outage() {
        let db = migrated().await;
        let segments = Segments::open(db.clone(), "receipts", 10).await.unwrap();
        for expected in 1..=10 {
            assert_eq!(segments.next().await.unwrap(), expected);
        }
        testkit::eventually("the next segment is fetched", async || {
            segments.buffers.lock().await.upcoming.as_ref()?.is_finished().then_some(())
        })
        .await;
        db.close().await;
        for expected in 11..=20 {
            assert_eq!(segments.next().await.unwrap(), expected);
        }
        assert!(segments.next().await.is_err());
    }
}

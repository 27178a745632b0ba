//! One database's data keys, unwrapped, and kept up with what the database says.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::RwLock;
use sqlx::{PgConnection, PgPool, Postgres, Transaction};
use tokio::{sync::Mutex, time::sleep};

use crate::{Error, Keyring, MasterKey};

const POLL: Duration = Duration::from_secs(1);
/// A process that has been silent this long is not waited for.
pub(crate) const HOLDER_LIFETIME_SECS: f64 = 10.0;
/// The advisory lock that is shared by writers, and taken whole to change the set of keys.
const LOCK: i32 = 0x6b65_7973;

#[derive(Clone)]
pub struct Vault {
    pub(crate) db: PgPool,
    pub(crate) master: MasterKey,
    pub(crate) master_name: Arc<str>,
    keys: Arc<RwLock<Arc<Keyring>>>,
    reloading: Arc<Mutex<()>>,
}

/// The names of the master keys that can open this database: none before its first start.
pub async fn masters_of(db: impl sqlx::PgExecutor<'_>) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!("SELECT DISTINCT master FROM data_key_wrappings ORDER BY 1")
        .fetch_all(db)
        .await
}

impl Vault {
    /// Makes the first key if there is none. A stored key that does not unwrap is an error, and
    /// never a reason to make another.
    pub async fn open_or_create(db: &PgPool, master: &MasterKey) -> Result<Self, Error> {
        if masters_of(db).await?.is_empty() {
            master.create_if_absent()?;
            sqlx::query!(
                "WITH first AS (
                     INSERT INTO data_keys (version, in_use_since, adopted)
                     SELECT 1, now(), true WHERE NOT EXISTS (SELECT FROM data_keys)
                     ON CONFLICT DO NOTHING RETURNING version)
                 INSERT INTO data_key_wrappings SELECT version, $1, $2 FROM first",
                master.name().await?,
                master.generate().await?,
            )
            .execute(db)
            .await?;
        }
        Self::open(db, master).await
    }

    pub async fn open(db: &PgPool, master: &MasterKey) -> Result<Self, Error> {
        let stored = masters_of(db).await?;
        if stored.is_empty() {
            return Err(Error::NoKeys);
        }
        let vault = Self {
            db: db.clone(),
            master_name: master.name_among(&stored).await?.into(),
            master: master.clone(),
            keys: Arc::new(RwLock::new(Arc::new(Keyring { keys: BTreeMap::new(), current: 0 }))),
            reloading: Arc::default(),
        };
        vault.refresh().await?;
        Ok(vault)
    }

    pub fn db(&self) -> &PgPool {
        &self.db
    }

    /// The keys as of a second ago at most.
    pub fn keys(&self) -> Arc<Keyring> {
        self.keys.read().clone()
    }

    /// The keys as they are, and as they stay until `tx` ends. For a row that must outlast a rotation.
    pub async fn hold(&self, tx: &mut PgConnection) -> Result<Arc<Keyring>, Error> {
        sqlx::query!("SELECT FROM pg_advisory_xact_lock_shared($1, 0)", LOCK)
            .execute(&mut *tx)
            .await?;
        self.reload(tx).await
    }

    /// A transaction that waits for every [`Self::hold`], and keeps new ones waiting.
    pub(crate) async fn begin_change(&self) -> sqlx::Result<Transaction<'static, Postgres>> {
        let mut tx = self.db.begin().await?;
        sqlx::query!("SELECT FROM pg_advisory_xact_lock($1, 0)", LOCK).execute(&mut *tx).await?;
        Ok(tx)
    }

    pub(crate) async fn refresh(&self) -> Result<Arc<Keyring>, Error> {
        self.reload(&mut *self.db.acquire().await?).await
    }

    /// Asks the master key only about a version that is new to this process.
    pub(crate) async fn reload(&self, db: &mut PgConnection) -> Result<Arc<Keyring>, Error> {
        let stored = sqlx::query!(
            r#"SELECT k.version, in_use_since IS NOT NULL AS "in_use!", w.wrapped AS "wrapped?"
               FROM data_keys k LEFT JOIN data_key_wrappings w ON w.version = k.version AND master = $1
               ORDER BY k.version"#,
            &*self.master_name,
        );
        let stored = stored.fetch_all(&mut *db).await?;
        let current = stored.iter().rfind(|key| key.in_use).ok_or(Error::NoKeys)?.version;
        let known = self.keys();
        if known.current == current && known.versions().eq(stored.iter().map(|key| key.version)) {
            return Ok(known);
        }
        let _turn = self.reloading.lock().await;
        let (known, mut keys) = (self.keys(), BTreeMap::new());
        for row in stored {
            let key = match (known.keys.get(&row.version), row.wrapped) {
                (Some(key), _) => key.clone(),
                (None, Some(wrapped)) => Arc::new(self.master.unwrap_key(&wrapped).await?),
                (None, None) => {
                    let set = self.master_name.to_string();
                    return Err(Error::OtherMaster { set, stored: masters_of(db).await? });
                }
            };
            keys.insert(row.version, key);
        }
        let read = Arc::new(Keyring { keys, current });
        // A reading that waited for its turn may be older than the one that it would replace.
        let age = |ring: &Keyring| (ring.versions().last(), ring.current, ring.versions().next());
        if age(&read) > age(&known) {
            *self.keys.write() = read.clone();
        }
        Ok(read)
    }

    /// Follows rotations, and tells them which keys this process has. Never returns.
    pub async fn keep_fresh(self) {
        let holder: i64 = rand::random();
        let follow = async {
            loop {
                if let Err(error) = self.refresh().await {
                    tracing::warn!("going on with the keys already unwrapped: {error}");
                }
                sleep(POLL).await;
            }
        };
        // Apart, so that a process which is waiting for KMS is not taken for dead.
        let report = async {
            loop {
                if let Err(error) = self.report(holder).await {
                    tracing::debug!(%error, "cannot report this process's keys");
                }
                sleep(POLL).await;
            }
        };
        tokio::select! { () = follow => {}, () = report => {} }
    }

    async fn report(&self, holder: i64) -> sqlx::Result<()> {
        sqlx::query!(
            "WITH gone AS (DELETE FROM key_holders WHERE id <> $1 AND seen_at < now() - interval '1 hour')
             INSERT INTO key_holders (id, master, version) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET version = $3, seen_at = now()",
            holder,
            &*self.master_name,
            self.keys().versions().last(),
        )
        .execute(&self.db)
        .await
        .map(drop)
    }
}

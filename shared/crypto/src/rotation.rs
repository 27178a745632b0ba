//! Replacing the data key while services run: stage, put to use, rewrap, adopt, destroy.
//!
//! Each step is stored, and safe to repeat or to run beside a copy of itself.

use std::time::Duration;

use chrono::{DateTime, Utc};

use crate::{Error, OwnerKey, Vault, masters_of, vault::HOLDER_LIFETIME_SECS};

const BATCH: i64 = 500;

pub struct KeyStatus {
    pub version: i16,
    pub created_at: DateTime<Utc>,
    /// `None` while it is staged.
    pub in_use_since: Option<DateTime<Utc>>,
    pub adopted: bool,
    pub owner_keys: i64,
}

impl Vault {
    /// Oldest first.
    pub async fn status(&self) -> sqlx::Result<Vec<KeyStatus>> {
        sqlx::query_as!(
            KeyStatus,
            r#"SELECT version, created_at, in_use_since, adopted,
                      (SELECT count(*) FROM owner_keys WHERE key_version = version) AS "owner_keys!"
               FROM data_keys ORDER BY version"#
        )
        .fetch_all(&self.db)
        .await
    }

    /// Makes a new key, unless one has been made `since` then or is still being rotated to.
    pub async fn stage_unless_made(&self, since: DateTime<Utc>) -> Result<(), Error> {
        let Some(newest) = self.status().await?.pop() else { return Err(Error::NoKeys) };
        if !newest.adopted || newest.created_at >= since {
            return Ok(());
        }
        let wrapped = self.master.generate().await?;
        let mut tx = self.begin_change().await?;
        if masters_of(&mut *tx).await? != [&*self.master_name] {
            return Err(Error::MoveUnfinished);
        }
        sqlx::query!(
            "WITH staged AS (INSERT INTO data_keys (version) VALUES ($1) ON CONFLICT DO NOTHING RETURNING version)
             INSERT INTO data_key_wrappings SELECT version, $2, $3 FROM staged",
            newest.version + 1,
            &*self.master_name,
            wrapped,
        )
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// Puts the staged key to use, once every running process can read what it seals. Until then,
    /// gives the number of those that cannot.
    pub async fn use_staged(&self, version: i16) -> Result<i64, Error> {
        let behind = sqlx::query_scalar!(
            r#"SELECT count(*) AS "count!" FROM key_holders
               WHERE version < $1 AND seen_at > now() - make_interval(secs => $2)"#,
            version,
            HOLDER_LIFETIME_SECS,
        );
        let behind = behind.fetch_one(&self.db).await?;
        if behind == 0 {
            let mut tx = self.begin_change().await?;
            sqlx::query!(
                "UPDATE data_keys SET in_use_since = now() WHERE version = $1 AND in_use_since IS NULL",
                version
            )
            .execute(&mut *tx)
            .await?;
            tx.commit().await?;
        }
        Ok(behind)
    }

    /// Moves some owners' keys under the current key, and says how many: none when all are there.
    pub async fn rewrap_batch(&self) -> Result<usize, Error> {
        let mut tx = self.db.begin().await?;
        let keys = self.hold(&mut tx).await?;
        let old = sqlx::query!(
            r#"SELECT owner, wrapped AS "wrapped!" FROM owner_keys WHERE key_version < $1
               ORDER BY key_version, owner LIMIT $2 FOR UPDATE"#,
            keys.current,
            BATCH,
        );
        let (mut owners, mut rewrapped) = (Vec::new(), Vec::new());
        for row in old.fetch_all(&mut *tx).await? {
            rewrapped.push(OwnerKey::unwrapped(&keys, row.owner, &row.wrapped)?.wrapped(&keys));
            owners.push(row.owner);
        }
        sqlx::query!(
            "UPDATE owner_keys SET key_version = $1, wrapped = new.wrapped
             FROM unnest($2::bigint[], $3::bytea[]) new (owner, wrapped) WHERE owner_keys.owner = new.owner",
            keys.current,
            &owners,
            &rewrapped,
        )
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(owners.len())
    }

    /// The caller vouches that all of its own lasting rows are under this version too.
    pub async fn adopt(&self, version: i16) -> sqlx::Result<()> {
        let adopt = sqlx::query!("UPDATE data_keys SET adopted = true WHERE version = $1", version);
        adopt.execute(&self.db).await.map(drop)
    }

    /// Destroys the keys that were replaced at least `grace` ago, and gives their versions. Tokens
    /// and codes that they signed or sealed stop working.
    pub async fn destroy_replaced(&self, grace: Duration) -> sqlx::Result<Vec<i16>> {
        let mut tx = self.begin_change().await?;
        let destroyed = sqlx::query_scalar!(
            "DELETE FROM data_keys WHERE version < (
                 SELECT max(version) FROM data_keys WHERE adopted AND in_use_since <= now() - make_interval(secs => $1))
             RETURNING version",
            grace.as_secs_f64(),
        );
        let destroyed = destroyed.fetch_all(&mut *tx).await?;
        tx.commit().await?;
        Ok(destroyed)
    }
}

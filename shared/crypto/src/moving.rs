//! Moving to another master key: wrap the data keys under both, restart the services under the
//! new one, then drop the old one's wrappings. No data is rewritten.

use crate::{Error, MasterKey, Vault, vault::HOLDER_LIFETIME_SECS};

impl Vault {
    /// Gives the new master key's name.
    pub async fn also_wrap_under(&self, new: &MasterKey) -> Result<String, Error> {
        new.create_if_absent()?;
        let (name, keys, mut wrapped) = (new.name().await?, self.refresh().await?, Vec::new());
        for key in keys.keys.values() {
            let wrapping = new.wrap(key).await?;
            // Permission to encrypt is not permission to decrypt.
            new.unwrap_key(&wrapping).await?;
            wrapped.push(wrapping);
        }
        let mut tx = self.begin_change().await?;
        if !self.reload(&mut tx).await?.versions().eq(keys.versions()) {
            return Err(Error::RotatedMeanwhile);
        }
        sqlx::query!(
            "INSERT INTO data_key_wrappings (master, version, wrapped)
             SELECT $1, * FROM unnest($2::smallint[], $3::bytea[]) ON CONFLICT DO NOTHING",
            name,
            &Vec::from_iter(keys.versions()),
            &wrapped,
        )
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(name)
    }

    /// Leaves this vault's master key as the only one that opens the database.
    pub async fn drop_other_masters(&self) -> Result<(), Error> {
        let mut tx = self.begin_change().await?;
        let in_use = sqlx::query_scalar!(
            "SELECT master FROM key_holders WHERE master <> $1 AND seen_at > now() - make_interval(secs => $2)",
            &*self.master_name,
            HOLDER_LIFETIME_SECS,
        );
        if let Some(other) = in_use.fetch_optional(&mut *tx).await? {
            return Err(Error::MasterInUse(other));
        }
        // Another command may have dropped this vault's own since it was opened.
        sqlx::query!(
            "DELETE FROM data_key_wrappings
             WHERE master <> $1 AND version IN (SELECT version FROM data_key_wrappings WHERE master = $1)",
            &*self.master_name,
        )
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}

//! One account a phone, found by a keyed hash.
//!
//! A phone is claimed under every live key. So two claims always meet in the unique index, at any
//! stage of a rotation.

use contracts::UserId;
use crypto::{Keyring, Vault};
use sqlx::PgConnection;
use web::Problem;

use crate::{
    account::Account,
    phone::Phone,
    phone_reads::{self, Purpose},
};

const PURPOSE: &str = "phone-index";
const BATCH: i64 = 200;

pub fn hash(keys: &Keyring, phone: &Phone) -> Vec<u8> {
    keys.keyed_hash(PURPOSE, phone.expose().as_bytes())
}

pub fn hashes(keys: &Keyring, phone: &Phone) -> Vec<Vec<u8>> {
    keys.keyed_hashes(PURPOSE, phone.expose().as_bytes())
}

pub async fn owner_of(vault: &Vault, phone: &Phone) -> sqlx::Result<Option<UserId>> {
    let owner = sqlx::query_scalar!(
        "SELECT user_id FROM phone_index WHERE phone_hash = ANY ($1) LIMIT 1",
        &hashes(&vault.keys(), phone),
    );
    Ok(owner.fetch_optional(vault.db()).await?.map(UserId))
}

/// Makes this the user's only phone. `held` is from [`Vault::hold`] in the same transaction.
pub async fn claim(
    tx: &mut PgConnection,
    held: &Keyring,
    user: UserId,
    phone: &Phone,
) -> Result<(), Problem> {
    sqlx::query!("DELETE FROM phone_index WHERE user_id = $1", user.0).execute(&mut *tx).await?;
    let versions = Vec::from_iter(held.versions());
    let claim = sqlx::query!(
        "INSERT INTO phone_index SELECT *, $3 FROM unnest($1::bytea[], $2::smallint[]) ON CONFLICT DO NOTHING",
        &hashes(held, phone),
        &versions,
        user.0,
    );
    let is_whole = claim.execute(tx).await?.rows_affected() == versions.len() as u64;
    is_whole.then_some(()).ok_or_else(phone_taken)
}

/// Indexes under `version`, the key in use, a batch of the phones of users past `after`. Gives
/// those users in order: none when all are done.
pub async fn reindex_phones(
    vault: &Vault,
    version: i16,
    after: Option<UserId>,
) -> anyhow::Result<Vec<UserId>> {
    let users = sqlx::query_scalar!(
        r#"SELECT user_id AS "user_id: UserId" FROM accounts
           WHERE user_id > $1 AND NOT EXISTS (SELECT FROM phone_index WHERE user_id = accounts.user_id AND key_version = $2)
           ORDER BY user_id LIMIT $3"#,
        after.map_or(i64::MIN, |user| user.0),
        version,
        BATCH,
    );
    let users = users.fetch_all(vault.db()).await?;
    let logged = phone_reads::log(vault.db(), &users, Purpose::KeyRotation, None).await?;
    let mut tx = vault.db().begin().await?;
    let held = vault.hold(&mut tx).await?;
    for &user in &users {
        // Locked, or a phone that is being changed would be indexed as it was.
        let Some(account) = Account::lock(vault, &mut tx, user).await? else { continue };
        sqlx::query!(
            "INSERT INTO phone_index VALUES ($1, $2, $3) ON CONFLICT (user_id, key_version) DO NOTHING",
            hash(&held, &account.open_phone(&logged)?),
            held.current(),
            user.0,
        )
        .execute(&mut *tx)
        .await?;
    }
    tx.commit().await?;
    Ok(users)
}

pub fn phone_taken() -> Problem {
    Problem::conflict("phone-taken", "This phone already has an account. Sign in instead.")
}

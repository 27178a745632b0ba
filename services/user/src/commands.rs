//! What only the host's operator can do. No route does these: they need the database and the master key.

use anyhow::Context;
use contracts::UserId;
use crypto::{Passwords, Vault};
use secrecy::SecretString;
use uuid::Uuid;

use crate::{
    Settings, account::Account, erasure, passwords, phone::Phone, phone_index, second_factor,
    sign_ins,
};

pub async fn find(vault: &Vault, settings: &Settings, phone: &str) -> anyhow::Result<UserId> {
    let phone = Phone::parse(phone, settings.default_region)?;
    phone_index::owner_of(vault, &phone)
        .await?
        .context("no account has that phone; sign up in the web app first")
}

/// Taking the role away ends the user's sign-ins, whose tokens name it.
pub async fn set_operator(vault: &Vault, user: UserId, operator: bool) -> sqlx::Result<()> {
    let mut tx = vault.db().begin().await?;
    sqlx::query!("UPDATE accounts SET operator = $2 WHERE user_id = $1", user.0, operator)
        .execute(&mut *tx)
        .await?;
    if !operator {
        sign_ins::end_all(&mut tx, user, None).await?;
    }
    tx.commit().await
}

/// Gives the new password, which is random.
pub async fn reset_password(
    vault: &Vault,
    settings: &Settings,
    user: UserId,
    remove_totp: bool,
) -> anyhow::Result<SecretString> {
    let group =
        || data_encoding::BASE32_NOPAD.encode(&rand::random::<[u8; 5]>())[..5].to_lowercase();
    let password = SecretString::from([group(), group(), group(), group()].join("-"));
    let hash = Passwords::new(settings.password_cost())?.hash(&password).await?;
    let mut tx = vault.db().begin().await?;
    passwords::reset(&mut tx, user, &hash).await?;
    if remove_totp {
        second_factor::remove(&mut tx, user).await?;
    }
    tx.commit().await?;
    Ok(password)
}

/// Starts the saga, which gives up whatever cannot be paid back.
pub async fn erase(vault: &Vault, user: UserId) -> anyhow::Result<Uuid> {
    let mut tx = vault.db().begin().await?;
    let account = Account::lock(vault, &mut tx, user).await?.context("no account has that id")?;
    anyhow::ensure!(!account.is_leaving, "that account is being erased already");
    let (id, _) = erasure::saga::start(&mut tx, user, i64::MAX).await?;
    tx.commit().await?;
    Ok(id)
}

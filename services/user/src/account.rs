//! An account with its key. An erased user has neither.

use contracts::UserId;
use crypto::{OwnerKey, Vault};
use sqlx::{PgConnection, PgPool};
use web::Problem;

use crate::{
    App,
    phone::Phone,
    phone_reads::{self, Logged, Purpose},
};

const MASK: &str = "masked phone";

pub struct Account {
    pub id: UserId,
    pub key: OwnerKey,
    pub password_hash: String,
    pub operator: bool,
    /// Set from the start of the set-up, and in force once `has_totp`.
    pub totp_sealed: Option<Vec<u8>>,
    pub has_totp: bool,
    pub is_leaving: bool,
    phone_sealed: Vec<u8>,
    mask_sealed: Vec<u8>,
}

impl Account {
    pub async fn find(vault: &Vault, id: UserId) -> sqlx::Result<Option<Self>> {
        Self::read(vault, &mut *vault.db().acquire().await?, id).await
    }

    pub async fn of_caller(app: &App, id: UserId) -> Result<Self, Problem> {
        Self::find(&app.vault, id).await?.ok_or_else(Problem::unauthenticated)
    }

    /// Whatever changes how an account is signed in to takes this lock, and so does each sign-in.
    pub async fn lock(
        vault: &Vault,
        tx: &mut PgConnection,
        id: UserId,
    ) -> sqlx::Result<Option<Self>> {
        sqlx::query!("SELECT FROM accounts WHERE user_id = $1 FOR NO KEY UPDATE", id.0)
            .execute(&mut *tx)
            .await?;
        Self::read(vault, tx, id).await
    }

    /// Locks it, and refuses if what the caller proved a moment ago no longer holds.
    pub async fn lock_unchanged(&self, app: &App, tx: &mut PgConnection) -> Result<Self, Problem> {
        let now =
            Self::lock(&app.vault, tx, self.id).await?.ok_or_else(Problem::unauthenticated)?;
        if now.is_leaving {
            return Err(Problem::conflict("account-being-erased", "This account is being erased."));
        }
        if (&now.password_hash, now.has_totp) != (&self.password_hash, self.has_totp) {
            return Err(Problem::conflict(
                "account-changed",
                "The account has just been changed. Try again.",
            ));
        }
        Ok(now)
    }

    pub async fn read(
        vault: &Vault,
        db: &mut PgConnection,
        id: UserId,
    ) -> sqlx::Result<Option<Self>> {
        let row = sqlx::query!(
            r#"SELECT password_hash, operator, totp_sealed, totp_last_step, phone_sealed, mask_sealed,
                      EXISTS (SELECT FROM erasures WHERE user_id = $1 AND state <> 'stopped') AS "is_leaving!"
               FROM accounts WHERE user_id = $1"#,
            id.0,
        );
        let Some(row) = row.fetch_optional(&mut *db).await? else { return Ok(None) };
        Ok(vault.owner_key(db, id.0).await?.map(|key| Self {
            id,
            key,
            password_hash: row.password_hash,
            operator: row.operator,
            totp_sealed: row.totp_sealed,
            has_totp: row.totp_last_step.is_some(),
            is_leaving: row.is_leaving,
            phone_sealed: row.phone_sealed,
            mask_sealed: row.mask_sealed,
        }))
    }

    pub async fn phone(&self, db: &PgPool, purpose: Purpose) -> sqlx::Result<Phone> {
        self.open_phone(&phone_reads::log(db, &[self.id], purpose, None).await?)
    }

    pub fn open_phone(&self, logged: &Logged) -> sqlx::Result<Phone> {
        Phone::open(&self.key, &self.phone_sealed, logged)
    }

    pub fn masked_phone(&self) -> sqlx::Result<String> {
        self.key.open_json(MASK, &self.mask_sealed)
    }

    /// An operator whose role waits for TOTP.
    pub fn needs_totp(&self, app: &App) -> bool {
        self.operator && app.settings.operators_need_totp && !self.has_totp
    }
}

pub fn sealed_mask(key: &OwnerKey, phone: &Phone) -> sqlx::Result<Vec<u8>> {
    key.seal_json(MASK, &phone.masked())
}

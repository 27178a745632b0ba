use anyhow::{Result, bail};
use futures_util::future::try_join_all;
use uuid::Uuid;

use crate::{
    client::text,
    lab::{Lab, register, until},
    report::{Finding, Step},
};

const TRIES: usize = 5;

pub async fn failed_registration(lab: &Lab) -> Result<()> {
    let ids = race_for_one_phone(lab).await?;
    for id in &ids {
        lab.follow(id.to_string());
    }
    let users = sqlx::query_scalar!("SELECT user_id FROM users WHERE user_id = ANY ($1)", &ids);
    let wallets = || async {
        let wallets =
            sqlx::query_scalar!("SELECT user_id FROM wallets WHERE user_id = ANY ($1)", &ids);
        anyhow::Ok(wallets.fetch_all(&lab.databases.wallet).await?.len())
    };
    lab.found(Finding::Users, users.fetch_all(&lab.databases.user).await?.len());
    lab.found(Finding::Wallets, wallets().await?);

    lab.step(Step::AgeWallet);
    let age = sqlx::query!(
        "UPDATE wallets SET created_at = created_at - interval '1 day' WHERE user_id = ANY ($1)",
        &ids
    );
    age.execute(&lab.databases.wallet).await?;
    let left = until(|| async { Ok(Some(wallets().await?).filter(|left| *left < ids.len())) });
    lab.found(Finding::WalletsAfterSweep, left.await?);
    Ok(())
}

/// Both make a wallet, and then the phone's unique index stops one. Gives the two wallets' ids.
async fn race_for_one_phone(lab: &Lab) -> Result<Vec<i64>> {
    for _ in 0..TRIES {
        let (form, requests) = (lab.registration().await?, [Uuid::new_v4(), Uuid::new_v4()]);
        lab.step(Step::RegisterTwice);
        try_join_all(requests.map(|id| register(form.clone()).answer(&lab.peers, id))).await?;
        let made = sqlx::query_scalar!(
            r#"SELECT (after ->> 'user_id')::bigint AS "id!" FROM recovery_log WHERE request_id = ANY ($1) AND object = 'wallets'"#,
            &requests,
        );
        let ids = made.fetch_all(&lab.databases.wallet).await?;
        if ids.len() == requests.len() {
            return Ok(ids);
        }
    }
    bail!("the second registration was always refused before it had a wallet")
}

pub async fn stored_phone(lab: &Lab) -> Result<()> {
    lab.step(Step::SignUp);
    let form = lab.registration().await?;
    lab.found(Finding::Phone, text(&form, "phone")?);
    let user = lab.follow(text(&register(form).send(&lab.peers).await?, "user_id")?);
    lab.step(Step::ReadRow);
    let row = sqlx::query!(
        r#"SELECT encode(phone_sealed, 'hex') AS "sealed!", encode(phone_hash, 'hex') AS "hash!", password_hash
           FROM accounts JOIN phone_index USING (user_id) WHERE user_id = $1"#,
        user.parse::<i64>()?,
    );
    let row = row.fetch_one(&lab.databases.user).await?;
    lab.found(Finding::PhoneSealed, row.sealed);
    lab.found(Finding::PhoneHash, row.hash);
    lab.found(Finding::PasswordHash, row.password_hash);
    Ok(())
}

//! What a password must be, and proving and replacing one.

pub mod routes;

use contracts::UserId;
use crypto::{PasswordError, Verdict};
use secrecy::{ExposeSecret, SecretString};
use sqlx::PgConnection;
use unicode_normalization::UnicodeNormalization;
use web::Problem;
use zxcvbn::Score;

use crate::{App, account::Account, attempts::Attempt, phone::Phone, sign_ins};

const LENGTHS: std::ops::RangeInclusive<usize> = 15..=1024;

/// NIST SP 800-63B: a length and a blocklist, and no rules of composition. The list is zxcvbn's:
/// common passwords, words, names, repeats and runs, with this site's name and the user's phone.
pub async fn vet(password: &SecretString, phone: &Phone) -> Result<(), Problem> {
    if !LENGTHS.contains(&password.expose_secret().chars().count()) {
        let (shortest, longest) = LENGTHS.into_inner();
        let detail = format!(
            "A password has {shortest} to {longest} characters. A few words with spaces work well."
        );
        return Err(Problem::bad_request("weak-password", detail));
    }
    let folded =
        SecretString::from(password.expose_secret().nfkc().collect::<String>().to_lowercase());
    // With and without `+`, and a country code of any length.
    let mut context: Vec<String> =
        (0..=4).map(|skipped| phone.expose()[skipped..].to_owned()).collect();
    context.extend(["vitae".into(), "resume".into()]);
    let judge = move || {
        zxcvbn::zxcvbn(folded.expose_secret(), &Vec::from_iter(context.iter().map(String::as_str)))
            .score()
    };
    let score = tokio::task::spawn_blocking(judge)
        .await
        .map_err(|_| Problem::internal("zxcvbn panicked"))?;
    if score < Score::Three {
        let detail =
            "That password is common, repetitive or made of your phone. Try a few unrelated words.";
        return Err(Problem::bad_request("common-password", detail));
    }
    Ok(())
}

pub async fn hash(app: &App, password: &SecretString) -> Result<String, Problem> {
    app.passwords.hash(password).await.map_err(hashing_failed)
}

pub async fn verify(
    app: &App,
    password: &SecretString,
    stored: Option<&str>,
) -> Result<Verdict, Problem> {
    app.passwords.verify(password, stored).await.map_err(hashing_failed)
}

/// Asks a signed-in user for the password again. A wrong one is no 401, which would mean "sign in".
pub async fn prove(app: &App, user: UserId, password: &SecretString) -> Result<Account, Problem> {
    let (account, attempt) = (Account::of_caller(app, user).await?, Attempt::proof(app, user));
    attempt.count(app).await?;
    if verify(app, password, Some(&account.password_hash)).await? == Verdict::Wrong {
        return Err(Problem::forbidden("wrong-password", "That is not this account's password."));
    }
    attempt.forgive(app).await?;
    Ok(account)
}

async fn store(tx: &mut PgConnection, user: UserId, hash: &str) -> sqlx::Result<()> {
    sqlx::query!("UPDATE accounts SET password_hash = $2 WHERE user_id = $1", user.0, hash)
        .execute(tx)
        .await
        .map(drop)
}

/// For an account that someone else may have had: nothing that they made goes on working.
pub async fn reset(
    tx: &mut PgConnection,
    user: UserId,
    hash: &str,
) -> sqlx::Result<sign_ins::Ended> {
    store(tx, user, hash).await?;
    sign_ins::shut_out(tx, user).await
}

fn hashing_failed(error: PasswordError) -> Problem {
    match error {
        PasswordError::Overloaded => Problem::overloaded(),
        PasswordError::Argon2(_) => Problem::internal(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn length_and_the_blocklist_decide_and_composition_does_not() {
        let phone = Phone::parse("+8613752840917", phonenumber::country::CN).unwrap();
        for (password, refusal) in [
            ("lantern quay ox", None),
            ("月落乌啼霜满天江枫渔火对愁眠姑苏", None),
            ("İẞ ﬁne ㍿ lantern \u{1f9ed} ２０２４", None),
            ("Xk7#qP9!mZ2$vB", Some("weak-password")),
            ("passwordpassword", Some("common-password")),
            ("ＰＡＳＳＷＯＲＤ１２３４５６７８", Some("common-password")),
            ("qwertyuiopasdfghjkl", Some("common-password")),
            ("aaaaaaaaaaaaaaaaaaaa", Some("common-password")),
            ("vitae13752840917", Some("common-password")),
        ] {
            let verdict = vet(&password.into(), &phone).await.err();
            assert_eq!(verdict.as_ref().map(Problem::slug), refusal, "{password}");
        }
    }
}

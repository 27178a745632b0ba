//! Access tokens. Only this service holds the private keys; the gateway checks with the public ones.

use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use axum::extract::State;
use contracts::user::{ACCESS_TOKEN_SECONDS, Claims, GetTrust, TokenKey, Trust};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use secrecy::ExposeSecret;
use uuid::Uuid;
use web::{Json, Problem};

use crate::{App, account::Account};

/// How long after its sign-in was last refreshed a token may be in date, by any clock.
pub const IN_DATE_FOR_SECS: f64 = ACCESS_TOKEN_SECONDS as f64 + 300.0;
const PURPOSE: &str = "access-token";

pub fn sign(app: &App, account: &Account, sign_in: Uuid) -> anyhow::Result<String> {
    let keys = app.vault.keys();
    let pair = Ed25519KeyPair::from_seed_unchecked(keys.current_key(PURPOSE).expose_secret())?;
    let header = Header { kid: Some(keys.current().to_string()), ..Header::new(Algorithm::EdDSA) };
    let now = chrono::Utc::now().timestamp();
    let claims = Claims {
        sub: account.id,
        sid: sign_in,
        iat: now,
        exp: now + ACCESS_TOKEN_SECONDS,
        operator: account.operator && !account.needs_totp(app),
    };
    Ok(jsonwebtoken::encode(
        &header,
        &claims,
        &EncodingKey::from_ed_der(pair.to_pkcs8v1()?.as_ref()),
    )?)
}

/// A staged key is among the keys, so gateways know it before it signs anything.
pub async fn get_trust(
    State(app): State<App>,
    Json(call): Json<GetTrust>,
) -> Result<Json<Trust>, Problem> {
    let mut keys = Vec::new();
    for (version, seed) in app.vault.keys().derived(PURPOSE) {
        let pair =
            Ed25519KeyPair::from_seed_unchecked(seed.expose_secret()).map_err(Problem::internal)?;
        keys.push(TokenKey {
            id: version.to_string(),
            public_key: pair.public_key().as_ref().to_vec(),
        });
    }
    // The overlap covers an ending that was stamped before the last reply, and committed after it.
    let ended = sqlx::query!(
        r#"SELECT now() AS "as_of!", ARRAY(SELECT id FROM sign_ins
               WHERE ended_at > greatest($1::timestamptz - interval '1 minute', now() - make_interval(secs => $2))) AS "ids!""#,
        call.since,
        IN_DATE_FOR_SECS,
    );
    let ended = ended.fetch_one(&app.db).await?;
    Ok(Json(Trust { keys, ended: ended.ids, as_of: ended.as_of }))
}

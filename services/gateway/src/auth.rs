//! Tells who is calling. An access token is judged here, from public keys and a list of ended
//! sign-ins, so tokens go on working while the user service is down.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::http::{HeaderMap, header::AUTHORIZATION};
use chrono::{DateTime, Utc};
use contracts::{
    Peers, UserId,
    user::{ACCESS_TOKEN_SECONDS, API_KEY_PREFIX, Claims, FindApiKeyOwner, GetTrust, Trust},
};
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use parking_lot::RwLock;
use tokio::{sync::Mutex, time::Instant};
use uuid::Uuid;
use web::Problem;

const POLL: Duration = Duration::from_secs(1);
const ENDED_KEPT: Duration = Duration::from_secs(2 * ACCESS_TOKEN_SECONDS.unsigned_abs());

pub struct Identity {
    pub user: UserId,
    /// An API key has none.
    pub sign_in: Option<Uuid>,
    pub operator: bool,
}

#[derive(Default)]
struct Known {
    keys: HashMap<String, DecodingKey>,
    ended: HashMap<Uuid, Instant>,
    as_of: Option<DateTime<Utc>>,
}

pub struct Authenticator {
    peers: Peers,
    known: RwLock<Known>,
    /// When the last fetch began, and how it ended.
    last_fetch: Mutex<Option<(Instant, Result<(), Problem>)>>,
}

impl Authenticator {
    pub fn new(peers: Peers) -> Arc<Self> {
        Arc::new(Self { peers, known: RwLock::default(), last_fetch: Mutex::default() })
    }

    pub async fn keep_fresh(self: Arc<Self>) {
        loop {
            tokio::time::sleep(POLL).await;
            drop(self.catch_up().await);
        }
    }

    /// Learns all that was so when this was called. Callers share a fetch, and one runs at a time,
    /// so made-up key ids do not turn into a call each.
    pub async fn catch_up(&self) -> Result<(), Problem> {
        let asked_at = Instant::now();
        let mut last_fetch = self.last_fetch.lock().await;
        if let Some((_, outcome)) = last_fetch.as_ref().filter(|(began, _)| *began > asked_at) {
            return outcome.clone();
        }
        let (began, since) = (Instant::now(), self.known.read().as_of);
        let trust = self.peers.call_once(&GetTrust { since }).await;
        let outcome = trust.map(|trust| self.known.write().learn(trust)).map_err(Problem::from);
        last_fetch.insert((began, outcome)).1.clone()
    }

    pub async fn identify(&self, headers: &HeaderMap) -> Result<Identity, Problem> {
        let token = bearer_token(headers).ok_or_else(Problem::unauthenticated)?;
        if token.starts_with(API_KEY_PREFIX) {
            let owner = self.peers.call(&FindApiKeyOwner { key: token.to_owned() }).await?;
            let user = owner.ok_or_else(Problem::unauthenticated)?;
            return Ok(Identity { user, sign_in: None, operator: false });
        }
        let key_id = jsonwebtoken::decode_header(token).ok().and_then(|header| header.kid);
        let key_id = key_id.ok_or_else(Problem::unauthenticated)?;
        if !self.known.read().keys.contains_key(&key_id) {
            self.catch_up().await?;
        }
        let claims =
            self.known.read().verify(&key_id, token).ok_or_else(Problem::unauthenticated)?;
        Ok(Identity { user: claims.sub, sign_in: Some(claims.sid), operator: claims.operator })
    }
}

impl Known {
    fn learn(&mut self, Trust { keys, ended, as_of }: Trust) {
        let now = Instant::now();
        self.keys = keys
            .into_iter()
            .map(|key| (key.id, DecodingKey::from_ed_der(&key.public_key)))
            .collect();
        self.ended.retain(|_, heard_at| now - *heard_at < ENDED_KEPT);
        self.ended.extend(ended.into_iter().map(|id| (id, now)));
        self.as_of = Some(as_of);
    }

    fn verify(&self, key_id: &str, token: &str) -> Option<Claims> {
        let mut validation = Validation::new(Algorithm::EdDSA);
        validation.leeway = 0;
        let claims: Claims =
            jsonwebtoken::decode(token, self.keys.get(key_id)?, &validation).ok()?.claims;
        (!self.ended.contains_key(&claims.sid)).then_some(claims)
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

#[cfg(test)]
mod tests {
    use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
    use contracts::user::TokenKey;
    use jsonwebtoken::{EncodingKey, Header};

    use super::*;

    #[test]
    fn a_token_must_be_in_date_and_signed_by_the_user_service() {
        let [real, other] =
            [1, 2].map(|seed| Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap());
        let public_key = real.public_key().as_ref();
        let mut known = Known::default();
        let keys = vec![TokenKey { id: "1".into(), public_key: public_key.to_vec() }];
        known.learn(Trust { keys, ended: Vec::new(), as_of: Utc::now() });
        let accepts = |algorithm, key: EncodingKey, seconds_left: i64| {
            let exp = Utc::now().timestamp() + seconds_left;
            let claims = Claims { sub: UserId(7), sid: Uuid::nil(), iat: 0, exp, operator: false };
            known
                .verify("1", &jsonwebtoken::encode(&Header::new(algorithm), &claims, &key).unwrap())
                .is_some()
        };
        let private =
            |pair: &Ed25519KeyPair| EncodingKey::from_ed_der(pair.to_pkcs8v1().unwrap().as_ref());
        assert!(accepts(Algorithm::EdDSA, private(&real), 600));
        assert!(!accepts(Algorithm::EdDSA, private(&real), -2));
        assert!(!accepts(Algorithm::EdDSA, private(&other), 600));
        assert!(!accepts(Algorithm::HS256, EncodingKey::from_secret(public_key).unwrap(), 600));
    }
}

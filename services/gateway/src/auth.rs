//! Checks access tokens with the user service's public keys.

use std::{collections::HashMap, time::Duration};

use axum::http::{HeaderMap, header::AUTHORIZATION};
use contracts::{
    Peers,
    user::{Claims, ListTokenKeys},
};
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use tokio::{
    sync::{Mutex, RwLock},
    time::Instant,
};
use web::Problem;

/// Made-up key ids must not turn into a call each.
const REFETCH_PAUSE: Duration = Duration::from_secs(5);

/// Keys are kept once fetched, so tokens go on working while the user service is down.
#[derive(Default)]
pub struct TokenKeys {
    known: RwLock<HashMap<String, DecodingKey>>,
    fetched_at: Mutex<Option<Instant>>,
}

impl TokenKeys {
    pub async fn authenticate(
        &self,
        peers: &Peers,
        headers: &HeaderMap,
    ) -> Result<Claims, Problem> {
        let token = bearer_token(headers).ok_or_else(Problem::unauthenticated)?;
        let key_id = jsonwebtoken::decode_header(token).ok().and_then(|header| header.kid);
        let key_id = key_id.ok_or_else(Problem::unauthenticated)?;
        if !self.known.read().await.contains_key(&key_id) {
            self.fetch(peers).await?;
        }
        let mut validation = Validation::new(Algorithm::EdDSA);
        validation.leeway = 0;
        let known = self.known.read().await;
        let verified =
            known.get(&key_id).and_then(|key| jsonwebtoken::decode(token, key, &validation).ok());
        verified.map(|token| token.claims).ok_or_else(Problem::unauthenticated)
    }

    async fn fetch(&self, peers: &Peers) -> Result<(), Problem> {
        let mut fetched_at = self.fetched_at.lock().await;
        if fetched_at.is_none_or(|at| at.elapsed() > REFETCH_PAUSE) {
            let keys = peers.call_once(&ListTokenKeys {}).await?.into_iter();
            *self.known.write().await =
                keys.map(|key| (key.id, DecodingKey::from_ed_der(&key.public_key))).collect();
            *fetched_at = Some(Instant::now());
        }
        Ok(())
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

#[cfg(test)]
mod tests {
    use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
    use contracts::UserId;
    use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};

    use super::*;

    #[tokio::test]
    async fn a_token_must_be_in_date_and_signed_by_the_user_service() {
        let [real, other] =
            [1, 2].map(|seed| Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap());
        let keys = TokenKeys::default();
        keys.known
            .write()
            .await
            .insert("1".into(), DecodingKey::from_ed_der(real.public_key().as_ref()));
        let accepts = async |algorithm, key: EncodingKey, seconds_left: i64| {
            let header = Header { kid: Some("1".into()), ..Header::new(algorithm) };
            let claims = Claims {
                sub: UserId(7),
                iat: 0,
                exp: get_current_timestamp() as i64 + seconds_left,
                operator: false,
            };
            let bearer =
                format!("bearer {}", jsonwebtoken::encode(&header, &claims, &key).unwrap());
            let headers = HeaderMap::from_iter([(AUTHORIZATION, bearer.parse().unwrap())]);
            keys.authenticate(&Peers::new(HashMap::new(), Duration::ZERO, 1), &headers)
                .await
                .is_ok()
        };
        let private =
            |pair: &Ed25519KeyPair| EncodingKey::from_ed_der(pair.to_pkcs8v1().unwrap().as_ref());
        assert!(accepts(Algorithm::EdDSA, private(&real), 600).await);
        assert!(!accepts(Algorithm::EdDSA, private(&real), -2).await);
        assert!(!accepts(Algorithm::EdDSA, private(&other), 600).await);
        assert!(
            !accepts(
                Algorithm::HS256,
                EncodingKey::from_secret(real.public_key().as_ref()).unwrap(),
                600
            )
            .await
        );
    }
}

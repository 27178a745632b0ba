use std::time::Duration;

use redis::{Client, RedisResult, TlsCertificates, aio::ConnectionManagerConfig};

use crate::Redis;

/// Every caller has a way on without Redis, which is quicker than waiting for it.
const PATIENCE: Duration = Duration::from_millis(500);

/// Connects on first use, and again after any failure. A `rediss://` server's certificate must come
/// from `authority`, in PEM, or else from one that the system trusts.
pub fn connect(url: &str, authority: Option<Vec<u8>>) -> RedisResult<Redis> {
    let config = ConnectionManagerConfig::new()
        .set_connection_timeout(Some(PATIENCE))
        .set_response_timeout(Some(PATIENCE))
        .set_number_of_retries(0);
    let client = match authority {
        Some(pem) => {
            Client::build_with_tls(url, TlsCertificates { client_tls: None, root_cert: Some(pem) })?
        }
        None => Client::open(url)?,
    };
    Redis::new_lazy_with_config(client, config)
}

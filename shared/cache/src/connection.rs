use std::time::Duration;

use redis::{Client, RedisResult, aio::ConnectionManagerConfig};

use crate::Redis;

/// Every caller has a way on without Redis, which is quicker than waiting for it.
const PATIENCE: Duration = Duration::from_millis(500);

/// Connects on first use, and again after any failure.
pub fn connect(url: &str) -> RedisResult<Redis> {
    let config = ConnectionManagerConfig::new()
        .set_connection_timeout(Some(PATIENCE))
        .set_response_timeout(Some(PATIENCE))
        .set_number_of_retries(0);
    Redis::new_lazy_with_config(Client::open(url)?, config)
}

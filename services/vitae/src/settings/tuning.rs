use std::time::Duration;

use humantime::parse_duration;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Tuning {
    /// How long connecting to another service may take.
    #[arg(long, env = "VITAE_CONNECT_TIMEOUT", default_value = "2s", value_parser = parse_duration)]
    pub connect_timeout: Duration,

    /// How long one try of a call to another service may take.
    #[arg(long, env = "VITAE_CALL_TIMEOUT", default_value = "5s", value_parser = parse_duration)]
    pub call_timeout: Duration,

    /// Tries of a call whose outcome stays unknown.
    #[arg(long, env = "VITAE_CALL_TRIES", default_value_t = 3)]
    pub call_tries: usize,

    /// How long a process that is told to stop goes on serving, while callers learn to go elsewhere.
    /// 2s for one instance among others if unset, and else none.
    #[arg(long, env = "VITAE_STOP_NOTICE", value_parser = parse_duration)]
    pub stop_notice: Option<Duration>,

    /// Connections to PostgreSQL for each instance of each service.
    #[arg(long, env = "VITAE_DATABASE_CONNECTIONS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(2..))]
    pub database_connections: u32,

    /// The first of the 16 waits before an event that keeps failing becomes a dead letter.
    #[arg(long, env = "VITAE_EVENT_FIRST_RETRY", default_value = "10s", value_parser = parse_duration)]
    pub event_first_retry: Duration,

    /// The Kafka topic of all events, which also starts the names of the consumer groups.
    #[arg(long, env = "VITAE_KAFKA_TOPIC", default_value = "vitae.events")]
    pub kafka_topic: String,

    /// Partitions of that topic, if Vitae creates it: so many instances of a service can read at once.
    #[arg(long, env = "VITAE_KAFKA_PARTITIONS", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..))]
    pub kafka_partitions: u16,

    /// How long idempotency keys and handled events are remembered.
    #[arg(long, env = "VITAE_DEDUP_RETENTION", default_value = "8days", value_parser = parse_duration)]
    pub dedup_retention: Duration,

    /// How long the recovery log keeps a request.
    #[arg(long, env = "VITAE_RECOVERY_RETENTION", default_value = "90days", value_parser = parse_duration)]
    pub recovery_retention: Duration,
}

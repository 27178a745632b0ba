//! Delivery through Apache Kafka: one topic, partitioned by key, one consumer group a subscriber.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use futures_util::StreamExt;
use rdkafka::{
    ClientConfig, Message as _,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    client::DefaultClientContext,
    consumer::{Consumer, StreamConsumer},
    error::{KafkaError, KafkaResult},
    producer::{FutureProducer, FutureRecord},
    types::RDKafkaErrorCode,
};
use telemetry::Parent;
use tokio::sync::{Mutex, OnceCell};

use crate::{Message, Transport, inbox::Inbox, wake::PAUSE_AFTER_FAILURE};

const BATCH: usize = 200;
const BROKER_DEFAULT_REPLICATION: TopicReplication = TopicReplication::Fixed(-1);
const TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub struct Kafka {
    config: ClientConfig,
    topic: String,
    partitions: u16,
    topic_exists: Arc<OnceCell<()>>,
    producer: Arc<Mutex<Option<FutureProducer>>>,
}

impl Kafka {
    /// Connects on first use, so that a service starts and takes work while Kafka is down.
    /// `partitions` is for a topic that does not exist yet.
    pub fn new(brokers: &str, topic: &str, partitions: u16) -> Self {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", brokers).set("reconnect.backoff.max.ms", "2000");
        config.set("enable.metrics.push", "false");
        Self {
            config,
            topic: topic.to_owned(),
            partitions,
            topic_exists: Arc::default(),
            producer: Arc::default(),
        }
    }

    /// The brokers' certificates must come from `authority`, or else from one that the system trusts.
    #[must_use]
    pub fn over_tls(mut self, authority: Option<&Path>) -> Self {
        self.config.set("ssl.ca.location", authority.map_or("probe".into(), Path::to_string_lossy));
        self.with_protocol()
    }

    #[must_use]
    pub fn with_login(mut self, mechanism: &str, username: &str, password: &str) -> Self {
        self.config
            .set("sasl.mechanism", mechanism)
            .set("sasl.username", username)
            .set("sasl.password", password);
        self.with_protocol()
    }

    fn with_protocol(mut self) -> Self {
        let login = if self.config.get("sasl.username").is_some() { "sasl_" } else { "" };
        let wire = if self.config.get("ssl.ca.location").is_some() { "ssl" } else { "plaintext" };
        self.config.set("security.protocol", format!("{login}{wire}"));
        self
    }

    /// Fails unless a broker lets this client in.
    pub async fn check(&self) -> anyhow::Result<()> {
        let admin: AdminClient<DefaultClientContext> = self.config.create()?;
        tokio::task::spawn_blocking(move || admin.inner().fetch_metadata(None, 2 * TIMEOUT))
            .await??;
        Ok(())
    }

    /// Feeds `inbox` for ever. Whatever fails, a new consumer resumes from the committed offsets.
    pub async fn subscribe(self, group: String, inbox: Inbox) {
        loop {
            let Err(error) = self.consume(&group, &inbox).await;
            tracing::warn!(group, "will subscribe again: {error:#}");
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        }
    }

    async fn consume(
        &self,
        group: &str,
        inbox: &Inbox,
    ) -> anyhow::Result<std::convert::Infallible> {
        self.ensure_topic().await?;
        let consumer = OffThread(Some(self.consumer(group)?));
        let consumer = consumer.0.as_ref().context("consumer closed")?;
        consumer.subscribe(&[&self.topic])?;
        let mut arrivals = consumer.stream().ready_chunks(BATCH);
        let mut is_delivering = true;
        loop {
            let (mut records, mut batch) = (Vec::new(), Vec::new());
            for arrival in arrivals.next().await.context("consumer closed")? {
                match arrival {
                    Ok(record) => {
                        is_delivering = true;
                        records.push(record);
                    }
                    Err(error @ KafkaError::MessageConsumptionFatal(_)) => return Err(error.into()),
                    // librdkafka reconnects by itself, and reports each of its many tries.
                    Err(error) => {
                        if std::mem::take(&mut is_delivering) {
                            tracing::warn!(group, %error, "Kafka is not delivering");
                        }
                    }
                }
            }
            for record in &records {
                match serde_json::from_slice(record.payload().unwrap_or_default()) {
                    Ok(message) => batch.push(message),
                    Err(error) => {
                        tracing::error!(offset = record.offset(), %error, "skipped a record that is no event")
                    }
                }
            }
            accept_patiently(inbox, &batch).await;
            // Only now may the offsets move. After a rebalance this fails, and the new owner repeats the records.
            for record in &records {
                if let Err(error) = consumer.store_offset_from_message(record) {
                    tracing::debug!(%error, "offset not stored");
                }
            }
        }
    }

    fn consumer(&self, group: &str) -> KafkaResult<StreamConsumer> {
        (self.config.clone())
            .set("group.id", group)
            .set("enable.auto.offset.store", "false")
            .set("auto.offset.reset", "earliest")
            // The lowest that brokers allow: a killed consumer keeps its partitions this long.
            .set("session.timeout.ms", "6000")
            .set("heartbeat.interval.ms", "1500")
            .create()
    }

    fn new_producer(&self) -> KafkaResult<FutureProducer> {
        (self.config.clone())
            .set("enable.idempotence", "true")
            // The relay has gathered the batch already.
            .set("linger.ms", "1")
            .set("partitioner", "murmur2_random")
            .set("message.timeout.ms", TIMEOUT.as_millis().to_string())
            .create()
    }

    async fn ensure_topic(&self) -> anyhow::Result<()> {
        let create = || async {
            let admin: AdminClient<DefaultClientContext> = self.config.create()?;
            let topic =
                NewTopic::new(&self.topic, self.partitions.into(), BROKER_DEFAULT_REPLICATION);
            let options = AdminOptions::new().request_timeout(Some(TIMEOUT));
            match admin.create_topics([&topic], &options).await?.pop() {
                Some(Ok(_) | Err((_, RDKafkaErrorCode::TopicAlreadyExists))) => Ok(()),
                // Whoever withholds the right to create it has made it, or sending will say so.
                Some(Err((_, RDKafkaErrorCode::TopicAuthorizationFailed))) => Ok(()),
                refusal => Err(anyhow!("{refusal:?}")),
            }
        };
        self.topic_exists
            .get_or_try_init(create)
            .await
            .context("cannot create the topic in Kafka")
            .copied()
    }
}

impl Transport for Kafka {
    async fn deliver(&self, batch: &[Message]) -> anyhow::Result<()> {
        self.ensure_topic().await?;
        let producer = {
            let mut slot = self.producer.lock().await;
            match &*slot {
                Some(producer)
                    if rdkafka::producer::Producer::client(producer).fatal_error().is_none() =>
                {
                    producer.clone()
                }
                _ => slot.insert(self.new_producer()?).clone(),
            }
        };
        let producer = &producer;
        let sends = batch.iter().map(|message| async move {
            let span = tracing::error_span!(parent: None, "send", otel.name = format!("{} to Kafka", message.kind),
                otel.kind = "producer", messaging.system = "kafka");
            let span = telemetry::placed(span, Parent::Carried(message.trace.as_deref()));
            let payload = serde_json::to_vec(&Message { trace: telemetry::place_of(&span), ..message.clone() })?;
            let record = FutureRecord::to(&self.topic).key(&message.key).payload(&payload);
            producer
                .send(record, TIMEOUT)
                .await
                .map_err(|(error, _)| error)
                .context("Kafka did not acknowledge")
        });
        futures_util::future::try_join_all(sends).await.map(drop)
    }
}

/// A later offset would cover these messages, so they cannot be passed over.
async fn accept_patiently(inbox: &Inbox, batch: &[Message]) {
    while let Err(error) = inbox.accept(batch).await {
        tracing::warn!(%error, "the inbox is not taking events");
        tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
    }
}

/// Closing a consumer blocks until the broker answers, which must not hold an async thread.
struct OffThread(Option<StreamConsumer>);

impl Drop for OffThread {
    fn drop(&mut self) {
        let consumer = self.0.take();
        tokio::task::spawn_blocking(|| drop(consumer));
    }
}

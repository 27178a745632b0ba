//! How events travel: through Kafka if it is set, else straight into the inboxes of this process.

use contracts::Platform;

use crate::settings::Settings;

pub fn start(settings: &Settings, here: &[Platform]) -> anyhow::Result<()> {
    let publishers = here.iter().filter(|platform| platform.service.publishes());
    let subscribers = here.iter().filter(|platform| !platform.service.subscriptions().is_empty());
    let Some(kafka) = settings.kafka()? else {
        let inboxes: Vec<_> = subscribers.map(|platform| platform.inbox.clone()).collect();
        anyhow::ensure!(
            here.len() > 1 || inboxes.is_empty(),
            "a service of a cluster needs VITAE_KAFKA_BROKERS"
        );
        publishers.for_each(|platform| {
            platform.jobs.spawn(platform.outbox.clone().relay(inboxes.clone()))
        });
        return Ok(());
    };
    let topic = &settings.tuning.kafka_topic;
    publishers
        .for_each(|platform| platform.jobs.spawn(platform.outbox.clone().relay(kafka.clone())));
    for platform in subscribers {
        platform.jobs.spawn(
            kafka
                .clone()
                .subscribe(format!("{topic}.{}", platform.service), platform.inbox.clone()),
        );
    }
    Ok(())
}

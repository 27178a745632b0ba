use futures_util::{StreamExt, stream};

const AT_ONCE: usize = 8;

/// Runs a job's work on several orders. One that fails holds up no other; the first error is reported.
pub async fn run(work: Vec<impl Future<Output = anyhow::Result<()>>>) -> anyhow::Result<()> {
    stream::iter(work).buffer_unordered(AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
}

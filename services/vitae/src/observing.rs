//! Where logs, traces and metrics go.

use std::{
    io::{IsTerminal, stderr},
    net::SocketAddr,
    sync::OnceLock,
    time::Duration,
};

use anyhow::Context;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{SpanExporter, WithExportConfig};
use opentelemetry_sdk::{
    Resource,
    trace::{Sampler, SdkTracerProvider},
};
use tracing_subscriber::{EnvFilter, Layer, fmt, layer::SubscriberExt, util::SubscriberInitExt};
use url::Url;

/// Libraries are quiet: at their debug levels some log request bodies and keys.
const DEFAULT_LOG: &str = "warn,vitae=info,librdkafka=off,rdkafka=off,sqlx=error";
const BUCKETS_SECONDS: [f64; 11] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0];
const LAST_EXPORT: Duration = Duration::from_secs(1);

pub static METRICS: OnceLock<PrometheusHandle> = OnceLock::new();

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// Text on a terminal and JSON anywhere else, if unset.
    #[arg(long, env = "VITAE_LOG_FORMAT", ignore_case = true)]
    pub log_format: Option<LogFormat>,

    /// Where /metrics is served. Keep it private. `up` picks a free loopback port if unset, and gives
    /// each further process of a cluster the next port.
    #[arg(long, env = "VITAE_METRICS_ADDRESS")]
    pub metrics_address: Option<SocketAddr>,

    /// Send traces to this OTLP/HTTP collector, such as http://localhost:4318.
    #[arg(long, env = "VITAE_OTLP_URL")]
    pub otlp_url: Option<Url>,

    /// The share of requests to trace, from 0 to 1.
    #[arg(long, env = "VITAE_TRACE_SHARE", default_value_t = 1.0)]
    pub trace_share: f64,
}

/// Sends the last spans when dropped.
pub struct Traces(Option<SdkTracerProvider>);

/// `serving` is the process's name and settings, or nothing for a command that soon ends.
pub fn start(serving: Option<(&str, &Settings)>) -> anyhow::Result<Traces> {
    let on_terminal = stderr().is_terminal();
    let is_json = serving.is_some_and(|(_, settings)| {
        settings.log_format.map_or(!on_terminal, |it| it == LogFormat::Json)
    });
    let log = fmt::layer().with_writer(stderr);
    let log = if is_json {
        log.json().flatten_event(true).with_span_list(false).boxed()
    } else {
        log.with_ansi(on_terminal).boxed()
    };
    let filter = EnvFilter::try_from_env("VITAE_LOG").unwrap_or_else(|_| DEFAULT_LOG.into());

    let traces =
        serving.map(|(name, settings)| tracer_provider(name, settings)).transpose()?.flatten();
    let spans = traces.as_ref().map(|provider| {
        let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("vitae"));
        layer.with_location(false).with_threads(false)
    });
    // One filter for both. With one each, sqlx's `enabled!` makes the thread's next line or span vanish.
    tracing_subscriber::registry().with(log).with(spans).with(filter).init();

    if serving.is_some() {
        let recorder =
            PrometheusBuilder::new().set_buckets(&BUCKETS_SECONDS)?.install_recorder()?;
        METRICS.get_or_init(|| recorder);
    }
    Ok(Traces(traces))
}

fn tracer_provider(name: &str, settings: &Settings) -> anyhow::Result<Option<SdkTracerProvider>> {
    let Some(url) = &settings.otlp_url else { return Ok(None) };
    anyhow::ensure!((0.0..=1.0).contains(&settings.trace_share), "--trace-share is from 0 to 1");
    let endpoint =
        format!("{}/v1/traces", url.as_str().trim_end_matches('/').trim_end_matches("/v1/traces"));
    let exporter = SpanExporter::builder().with_http().with_endpoint(endpoint).build();
    let provider = SdkTracerProvider::builder()
        .with_batch_exporter(exporter.context("cannot send traces to --otlp-url")?)
        .with_sampler(Sampler::ParentBased(Box::new(Sampler::TraceIdRatioBased(
            settings.trace_share,
        ))))
        .with_resource(Resource::builder().with_service_name(name.to_owned()).build());
    Ok(Some(provider.build()))
}

impl Drop for Traces {
    fn drop(&mut self) {
        drop(self.0.as_ref().map(|provider| provider.shutdown_with_timeout(LAST_EXPORT)));
    }
}

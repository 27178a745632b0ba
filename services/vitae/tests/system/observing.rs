//! Traces, logs and metrics, as a collector and Prometheus get them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use axum::{Router, body::Bytes, routing::post};
use opentelemetry_proto::tonic::{
    collector::trace::v1::ExportTraceServiceRequest, trace::v1::Span,
};
use prost::Message;
use serde_json::{Value, json};

use crate::harness::{Shape, Stack, eventually};
use crate::offers;

const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const BROWSER: &str = "00f067aa0ba902b7";

/// An OTLP/HTTP endpoint that keeps what it is sent.
pub struct Collector {
    pub url: String,
    pub bodies: Arc<Mutex<Vec<Bytes>>>,
}

impl Collector {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, bodies) = (
            format!("http://{}", listener.local_addr().unwrap()),
            Arc::new(Mutex::new(Vec::new())),
        );
        let kept = bodies.clone();
        let router = Router::new()
            .route("/v1/traces", post(async move |body: Bytes| kept.lock().unwrap().push(body)));
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, bodies }
    }

    fn spans(&self) -> Vec<Span> {
        let requests = self
            .bodies
            .lock()
            .unwrap()
            .clone()
            .into_iter()
            .map(|body| ExportTraceServiceRequest::decode(body).unwrap());
        requests
            .flat_map(|it| it.resource_spans)
            .flat_map(|it| it.scope_spans)
            .flat_map(|it| it.spans)
            .collect()
    }

    /// The names from the browser's request down to that span, once all have come.
    fn path_to(&self, name: &str) -> Option<Vec<String>> {
        let spans: Vec<_> =
            self.spans().into_iter().filter(|span| hex::encode(&span.trace_id) == TRACE).collect();
        let mut path = vec![spans.iter().find(|span| span.name == name)?];
        while hex::encode(&path[0].parent_span_id) != BROWSER {
            path.insert(0, spans.iter().find(|span| span.span_id == path[0].parent_span_id)?);
        }
        Some(path.into_iter().map(|span| span.name.clone()).collect())
    }
}

#[tokio::test]
async fn a_purchase_is_one_trace_its_logs_carry_its_id_and_every_metric_in_use_exists() {
    let collector = Collector::start().await;
    let stack = Stack::private()
        .envs([("VITAE_OTLP_URL", &*collector.url), ("VITAE_LOG", "warn,vitae=debug")])
        .start()
        .await;
    let user = stack.operator().await;
    offers::save(&user, "trio", 100, Some(1)).await.expect(204);
    let pay = user
        .post(&format!("/orders/{}/payments", user.order("trio").await))
        .json(json!({"method": "wechat"}));
    let opened = pay.header("traceparent", format!("00-{TRACE}-{BROWSER}-01")).await.expect(201);
    user.pay(&opened.text("payment_no")).await;

    let path =
        eventually("the grant's span", async || collector.path_to("OrderPaid at entitlement"))
            .await;
    let mut expected = vec![
        "POST /api/v1/orders/{order_no}/payments",
        "POST /api/v1/orders/{order_no}/payments",
        "POST /internal/payments/open",
        "record settlement",
        "PaymentSucceeded to Kafka",
        "PaymentSucceeded at order",
        "OrderPaid to Kafka",
        "OrderPaid at entitlement",
    ];
    expected.retain(|name| Shape::under_test() == Shape::Cluster || !name.ends_with("Kafka"));
    assert_eq!(path, expected);

    let log = stack.log();
    let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    assert!(lines.any(|line| line["span"]["request_id"].as_str() == opened.header("x-request-id")
        && line["status"] == 201));

    let files = [
        include_str!("../../../../deploy/monitoring/alerts.yml"),
        include_str!("../../../../deploy/monitoring/grafana/vitae.json"),
    ];
    let words =
        files.iter().flat_map(|file| file.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let used: BTreeSet<_> = words.filter(|word| word.starts_with("vitae_")).collect();
    let mut served = String::new();
    for service in ["gateway", "order", "audit"] {
        served += &stack.metrics(service).await;
    }
    let names: BTreeSet<_> =
        served.lines().filter_map(|line| line.split(['{', ' ']).next()).collect();
    assert!(used.len() > 10 && used.is_subset(&names), "{:?}", used.difference(&names));
    assert!(
        !String::from_utf8_lossy(&stack.site().get("/metrics").await.bytes)
            .contains("vitae_requests")
    );

    let dead = "UPDATE inbox SET state = 'dead' WHERE kind = 'OrderPaid'";
    stack.sql("entitlement", dead).await;
    let is_counted = async || {
        (stack.metric("entitlement", r#"vitae_dead_letters{service="entitlement"}"#).await == 1.0)
            .then_some(())
    };
    eventually("the gauge to rise", is_counted).await;
}

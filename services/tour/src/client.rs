//! Requests to the services' public routes, as the gateway would pass them on.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::http::{Method, Request, header::CONTENT_TYPE};
use contracts::{CLIENT_IP_HEADER, Peers, Service, USER_HEADER};
use serde_json::{Value, json};
use telemetry::Parent;
use uuid::Uuid;
use web::{Policy, request_id};

const TIMEOUT: Duration = Duration::from_secs(50);

pub struct Call {
    service: Service,
    request: axum::http::request::Builder,
    body: Value,
}

pub struct Answer {
    pub is_success: bool,
    pub body: Value,
}

impl Call {
    pub fn get(service: Service, path: &str) -> Self {
        let request = Request::builder().uri(path).header(CLIENT_IP_HEADER, "127.0.0.1");
        Self { service, request, body: json!({}) }
    }

    pub fn post(service: Service, path: &str, body: Value) -> Self {
        let request = Self::get(service, path).request.method(Method::POST);
        Self { service, request: request.header(CONTENT_TYPE, "application/json"), body }
    }

    pub fn by(self, user_id: &str) -> Self {
        Self { request: self.request.header(USER_HEADER, user_id), ..self }
    }

    pub fn keyed(self, key: &str) -> Self {
        Self { request: self.request.header("idempotency-key", key), ..self }
    }

    /// For when a refusal is a result too.
    pub async fn answer(self, peers: &Peers, id: Uuid) -> Result<Answer> {
        let request = self.request.body(self.body.to_string().into())?;
        let sending = peers.link(self.service)?.send(request, Policy::Failfast, TIMEOUT);
        let answer = request_id::scope(id, "tour", Parent::None, sending).await?;
        let body = serde_json::from_slice(answer.body()).unwrap_or_default();
        Ok(Answer { is_success: answer.status().is_success(), body })
    }

    pub async fn send(self, peers: &Peers) -> Result<Value> {
        let service = self.service;
        let Answer { is_success, body } = self.answer(peers, Uuid::new_v4()).await?;
        ensure!(is_success, "{service} answered {}", body["detail"]);
        Ok(body)
    }
}

pub fn text(answer: &Value, field: &str) -> Result<String> {
    Ok(answer[field].as_str().with_context(|| format!("an answer has no {field}"))?.to_owned())
}

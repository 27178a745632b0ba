//! Passes each published route on to its service: first who, then how often, then how large.

use std::{net::SocketAddr, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, HeaderValue, Method, header},
    response::Response,
    routing::on,
};
use contracts::{
    CLIENT_IP_HEADER, OPERATOR_HEADER, SIGN_IN_HEADER, Service, USER_HEADER,
    user::TRUST_CHANGED_HEADER,
};
use resilience::terms::Terms;
use serde_json::Value;
use tokio::time::Instant;
use utoipa::openapi::OpenApi;
use web::{Policy, Problem};

use crate::{App, auth::Identity, body, catalogue, client_ip::client_ip, document};

/// These are about one connection, or are for the gateway alone.
const NOT_PASSED_ON: [&str; 11] = [
    "authorization",
    "connection",
    "content-length",
    "cookie",
    "expect",
    "host",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

/// The routes that set and read the refresh cookie.
const COOKIE_PATH: &str = "/api/v1/auth/";
/// It has no key, and each repeat costs an SMS.
const FINGERPRINTED_PATH: &str = "/api/v1/auth/sms-codes";
/// Every visitor waits for the catalogue, and it comes from memory, so asking twice costs little.
const FORK_AFTER: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    Open,
    User,
    Operator,
}

#[derive(Clone, Copy)]
struct Route {
    service: Service,
    guard: Guard,
    takes_file: bool,
    policy: Policy,
}

pub fn routes(apis: &[(Service, OpenApi)]) -> anyhow::Result<Router<App>> {
    let mut router = Router::new();
    for &(service, ref api) in apis {
        for (path, method, operation) in document::operations(&mut serde_json::to_value(api)?) {
            let guard = match operation["security"][0]["bearer"].as_array() {
                Some(roles) if roles.iter().any(|role| role == "operator") => Guard::Operator,
                Some(_) => Guard::User,
                None => Guard::Open,
            };
            let bodies = operation["requestBody"]["content"].as_object();
            let takes_file = guard != Guard::Open
                && bodies.is_some_and(|kinds| !kinds.contains_key("application/json"));
            let route =
                Route { service, guard, takes_file, policy: policy(path, method, operation) };
            let method = method.to_uppercase().parse::<Method>()?.try_into()?;
            let handler =
                move |State(app), ConnectInfo(peer), request| forward(app, route, peer, request);
            router = router.route(path, on(method, handler));
        }
    }
    Ok(router)
}

/// Only what is safe to repeat fails over. An answer is never retried: the services have done that.
fn policy(path: &str, method: &str, operation: &Value) -> Policy {
    let mut parameters = operation["parameters"].as_array().into_iter().flatten();
    if path == catalogue::PATH {
        Policy::Forking(FORK_AFTER)
    } else if method == "get" || parameters.any(|parameter| parameter["name"] == "Idempotency-Key")
    {
        Policy::Failover
    } else {
        Policy::Failfast
    }
}

async fn forward(
    app: App,
    Route { service, guard, takes_file, policy }: Route,
    peer: SocketAddr,
    request: Request,
) -> Result<Response, Problem> {
    let (mut head, body) = request.into_parts();
    let identity = authorize(&app, guard, &head.headers).await?;
    let address = client_ip(peer.ip(), &head.headers, &app.settings.trusted_proxies);
    if let Some(limits) = &app.limits {
        limits.admit(head.uri.path(), identity.as_ref().map(|identity| identity.user), address)?;
    }
    let limit =
        if takes_file { app.settings.max_upload_bytes } else { app.settings.max_body_bytes };
    let body = body::read(body, limit, app.settings.request_timeout).await?;
    if let Some(fingerprints) =
        app.fingerprints.as_ref().filter(|_| head.uri.path() == FINGERPRINTED_PATH)
    {
        fingerprints.admit(address, head.uri.path(), &body).await?;
    }
    let _place = app.places.take(service)?;

    let cookies = cookies(head.uri.path(), &head.headers)?;
    head.headers = passed_on(&head.headers);
    head.headers.extend(cookies);
    head.headers
        .insert(CLIENT_IP_HEADER, address.to_string().try_into().map_err(Problem::internal)?);
    if let Some(Identity { user, sign_in, operator }) = identity {
        head.headers.insert(USER_HEADER, user.0.into());
        head.headers.extend(operator.then(|| (OPERATOR_HEADER, user.0.into())));
        head.headers
            .extend(sign_in.and_then(|id| Some((SIGN_IN_HEADER, id.to_string().try_into().ok()?))));
    }
    // The gateway's own path parameters would be added to those that the service matches.
    head.extensions.clear();
    let (link, timeout) = (app.peers.link(service)?, app.settings.request_timeout);
    let terms = Terms { deadline: Instant::now() + timeout, caller_retries: false };
    let (is_read, is_catalogue) = (head.method == Method::GET, head.uri.path() == catalogue::PATH);
    let send = async {
        let sent = terms.apply(link.send(Request::from_parts(head, body), policy, timeout)).await;
        sent.map_err(|error| Problem::unavailable(error.context(service)))
    };
    let answer =
        if is_read && is_catalogue { app.catalogue.or_ask(send).await } else { send.await };
    if guard == Guard::Operator && !is_read {
        app.catalogue.forget().await;
    }
    let mut response = answer?.map(Body::from);
    if response.headers().contains_key(TRUST_CHANGED_HEADER) {
        // If this fails, the next poll tells.
        drop(app.authenticator.catch_up().await);
    }
    *response.headers_mut() = passed_on(response.headers());
    response
        .headers_mut()
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}

async fn authorize(
    app: &App,
    guard: Guard,
    headers: &HeaderMap,
) -> Result<Option<Identity>, Problem> {
    if guard == Guard::Open {
        return Ok(None);
    }
    let identity = app.authenticator.identify(headers).await?;
    if guard == Guard::Operator && !identity.operator {
        return Err(Problem::forbidden("operators-only", "This needs the operator role."));
    }
    Ok(Some(identity))
}

/// Another site's form could otherwise sign a visitor in to an account of that site's choosing.
fn cookies(path: &str, headers: &HeaderMap) -> Result<HeaderMap, Problem> {
    if !path.starts_with(COOKIE_PATH) {
        return Ok(HeaderMap::new());
    }
    if headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site" || site == "same-site")
    {
        return Err(Problem::forbidden("cross-site", "A page of another origin cannot do this."));
    }
    Ok(headers.get_all(header::COOKIE).iter().map(|line| (header::COOKIE, line.clone())).collect())
}

/// Services believe the `x-vitae-` headers, so none comes in from outside.
fn passed_on(headers: &HeaderMap) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| {
        !NOT_PASSED_ON.contains(&name.as_str()) && !name.as_str().starts_with("x-vitae-")
    });
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

//! What every answer carries.

use axum::{
    extract::Request,
    http::{HeaderName, HeaderValue, header},
    middleware::Next,
    response::Response,
};
use uuid::Uuid;
use web::request_id;

const PROTECTIONS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; \
         base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // WeChat's H5 page checks the referring site.
    (header::REFERRER_POLICY, "strict-origin-when-cross-origin"),
];

/// The id is always the gateway's own: the recovery log and lock owners depend on its being unique.
pub async fn identify_and_protect(request: Request, next: Next) -> Response {
    let id = Uuid::now_v7();
    let mut response = request_id::scope(id, async {
        // No query string: it can hold a phone number.
        let (method, path) = (request.method().clone(), request.uri().path().to_owned());
        let response = next.run(request).await;
        tracing::debug!(%method, path, status = response.status().as_u16());
        response
    })
    .await;
    let headers = response.headers_mut();
    headers.extend(PROTECTIONS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.extend(HeaderValue::try_from(id.to_string()).map(|id| (request_id::HEADER, id)));
    response
}

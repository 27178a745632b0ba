//! What every answer carries.

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderName, HeaderValue, header},
    middleware::Next,
    response::Response,
};
use uuid::Uuid;
use web::request_id;

const PROTECTIONS: [(HeaderName, &str); 3] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // WeChat's H5 page checks the referring site.
    (header::REFERRER_POLICY, "strict-origin-when-cross-origin"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
];
const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
                      form-action 'self'; frame-ancestors 'none'";
/// Swagger UI writes style attributes.
const DOCS_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                           object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
const ONE_YEAR: HeaderValue = HeaderValue::from_static("max-age=31536000");

/// The id is always the gateway's own: the recovery log and lock owners depend on its being unique.
pub async fn identify_and_protect(
    State(is_https): State<bool>,
    request: Request,
    next: Next,
) -> Response {
    let id = Uuid::now_v7();
    let policy = if request.uri().path().starts_with("/docs/") { DOCS_POLICY } else { POLICY };
    let mut response = request_id::scope(id, async {
        // The route alone: a path can hold a share link's token, and a query a phone number.
        let (method, route) = (request.method().clone(), request.extensions().get::<MatchedPath>().cloned());
        let response = next.run(request).await;
        tracing::debug!(%method, route = route.as_ref().map(MatchedPath::as_str), status = response.status().as_u16());
        response
    })
    .await;
    let headers = response.headers_mut();
    headers.extend(PROTECTIONS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    headers.extend(is_https.then_some((header::STRICT_TRANSPORT_SECURITY, ONE_YEAR)));
    headers.extend(HeaderValue::try_from(id.to_string()).map(|id| (request_id::HEADER, id)));
    response
}

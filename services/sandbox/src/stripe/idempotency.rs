//! `Idempotency-Key` as Stripe keeps it: the first answer is replayed for a day, even a 500.

use aws_lc_rs::digest::{SHA256, digest};
use axum::{
    body::to_bytes,
    extract::{Request, State},
    http::{Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::Refusal;
use crate::{MAX_BODY_BYTES, Sandbox};

pub(super) async fn replay(
    State(sandbox): State<Sandbox>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let key = request.headers().get("idempotency-key").and_then(|key| key.to_str().ok());
    let Some(key) = key.filter(|_| request.method() == Method::POST).map(str::to_owned) else {
        return Ok(next.run(request).await);
    };
    let (head, body) = request.into_parts();
    let body = to_bytes(body, MAX_BODY_BYTES).await;
    let body = body.map_err(|_| Refusal::invalid(None, "The body is too large."))?;
    let fingerprint = digest(&SHA256, &[head.uri.path().as_bytes(), &body].concat());
    let claim = sqlx::query!(
        "INSERT INTO sandbox_stripe_requests AS earlier (key, fingerprint) VALUES ($1, $2)
         ON CONFLICT (key) DO UPDATE SET fingerprint = $2, status = NULL, body = NULL, started_at = now()
         WHERE earlier.started_at < now() - CASE WHEN earlier.status IS NULL
                                                 THEN interval '10 seconds' ELSE interval '1 day' END",
        key,
        fingerprint.as_ref(),
    );
    if claim.execute(&sandbox.db).await?.rows_affected() == 0 {
        return earlier_answer(&sandbox, &key, fingerprint.as_ref()).await;
    }

    let (head, body) = next.run(Request::from_parts(head, body.into())).await.into_parts();
    let body = to_bytes(body, MAX_BODY_BYTES).await?;
    let store = if head.extensions.get::<Refusal>().is_some_and(|refusal| refusal.param.is_some()) {
        sqlx::query!("DELETE FROM sandbox_stripe_requests WHERE key = $1", key)
    } else {
        sqlx::query!(
            "UPDATE sandbox_stripe_requests SET status = $2, body = $3 WHERE key = $1",
            key,
            i32::from(head.status.as_u16()),
            body.as_ref(),
        )
    };
    store.execute(&sandbox.db).await?;
    Ok(Response::from_parts(head, body.into()))
}

async fn earlier_answer(
    sandbox: &Sandbox,
    key: &str,
    fingerprint: &[u8],
) -> Result<Response, Refusal> {
    let earlier = sqlx::query!(
        "SELECT fingerprint, status, body FROM sandbox_stripe_requests WHERE key = $1",
        key
    )
    .fetch_one(&sandbox.db)
    .await?;
    if earlier.fingerprint != fingerprint {
        let refusal = Refusal::invalid(None, "The key was used with other parameters.");
        return Err(Refusal { kind: "idempotency_error", ..refusal });
    }
    let Some((status, body)) = earlier.status.zip(earlier.body) else {
        let refusal =
            Refusal::invalid(Some("idempotency_key_in_use"), "The first request is still running.");
        return Err(Refusal { status: StatusCode::CONFLICT, ..refusal });
    };
    let headers = [("content-type", "application/json"), ("idempotent-replayed", "true")];
    Ok((StatusCode::from_u16(status.try_into()?)?, headers, body).into_response())
}

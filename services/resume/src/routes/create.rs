use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Body, IdempotencyKey, Json, Problem};

use super::etags::etag;
use crate::App;
use crate::example::example;
use crate::owner::Owner;
use crate::store::{self, MAX_RESUMES, Resume};
use document::{Document, Language};

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewResume {
    /// Replaces the title of `document` or of the example.
    title: Option<String>,
    language: Option<Language>,
    /// Start from the example in `language`.
    example: Option<bool>,
    document: Option<Document>,
}

impl NewResume {
    fn into_document(self) -> Result<Document, Problem> {
        let language = self.language.unwrap_or_default();
        let mut document = match (self.document, self.example.unwrap_or_default()) {
            (None, false) => Document::blank(language),
            (None, true) => example(language).map_err(Problem::internal)?,
            (Some(document), false) => document,
            (Some(_), true) => {
                let detail = "Send a `document` or ask for the `example`, not both.";
                return Err(Problem::unprocessable("invalid-request", detail));
            }
        };
        document.language = self.language.unwrap_or(document.language);
        document.title = self.title.unwrap_or(document.title);
        super::problems::accept(&document)?;
        Ok(document)
    }
}

/// Create a resume
///
/// It is blank unless the body gives a document or asks for the example.
#[utoipa::path(post, path = "/api/v1/resumes", tag = "resumes", security(("bearer" = [])),
    params(("Idempotency-Key" = String, Header)),
    request_body = Option<NewResume>,
    responses(
        (status = CREATED, body = Resume, headers(("ETag" = String))),
        (status = CONFLICT, description = "The account is full"),
        (status = UNPROCESSABLE_ENTITY, description = "The document is invalid"),
    ))]
pub async fn create_resume(
    State(app): State<App>,
    owner: Owner,
    IdempotencyKey(key): IdempotencyKey,
    Body(body): Body,
) -> Result<Response, Problem> {
    let new: NewResume =
        if body.trim_ascii().is_empty() { NewResume::default() } else { Json::parse(&body)? };
    let document = new.into_document()?;
    let request = owner.request(&key, [b"create ", &body[..]].concat());

    let mut tx = app.platform.db.begin().await?;
    let response = match request.claim(&mut tx).await? {
        Some(first) => web::replayed_response(first),
        None => {
            let resume = store::insert(&mut tx, &owner, &document, None).await?.ok_or_else(full)?;
            let answer = web::json_answer(StatusCode::CREATED, &resume)?;
            request.store(&mut tx, &answer).await?;
            web::first_response(answer)
        }
    };
    tx.commit().await?;
    Ok(([(header::ETAG, etag(1))], response).into_response())
}

pub(super) fn full() -> Problem {
    let detail = format!("An account holds up to {MAX_RESUMES} resumes. Delete one first.");
    Problem::conflict("too-many-resumes", detail)
}

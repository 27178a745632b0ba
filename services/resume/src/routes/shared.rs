//! Share links, as a visitor opens them.

use aws_lc_rs::constant_time::verify_slices_are_equal;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use document::{Document, Language};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use web::{Json, Path, Problem};

use super::attachment::attachment;
use crate::export::Format;
use crate::owner::Owner;
use crate::render::Output;
use crate::sharing::links::{self, Link};
use crate::sharing::{self, conceal, outline, password};
use crate::{App, store};

const ROBOTS: HeaderName = HeaderName::from_static("x-robots-tag");

/// A visitor with a live link, and with its key if it has a password.
pub struct Visit {
    link: Link,
    owner: Owner,
    /// All that the visitor may see. The whole resume never reaches a handler.
    shown: Document,
    offers_pdf: bool,
}

impl FromRequestParts<App> for Visit {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Path(token) = Path::<String>::from_request_parts(parts, app).await?;
        let (link, owner) = find_link(app, &token).await?;
        let key = parts.headers.get("share-key").map_or(&[][..], |key| key.as_bytes());
        if link.row.password_hash.is_some()
            && verify_slices_are_equal(key, link.access_key.as_bytes()).is_err()
        {
            let detail =
                "This link has a password. Exchange it for a key, and send that as Share-Key.";
            return Err(Problem::new(StatusCode::FORBIDDEN, "link-password-required", detail));
        }
        let resume =
            store::find(&app.platform.db, &owner, link.row.resume_id).await?.ok_or_else(no_link)?;
        let shown = conceal(&resume.document, &link.row.hidden).map_err(Problem::internal)?;
        Ok(Self {
            link,
            owner,
            shown,
            offers_pdf: sharing::offers_pdf(&app.platform, &resume).await?,
        })
    }
}

impl Visit {
    fn answer(&self, body: impl IntoResponse) -> Response {
        ([(ROBOTS, if self.link.row.indexable { "all" } else { "noindex, nofollow" })], body)
            .into_response()
    }
}

#[derive(Serialize, ToSchema)]
pub struct SharedResume<'a> {
    name: &'a str,
    language: Language,
    rtl: bool,
    indexable: bool,
    offers_pdf: bool,
    pages: Vec<SharedResumePage<'a>>,
    /// What the pages say below the name, in reading order.
    text: Vec<outline::Block>,
}

#[derive(Serialize, ToSchema)]
pub struct SharedResumePage<'a> {
    /// In points, like `height`.
    width: f64,
    height: f64,
    svg: &'a str,
}

/// View a shared resume
#[utoipa::path(get, path = "/api/v1/shared/{token}", tag = "sharing",
    params(("token" = String, Path), ("Share-Key" = Option<String>, Header, nullable = false)),
    responses(
        (status = OK, body = SharedResume),
        (status = FORBIDDEN, description = "It has a password"),
        (status = NOT_FOUND, description = "There is no such link, or it was revoked"),
    ))]
pub async fn view_shared_resume(State(app): State<App>, visit: Visit) -> Result<Response, Problem> {
    let Visit { link, owner, shown, offers_pdf } = &visit;
    let rendered =
        app.shared_renders.get(owner, shown, Output::Pages { known: Vec::new() }).await?;
    links::count_view(&app.platform.db, link).await;
    let pages = rendered.pages.iter().map(|page| SharedResumePage {
        width: page.width,
        height: page.height,
        svg: page.svg.as_deref().unwrap_or_default(),
    });
    Ok(visit.answer(Json(SharedResume {
        name: &shown.basics.name,
        language: shown.language,
        rtl: shown.language.is_rtl(),
        indexable: link.row.indexable,
        offers_pdf: *offers_pdf,
        pages: pages.collect(),
        text: outline::of(shown),
    })))
}

/// Download a shared resume
///
/// Offered once its owner has exported it as it now stands. Nobody is charged.
#[utoipa::path(get, path = "/api/v1/shared/{token}/pdf", tag = "sharing",
    params(("token" = String, Path), ("Share-Key" = Option<String>, Header, nullable = false)),
    responses(
        (status = OK, description = "The file", body = String, content_type = "application/pdf"),
        (status = FORBIDDEN, description = "It has a password, or its PDF is not offered"),
        (status = NOT_FOUND, description = "There is no such link, or it was revoked"),
    ))]
pub async fn download_shared_resume(
    State(app): State<App>,
    visit: Visit,
) -> Result<Response, Problem> {
    if !visit.offers_pdf {
        let detail = "The owner has not exported this resume as it now stands.";
        return Err(Problem::new(StatusCode::FORBIDDEN, "pdf-not-offered", detail));
    }
    let rendered = app.shared_renders.get(&visit.owner, &visit.shown, Output::Pdf).await?;
    let name = Format::Pdf.file_name(&visit.shown);
    Ok(visit.answer(attachment(Format::Pdf, &name, rendered.pdf)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SharedResumePassword {
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct SharedResumeKey {
    /// Send it as `Share-Key`. It lasts as long as the link.
    key: String,
}

/// Exchange a link's password for its key
///
/// A link takes 10 wrong guesses in 10 minutes.
#[utoipa::path(post, path = "/api/v1/shared/{token}/keys", tag = "sharing",
    params(("token" = String, Path)),
    request_body = SharedResumePassword,
    responses(
        (status = OK, body = SharedResumeKey),
        (status = FORBIDDEN, description = "The password is wrong"),
        (status = NOT_FOUND, description = "There is no such link, or it was revoked"),
    ))]
pub async fn unlock_shared_resume(
    State(app): State<App>,
    Path(token): Path<String>,
    Json(typed): Json<SharedResumePassword>,
) -> Result<Json<SharedResumeKey>, Problem> {
    let (link, _) = find_link(&app, &token).await?;
    password::check(&app.platform.db, &link, &typed.password).await?;
    Ok(Json(SharedResumeKey { key: link.access_key }))
}

async fn find_link(app: &App, token: &str) -> Result<(Link, Owner), Problem> {
    links::find(&app.vault, &app.known_links, token).await?.ok_or_else(no_link)
}

fn no_link() -> Problem {
    Problem::not_found("link")
}

use axum::extract::State;
use contracts::Caller;
use document::Photo;
use web::{Body, Json, Problem};

use crate::{App, render};

/// Prepare a photo
///
/// Turns a JPEG, PNG, WebP or GIF into the value of `basics.photo`. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/resumes/photos", tag = "resumes", security(("bearer" = [])),
    request_body(content = String, content_type = "application/octet-stream"),
    responses(
        (status = OK, description = "Upright, scaled down, and with no metadata", body = Photo),
        (status = UNPROCESSABLE_ENTITY, description = "`unreadable-photo`"),
    ))]
pub async fn prepare_photo(
    State(app): State<App>,
    _: Caller,
    Body(picture): Body,
) -> Result<Json<Photo>, Problem> {
    Ok(Json(render::prepare_photo(&app.renderers, &picture).await?))
}

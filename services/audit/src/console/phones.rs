//! The one way for an operator to see a whole phone.

use axum::extract::State;
use contracts::{Operator, UserId, user::RevealPhone};
use serde::Serialize;
use utoipa::ToSchema;
use web::{Json, Path, Problem};

use super::actions::{Action, ActionKind, ActionRequest};
use crate::App;

#[derive(Serialize, ToSchema)]
pub struct RevealedPhone {
    phone: String,
}

/// Reveal a user's phone
#[utoipa::path(post, path = "/api/v1/admin/users/{user_id}/phone", tag = "console", security(("bearer" = ["operator"])),
    params(("user_id" = String, Path)), request_body = ActionRequest,
    responses(
        (status = OK, description = "The whole number", body = RevealedPhone),
        (status = NOT_FOUND, description = "No such account"),
        (status = UNPROCESSABLE_ENTITY, description = "`reason-required`")))]
pub async fn reveal_phone(
    State(app): State<App>,
    Operator(operator): Operator,
    Path(user_id): Path<UserId>,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<Json<RevealedPhone>, Problem> {
    let action = Action {
        operator,
        kind: ActionKind::RevealPhone,
        target: user_id.to_string(),
        order_no: None,
        reason: &reason,
    };
    let reveal = async { Ok(app.platform.peers.call(&RevealPhone { user_id, operator }).await?) };
    Ok(Json(RevealedPhone { phone: action.perform(&app, reveal).await? }))
}

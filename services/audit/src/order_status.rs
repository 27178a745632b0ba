use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// As the order service stores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = ConsoleOrderStatus)]
pub enum OrderStatus {
    Pending,
    Paid,
    Closed,
    Refunding,
    Refunded,
}

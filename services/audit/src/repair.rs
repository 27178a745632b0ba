//! The repairs. Each is one idempotent call, which its service is free to refuse.

use contracts::{
    Event, OrderNo, PaymentNo, Peers, RedeliverEvent, ReplayEvent, Service,
    order::ResumeOrder,
    payment::{AdoptPayment, CheckPayments, RefundPayment},
};
use resilience::{CallError, Outcome};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::Problem;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Repair {
    CheckPayments { order_no: OrderNo },
    RefundPayment { payment_no: PaymentNo },
    AdoptPayment(AdoptPayment),
    ResumeOrder { order_no: OrderNo },
    ReplayEvent { service: String, id: Uuid },
    RedeliverEvent { service: String, event: Event },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RepairKind {
    CheckPayments,
    RefundPayment,
    AdoptPayment,
    ResumeOrder,
    ReplayEvent,
    RedeliverEvent,
}

impl Repair {
    pub fn redeliver(to: Service, event: Event) -> Self {
        Self::RedeliverEvent { service: to.to_string(), event }
    }

    /// The others only prompt a service to look again, which is safe whatever else is wrong.
    pub fn moves_money(&self) -> bool {
        matches!(
            self,
            Self::RefundPayment { .. } | Self::AdoptPayment(_) | Self::RedeliverEvent { .. }
        )
    }

    /// Calls with one `request_id` count as one.
    pub async fn carry_out(self, peers: &Peers, request_id: Uuid) -> Outcome<(), Problem> {
        let named = |name: String| {
            name.parse().map_err(|_| CallError::Refused(Problem::not_found("service")))
        };
        match self {
            Self::CheckPayments { order_no } => peers.call(&CheckPayments { order_no }).await,
            Self::AdoptPayment(call) => peers.call(&call).await,
            Self::ResumeOrder { order_no } => peers.call(&ResumeOrder { order_no }).await,
            Self::RefundPayment { payment_no } => {
                let reason = "The payment was not applied to its order".to_owned();
                peers.call(&RefundPayment { request_id, payment_no, reason }).await.map(drop)
            }
            Self::ReplayEvent { service, id } => {
                ReplayEvent { id }.send(peers, named(service)?).await.map(drop)
            }
            Self::RedeliverEvent { service, event } => {
                RedeliverEvent { id: request_id, event }.send(peers, named(service)?).await
            }
        }
    }
}

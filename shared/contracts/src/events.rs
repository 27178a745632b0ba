//! What has happened, told to whoever subscribes. All events of an order share its number as key.

use chrono::{DateTime, Utc};
use messaging::{Message, inbox::Handler, outbox::Outbox};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use telemetry::Parent;
use uuid::Uuid;

use crate::{
    Money, OrderNo, PaymentMethod, PaymentNo, Service, UserId,
    order::{Grants, ProductKind},
};

const EVENT_ID_NAMESPACE: Uuid = Uuid::from_u128(0x6f1d_52c7_0b7e_4a39_9d04_e3a8_c25b_71f6);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Event {
    PaymentSucceeded(PaymentSucceeded),
    PaymentRefunded(PaymentRefunded),
    PaymentRejected(PaymentRejected),
    OrderPaid(OrderPaid),
    OrderClosed(OrderClosed),
    OrderRefunded(OrderRefunded),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PaymentSucceeded {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub method: PaymentMethod,
    pub amount: Money,
    pub transaction_id: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PaymentRefunded {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
    /// All that has gone back so far.
    pub amount: Money,
    /// A refund in the provider's console, or a dispute.
    pub by_provider: bool,
}

/// The order was closed or already paid, so this payment must go back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PaymentRejected {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OrderPaid {
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub payment_no: PaymentNo,
    pub kind: ProductKind,
    pub grants: Grants,
    pub total: Money,
    pub receipt_no: String,
    pub paid_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OrderClosed {
    pub order_no: OrderNo,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OrderRefunded {
    pub order_no: OrderNo,
}

impl Event {
    pub fn order_no(&self) -> &OrderNo {
        self.identity().1
    }

    /// The id is derived from the cause, so telling of one fact twice gives one event.
    pub fn to_message(&self) -> serde_json::Result<Message> {
        let (kind, order_no, cause) = self.identity();
        let id = Uuid::new_v5(&EVENT_ID_NAMESPACE, format!("{kind}/{order_no}/{cause}").as_bytes());
        Ok(Message {
            id: if sabotage::without!("transaction-dedup") { Uuid::new_v4() } else { id },
            trace: telemetry::current_place(),
            key: order_no.to_string(),
            kind: kind.to_owned(),
            payload: serde_json::to_value(self)?,
        })
    }

    fn identity(&self) -> (&'static str, &OrderNo, String) {
        match self {
            Self::PaymentSucceeded(it) => {
                ("PaymentSucceeded", &it.order_no, it.payment_no.to_string())
            }
            Self::PaymentRefunded(it) => {
                ("PaymentRefunded", &it.order_no, format!("{}/{}", it.payment_no, it.amount))
            }
            Self::PaymentRejected(it) => {
                ("PaymentRejected", &it.order_no, it.payment_no.to_string())
            }
            Self::OrderPaid(it) => ("OrderPaid", &it.order_no, String::new()),
            Self::OrderClosed(it) => ("OrderClosed", &it.order_no, String::new()),
            Self::OrderRefunded(it) => ("OrderRefunded", &it.order_no, String::new()),
        }
    }
}

/// Writes the event to the outbox. After the commit, wake the outbox.
pub async fn publish(tx: &mut PgConnection, event: Event) -> sqlx::Result<()> {
    let message = event.to_message().map_err(|error| sqlx::Error::Encode(error.into()))?;
    messaging::outbox::push(tx, &message).await
}

pub trait Subscriber: Send + Sync + 'static {
    /// Applies the event within `tx`, and makes no network call.
    fn on_event(
        &self,
        tx: &mut PgConnection,
        event: Event,
    ) -> impl Future<Output = anyhow::Result<()>> + Send;
}

pub(crate) struct Subscription<S> {
    pub service: Service,
    pub subscriber: S,
    pub outbox: Outbox,
}

impl<S: Subscriber> Handler for Subscription<S> {
    async fn handle(&self, tx: &mut PgConnection, message: Message) -> anyhow::Result<()> {
        if self.service.has_recovery_log() {
            transactions::recovery::name_request(tx, message.id).await?;
        }
        let event = serde_json::from_value(message.payload)?;
        let (name, parent) = (
            format!("{} at {}", message.kind, self.service),
            Parent::Carried(message.trace.as_deref()),
        );
        web::request_id::scope(message.id, &name, parent, self.subscriber.on_event(tx, event)).await
    }

    fn committed(&self) {
        self.outbox.wake();
    }
}

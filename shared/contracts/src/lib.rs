//! All that one service may know of another: ids, money, internal calls and events.

mod caches;
mod caller;
pub mod entitlement;
pub mod events;
mod ids;
mod money;
pub mod order;
pub mod payment;
mod peers;
pub mod personal;
mod platform;
mod redelivery;
pub mod resume;
mod service;
pub mod settings;
pub mod user;
pub mod wallet;

pub use caches::VisitCaches;
pub use caller::{
    CLIENT_IP_HEADER, Caller, ClientIp, OPERATOR_HEADER, Operator, SIGN_IN_HEADER, SignIn,
    USER_HEADER, subscriber_of,
};
pub use events::{Event, Subscriber, publish};
pub use ids::{OrderNo, PaymentNo, UserId};
pub use money::{Currency, Money};
pub use payment::PaymentMethod;
pub use peers::{Call, Peers, is_due};
pub use platform::{Platform, ReplayEvent};
pub use redelivery::RedeliverEvent;
pub use service::Service;

mod accounts;
mod hot_key;
mod orders;
mod payments;

use serde::Deserialize;
use utoipa::ToSchema;

use crate::lab::Lab;

const REPEATS: usize = 50;

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TourExperiment)]
pub enum Experiment {
    RepeatedClick,
    RepeatedNotification,
    LostNotification,
    LatePayment,
    FailedRegistration,
    OfferRush,
    HotKey,
    FailedRefund,
    StoredPhone,
}

impl Experiment {
    pub async fn run(self, lab: &Lab) -> anyhow::Result<()> {
        match self {
            Self::RepeatedClick => orders::repeated_click(lab).await,
            Self::RepeatedNotification => payments::repeated_notification(lab).await,
            Self::LostNotification => payments::lost_notification(lab).await,
            Self::LatePayment => payments::late_payment(lab).await,
            Self::FailedRegistration => accounts::failed_registration(lab).await,
            Self::OfferRush => orders::offer_rush(lab).await,
            Self::HotKey => hot_key::expire(lab).await,
            Self::FailedRefund => payments::failed_refund(lab).await,
            Self::StoredPhone => accounts::stored_phone(lab).await,
        }
    }
}

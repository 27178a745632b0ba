//! What the two providers have in common, in Vitae's words.

use std::net::IpAddr;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use contracts::{
    PaymentNo,
    payment::{Provider, Reversal, Statement},
};
use url::Url;

use crate::{Settings, attempt::Attempt, stripe::Stripe, wechat::Wechat};

/// How far a signed timestamp may be from this clock, in seconds. Both providers advise it.
pub const MAX_SKEW_SECS: u64 = 300;

pub type Outcome<T> = resilience::Outcome<T, Refusal>;

#[derive(Debug, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Refusal {
    pub code: String,
    pub message: String,
    /// The cause will pass, as a short balance does.
    pub passing: bool,
}

/// Where the buyer can pay, and for how long that address works.
pub struct PayLink {
    pub url: String,
    pub until: DateTime<Utc>,
    pub provider_ref: Option<String>,
}

/// A provider's word that it took money. It has not yet been compared with the attempt.
#[derive(Debug)]
pub struct Settlement {
    pub provider: Provider,
    pub transaction_id: String,
    pub payment_no: PaymentNo,
    pub amount: i64,
    pub currency: String,
    /// It names this merchant, app and mode.
    pub ours: bool,
    pub settled_at: DateTime<Utc>,
    /// A refund may have come first, and its notification been missed.
    pub look_for_refunds: bool,
}

pub enum Trade {
    /// The provider never heard of the attempt.
    Missing,
    Unpaid,
    Closed,
    Paid(Settlement),
}

/// A notification whose signature holds.
pub enum Notice {
    Settled(Settlement),
    Reversed(Reversal),
    Irrelevant,
}

#[derive(Default)]
pub struct Reversals {
    pub found: Vec<Reversal>,
    /// The provider says that there is a refund, but cannot yet say which.
    pub hidden: bool,
}

/// A settled payment, as a refund needs it.
pub struct Paid<'a> {
    pub attempt: &'a Attempt,
    pub transaction_id: String,
}

pub struct RefundOrder<'a> {
    pub refund_no: &'a str,
    pub amount: i64,
    pub reason: &'a str,
}

pub struct Providers {
    pub(crate) wechat: Option<Wechat>,
    pub(crate) stripe: Option<Stripe>,
}

impl Providers {
    pub fn new(settings: &Settings, public_url: &Url) -> anyhow::Result<Self> {
        Ok(Self { wechat: Wechat::new(settings, public_url)?, stripe: Stripe::new(settings)? })
    }

    /// Makes a call to each that needs its keys to be right, and changes nothing.
    pub async fn check(&self) -> Vec<(&'static str, anyhow::Result<()>)> {
        let mut verdicts = Vec::new();
        if let Some(wechat) = &self.wechat {
            let nothing = "vitae-doctor".to_owned().into();
            verdicts.push((
                "WeChat Pay",
                wechat.transaction(&nothing).await.map(drop).map_err(Into::into),
            ));
        }
        if let Some(stripe) = &self.stripe {
            let tomorrow = (Utc::now() + TimeDelta::days(1)).date_naive();
            verdicts
                .push(("Stripe", stripe.statement(tomorrow).await.map(drop).map_err(Into::into)));
        }
        verdicts
    }

    pub(crate) fn get(&self, provider: Provider) -> Option<Client<'_>> {
        match provider {
            Provider::Wechat => self.wechat.as_ref().map(Client::Wechat),
            Provider::Stripe => self.stripe.as_ref().map(Client::Stripe),
        }
    }

    pub(crate) fn of(&self, attempt: &Attempt) -> anyhow::Result<Client<'_>> {
        let provider = attempt.provider();
        self.get(provider).ok_or_else(|| anyhow::anyhow!("{provider:?} is no longer set up"))
    }
}

#[derive(Clone, Copy)]
pub enum Client<'a> {
    Wechat(&'a Wechat),
    Stripe(&'a Stripe),
}

/// Every call is safe to repeat.
impl Client<'_> {
    pub async fn prepay(self, attempt: &Attempt, payer: IpAddr) -> Outcome<PayLink> {
        match self {
            Self::Wechat(wechat) => wechat.prepay(attempt, payer).await,
            Self::Stripe(stripe) => stripe.create_session(attempt).await,
        }
    }

    pub async fn query(self, attempt: &Attempt) -> Outcome<Trade> {
        match self {
            Self::Wechat(wechat) => wechat.query(attempt).await,
            Self::Stripe(stripe) => stripe.query(attempt).await,
        }
    }

    pub async fn close(self, attempt: &Attempt) -> Outcome<()> {
        match self {
            Self::Wechat(wechat) => wechat.close(attempt).await,
            Self::Stripe(stripe) => stripe.expire(attempt).await,
        }
    }

    pub async fn refund(self, paid: &Paid<'_>, order: RefundOrder<'_>) -> Outcome<Reversal> {
        match self {
            Self::Wechat(wechat) => wechat.refund(paid, order).await,
            Self::Stripe(stripe) => stripe.refund(paid, order).await,
        }
    }

    /// WeChat Pay can only be asked by number; `search` looks for further ones, at some cost.
    pub async fn reversals(
        self,
        paid: &Paid<'_>,
        numbers: Vec<String>,
        search: bool,
    ) -> Outcome<Reversals> {
        match self {
            Self::Wechat(wechat) => wechat.reversals(paid, numbers, search).await,
            Self::Stripe(stripe) => stripe.reversals(paid).await,
        }
    }

    pub async fn statement(self, date: NaiveDate) -> Outcome<Option<Statement>> {
        match self {
            Self::Wechat(wechat) => wechat.bill(date).await,
            Self::Stripe(stripe) => stripe.statement(date).await.map(Some),
        }
    }
}

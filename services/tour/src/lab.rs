//! One run's notebook, and the steps that several experiments share.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use chrono::Utc;
use contracts::{Peers, Service};
use parking_lot::Mutex;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    client::{Call, text},
    records::{Databases, Marks},
    report::{Finding, Step, TourFinding, TourRun, TourStep},
};

const LOOK_AGAIN: Duration = Duration::from_millis(200);
pub const PACK: &str = "exports-10";

pub struct Lab {
    pub peers: Peers,
    pub databases: Databases,
    pub run: Arc<Mutex<TourRun>>,
    marks: Marks,
    subjects: Mutex<Vec<String>>,
}

/// An order with a payment that is open at the provider.
pub struct Checkout {
    pub user: String,
    pub order_no: String,
    pub payment_no: String,
}

impl Lab {
    pub async fn open(peers: Peers, databases: Databases) -> sqlx::Result<Self> {
        let (marks, run) = (databases.marks().await?, Arc::new(TourRun::new().into()));
        Ok(Self { peers, databases, run, marks, subjects: Mutex::default() })
    }

    /// Copies the services' records into the run while `experiment` goes on, and once after it.
    pub async fn watch(&self, experiment: impl Future<Output = Result<()>>) -> Result<()> {
        let copy = || async {
            let subjects = self.subjects.lock().clone();
            let records = self.databases.records(&self.marks, &subjects).await?;
            self.run.lock().records = records;
            anyhow::Ok(None)
        };
        let outcome = tokio::select! {
            outcome = experiment => outcome,
            failure = until(copy) => failure,
        };
        copy().await.and(outcome)
    }

    pub fn step(&self, name: Step) {
        self.run.lock().steps.push(TourStep { at: Utc::now(), name });
    }

    pub fn found(&self, name: Finding, value: impl ToString) {
        self.run.lock().findings.push(TourFinding { name, value: value.to_string() });
    }

    /// From now on, the records that name `subject` are shown.
    pub fn follow(&self, subject: String) -> String {
        self.subjects.lock().push(subject.clone());
        subject
    }

    /// The body of a registration, with a made-up phone and the code that was sent to it.
    pub async fn registration(&self) -> Result<Value> {
        let digits = format!("86137{:08}", rand::random_range(0..100_000_000));
        let (phone, inbox) = (format!("+{digits}"), format!("/sandbox/sms?phone=%2B{digits}"));
        let ask = json!({"phone": phone, "purpose": "register"});
        Call::post(Service::User, "/api/v1/auth/sms-codes", ask).send(&self.peers).await?;
        let code = until(|| async {
            let messages = Call::get(Service::Sandbox, &inbox).send(&self.peers).await?;
            Ok(text(&messages["items"][0], "code").ok())
        });
        Ok(json!({"phone": phone, "code": code.await?, "password": Uuid::new_v4()}))
    }

    pub async fn sign_up(&self) -> Result<String> {
        text(&register(self.registration().await?).send(&self.peers).await?, "user_id")
    }

    pub async fn order_token(&self, user: &str) -> Result<String> {
        let ask = Call::post(Service::Order, "/api/v1/order-tokens", json!({}));
        text(&ask.by(user).send(&self.peers).await?, "token")
    }

    pub async fn check_out(&self) -> Result<Checkout> {
        self.step(Step::SignUp);
        let user = self.follow(self.sign_up().await?);
        self.step(Step::Order);
        let placed = order(&user, &self.order_token(&user).await?, PACK).send(&self.peers).await?;
        let order_no = self.follow(text(&placed, "order_no")?);
        let path = format!("/api/v1/orders/{order_no}/payments");
        let open = Call::post(Service::Order, &path, json!({"method": "wechat"})).by(&user);
        let payment_no = text(&open.send(&self.peers).await?, "payment_no")?;
        Ok(Checkout { user, order_no, payment_no })
    }
}

pub fn register(form: Value) -> Call {
    Call::post(Service::User, "/api/v1/auth/register", form)
}

pub fn order(user: &str, token: &str, sku: &str) -> Call {
    Call::post(Service::Order, "/api/v1/orders", json!({"sku": sku})).by(user).keyed(token)
}

/// The run's own time limit ends this.
pub async fn until<T, Look>(look: impl Fn() -> Look) -> Result<T>
where
    Look: Future<Output = Result<Option<T>>>,
{
    loop {
        if let Some(found) = look().await? {
            return Ok(found);
        }
        tokio::time::sleep(LOOK_AGAIN).await;
    }
}

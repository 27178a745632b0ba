use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::json;

use super::{Answer, Client, Stack, eventually};

/// A phone, in E.164, that no other test uses.
pub fn fresh_phone() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(52_840_000);
    format!("+86137{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// A registered account. It is also a [`Client`] of the API, signed in.
pub struct User {
    pub id: String,
    pub phone: String,
    pub password: String,
    pub(super) api: Client,
    site: Client,
}

impl Stack {
    pub async fn sms_code(&self, phone: &str) -> String {
        self.site().sms_code(phone, "register").await
    }

    pub async fn register(&self) -> User {
        self.site().register().await
    }
}

/// For a client of the site's root.
impl Client {
    /// Asks for a code, and reads it from the sandbox as its owner would from the phone.
    pub async fn sms_code(&self, phone: &str, purpose: &str) -> String {
        let inbox = format!("/sandbox/sms?phone={}", phone.replace('+', "%2B"));
        let messages =
            async || self.get(&inbox).await.expect(200).json["items"].as_array().cloned().unwrap();
        let before = messages().await.len();
        let ask = json!({"phone": phone, "purpose": purpose});
        self.under("/api/v1").post("/auth/sms-codes").json(ask).await.expect(202);
        eventually("the SMS", async || {
            let now = messages().await;
            now[..now.len() - before]
                .iter()
                .find_map(|message| Some(message["code"].as_str()?.to_owned()))
        })
        .await
    }

    /// Registers a new account. Its free exports may still be on their way.
    pub async fn register(&self) -> User {
        let phone = fresh_phone();
        let password = format!("quiet harbour {}", super::fresh_key());
        let form = json!({"phone": phone, "code": self.sms_code(&phone, "register").await, "password": password});
        let answer = self.under("/api/v1").post("/auth/register").json(form).await.expect(201);
        User::from_grant(self, &answer, phone, password)
    }
}

impl User {
    pub fn from_grant(site: &Client, grant: &Answer, phone: String, password: String) -> Self {
        let api = site.under("/api/v1").with_token(&grant.text("access_token"));
        Self { id: grant.text("user_id"), phone, password, api, site: site.clone() }
    }

    pub async fn order_token(&self) -> String {
        self.post("/order-tokens").await.expect(201).text("token")
    }

    /// Places an order, and returns its number.
    pub async fn order(&self, sku: &str) -> String {
        let order = self.post("/orders").key(self.order_token().await).json(json!({"sku": sku}));
        order.await.expect(201).text("order_no")
    }

    /// Opens a WeChat Pay attempt, and returns its number.
    pub async fn open_payment(&self, order_no: &str) -> String {
        let attempt =
            self.post(&format!("/orders/{order_no}/payments")).json(json!({"method": "wechat"}));
        attempt.await.expect(201).text("payment_no")
    }

    /// Pays in the sandbox, and returns the Transaction ID.
    pub async fn pay(&self, payment_no: &str) -> String {
        let scan = self.site.post(&format!("/sandbox/payments/{payment_no}/pay")).json(json!({}));
        scan.await.expect(200).text("transaction_id")
    }

    pub async fn wait_until_paid(&self, order_no: &str) {
        let path = format!("/orders/{order_no}");
        let paid = async || (self.get(&path).await.json["status"] == "paid").then_some(());
        eventually("the order to be paid", paid).await;
    }

    /// Orders, pays and waits until the order is paid; the grant may follow later. Returns its number.
    pub async fn buy(&self, sku: &str) -> String {
        let order_no = self.order(sku).await;
        self.pay(&self.open_payment(&order_no).await).await;
        self.wait_until_paid(&order_no).await;
        order_no
    }

    pub async fn wait_for_exports(&self, left: u64) {
        let reached =
            async || (self.get("/entitlements").await.json["exports_left"] == left).then_some(());
        eventually(&format!("{left} exports to be left"), reached).await;
    }
}

impl Deref for User {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.api
    }
}

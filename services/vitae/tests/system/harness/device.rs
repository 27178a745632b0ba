//! One sign-in, with its cookie, as a browser keeps it.

use std::ops::Deref;

use serde_json::json;

use super::{Answer, Client, User};

/// It is also a [`Client`] of the API, with its newest access token.
#[derive(Clone)]
pub struct Device {
    api: Client,
    /// `name=value`
    pub cookie: String,
}

impl Device {
    pub fn from_grant(api: &Client, grant: &Answer) -> Self {
        let cookie = grant.header("set-cookie").unwrap().split(';').next().unwrap().to_owned();
        Self { api: api.with_token(&grant.text("access_token")), cookie }
    }

    pub async fn ask_to_refresh(&self) -> Answer {
        self.post("/auth/refresh").header("cookie", format!("other=1; {}", self.cookie)).await
    }

    pub async fn refreshed(&self) -> Self {
        Self::from_grant(self, &self.ask_to_refresh().await.expect(200))
    }

    pub async fn assert_signed_out(&self) {
        self.get("/wallet").await.problem(401, "unauthenticated");
        self.ask_to_refresh().await.problem(401, "unauthenticated");
    }
}

impl Deref for Device {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.api
    }
}

impl Client {
    pub async fn login(&self, phone: &str, password: &str) -> Answer {
        self.post("/auth/login").json(json!({"phone": phone, "password": password})).await
    }
}

impl User {
    pub async fn sign_in(&self) -> Device {
        Device::from_grant(self, &self.login(&self.phone, &self.password).await.expect(200))
    }

    /// A client that uses a new API key, and that key's id.
    pub async fn api_key(&self) -> (Client, String) {
        let key = self
            .post("/me/api-keys")
            .json(json!({"name": "Script", "password": self.password}))
            .await
            .expect(201);
        (self.with_token(&key.text("key")), key.text("id"))
    }
}

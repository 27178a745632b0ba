//! One person's visit.

use std::time::Duration;

use anyhow::{Result, bail};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Request, Told, Workload, client::Answer};

const SMS_ROUNDS: usize = 20;
const SMS_LOOKS: usize = 20;
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub struct Customer<'a> {
    pub workload: &'a Workload,
    pub rng: StdRng,
    pub told: Told,
    /// What they believe their wallet holds.
    pub credit_fen: i64,
    token: String,
}

struct Draft {
    id: String,
    document: Value,
    etag: String,
}

impl<'a> Customer<'a> {
    pub fn new(workload: &'a Workload, seed: u32, number: u32) -> Self {
        let mut rng = StdRng::seed_from_u64(u64::from(seed) << 32 | u64::from(number));
        let (phone, password) =
            (format!("+86137{:08}", 10_000_000 + number), format!("{:032x}", rng.random::<u128>()));
        Self {
            workload,
            rng,
            told: Told { phone, password, ..Told::default() },
            credit_fen: 0,
            token: String::new(),
        }
    }

    pub async fn visit(mut self) -> Told {
        self.told.trouble = self.do_things().await.err().map(|error| format!("{error:#}"));
        self.told
    }

    pub async fn send(&self, request: Request, allowed: &[u16]) -> Result<Answer> {
        self.workload.client.send(request.signed(&self.token), allowed).await
    }

    pub fn count(&self, what: &'static str) {
        self.workload.client.count(what);
    }

    async fn do_things(&mut self) -> Result<()> {
        self.register().await?;
        let mut draft = self.begin_resume().await?;
        for step in 0..self.rng.random_range(2..60) {
            if self.workload.stopping.is_cancelled() {
                break;
            }
            if self.rng.random_bool(0.9) {
                self.shop().await?;
                continue;
            }
            self.save(&mut draft, format!("Draft {step}")).await?;
            if self.rng.random_bool(0.3) {
                self.export(&draft).await?;
            }
        }
        Ok(())
    }

    async fn register(&mut self) -> Result<()> {
        let (client, Told { phone, password, .. }) = (&self.workload.client, &self.told);
        for _ in 0..SMS_ROUNDS {
            let Some(code) = self.sms_code().await? else { continue };
            let form = json!({"phone": phone, "password": password, "code": code});
            let mut answer =
                client.send(Request::post("/auth/register", form), &[201, 400, 409]).await?;
            if answer.status != 201 {
                // An earlier try may have done it.
                let form = json!({"phone": phone, "password": password});
                answer = client.send(Request::post("/auth/login", form), &[200, 401]).await?;
            }
            if answer.status != 401 {
                (self.token, self.told.user_id) =
                    (answer.text("access_token")?, Some(answer.text("user_id")?.parse()?));
                self.count("accounts");
                return Ok(());
            }
        }
        bail!("could not register with {SMS_ROUNDS} codes")
    }

    /// Nothing if none comes soon.
    async fn sms_code(&self) -> Result<Option<String>> {
        let (client, phone) = (&self.workload.client, &self.told.phone);
        client
            .send(
                Request::post("/auth/sms-codes", json!({"phone": phone, "purpose": "register"})),
                &[202],
            )
            .await?;
        for _ in 0..SMS_LOOKS {
            sleep(LOOK_EVERY).await;
            let inbox = client
                .send(Request::get(format!("/sandbox/sms?phone=%2B{}", &phone[1..])), &[200])
                .await?;
            if let Some(code) = inbox.json["items"][0]["code"].as_str() {
                return Ok(Some(code.to_owned()));
            }
        }
        Ok(None)
    }

    async fn begin_resume(&mut self) -> Result<Draft> {
        let title = "First draft".to_owned();
        let id = self
            .send(Request::post("/resumes", json!({"title": title})).with_new_key(), &[201])
            .await?
            .text("id")?;
        self.told.resume = Some((id.clone(), title));
        let Answer { json, etag, .. } =
            self.send(Request::get(format!("/resumes/{id}")), &[200]).await?;
        Ok(Draft { id, document: json["document"].clone(), etag })
    }

    async fn save(&mut self, draft: &mut Draft, title: String) -> Result<()> {
        draft.document["title"] = title.clone().into();
        // The title is not printed, and an export is charged by what is.
        draft.document["basics"]["name"] = title.clone().into();
        let save =
            Request::put(format!("/resumes/{}", draft.id), json!({"document": draft.document}));
        draft.etag = self.send(save.header("if-match", &draft.etag), &[200]).await?.etag;
        self.told.resume = Some((draft.id.clone(), title));
        self.count("saves");
        Ok(())
    }

    async fn export(&mut self, draft: &Draft) -> Result<()> {
        // Both are charged alike, and laying a PDF out would take most of a debug build's time.
        let format = if self.rng.random_bool(0.1) { "pdf" } else { "docx" };
        let export =
            Request::post(format!("/resumes/{}/exports", draft.id), json!({"format": format}));
        if self.send(export.with_new_key(), &[200, 402]).await?.status == 200 {
            self.told.exports += 1;
            self.count("exports");
        }
        Ok(())
    }
}

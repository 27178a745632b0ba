//! A member with a resume.

use std::{fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};

use super::buyer::{Buyer, YEAR};
use crate::client::{Account, Client, fresh_key, read, send, text};

pub struct Writer {
    pub client: Client,
    /// Of the resume, under `/api/v1`.
    pub path: String,
    file: Value,
}

/// No cache has seen it.
fn new_headline() -> Value {
    json!(format!("Engineer {}", rand::random::<u32>()))
}

/// Dates and addresses have no space, and stay as they are.
fn mark_phrases(value: &mut Value, mark: u16) {
    match value {
        Value::String(text) if text.contains(' ') => *text += &format!(" {mark}"),
        Value::Array(items) => items.iter_mut().for_each(|item| mark_phrases(item, mark)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mark_phrases(field, mark)),
        _ => {}
    }
}

impl Writer {
    pub async fn new(account: Account, json_resume: &Path) -> Result<Self> {
        let file = fs::read(json_resume)
            .with_context(|| format!("cannot read {}", json_resume.display()))?;
        let buyer = Buyer::new(account).await?;
        buyer.buy(YEAR, Duration::from_millis(20)).await?;
        let mut writer = Self {
            client: buyer.client,
            path: String::new(),
            file: serde_json::from_slice(&file)?,
        };
        writer.import().await?;
        Ok(writer)
    }

    /// Imports the file as a new resume, whose lines no renderer has laid out before.
    pub async fn import(&mut self) -> Result<()> {
        let mut file = self.file.clone();
        mark_phrases(&mut file, rand::random());
        let made = read(self.client.post("resumes/import").json(&file)).await?;
        self.path = format!("resumes/{}", text(&made, "id")?);
        Ok(())
    }

    /// Changes one field and saves. Gives the document.
    pub async fn edit(&self) -> Result<Value> {
        let opened = send(self.client.get(&self.path)).await?;
        let version = opened.headers().get("etag").context("no ETag")?.clone();
        let mut document = opened.json::<Value>().await?["document"].take();
        document["basics"]["headline"] = new_headline();
        let save = self.client.request(Method::PUT, &self.path).header("If-Match", version);
        read(save.json(&json!({"document": document}))).await?;
        Ok(document)
    }

    pub async fn export(&self) -> Result<()> {
        let export = self.client.post(&format!("{}/exports", self.path));
        let export = export.header("Idempotency-Key", fresh_key()).json(&json!({"format": "pdf"}));
        ensure!(send(export).await?.bytes().await?.starts_with(b"%PDF-"), "the export is no PDF");
        Ok(())
    }

    /// The request, as a browser sends it but for compression.
    pub fn preview(&self, document: &Value, known_pages: &[String]) -> reqwest::RequestBuilder {
        self.client
            .post("resumes/preview")
            .json(&json!({"document": document, "known_pages": known_pages}))
    }
}

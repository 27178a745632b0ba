use std::net::{Ipv4Addr, SocketAddr};

use servers::{Directory, Probe, Recipe, Server, free_port, programs};

use crate::Scratch;

const REGION: &str = "us-east-1";

/// `moto_server`, a stand-in for AWS. It ends when this is dropped, and its keys with it.
pub struct Moto {
    url: String,
    _running: (Server, Directory, Scratch),
}

pub async fn moto() -> Moto {
    start().await.expect("moto_server starts")
}

async fn start() -> anyhow::Result<Moto> {
    let program = programs::find(&["moto_server"], "`./dev test` installs it.")?;
    let scratch = Scratch::new();
    let directory = scratch.directory().await;
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()?));
    let recipe = Recipe::new(&directory, "moto", program)?
        .args(["-H", "127.0.0.1", "-p", &address.port().to_string()])
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .ready_when(Probe::http(address, "/moto-api/"));
    let server = Server::start(&directory, recipe).await?;
    Ok(Moto { url: format!("http://{address}"), _running: (server, directory, scratch) })
}

impl Moto {
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The variables that point an AWS client here, and nowhere else.
    pub fn environment(&self) -> [(&str, &str); 5] {
        [
            ("AWS_ENDPOINT_URL", self.url()),
            ("AWS_REGION", REGION),
            ("AWS_ACCESS_KEY_ID", "testing"),
            ("AWS_SECRET_ACCESS_KEY", "testing"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]
    }

    /// Creates a symmetric KMS key in us-east-1, and returns its id.
    pub async fn create_kms_key(&self) -> String {
        // moto reads the service and the region from the credential, and checks no signature.
        let credential =
            format!("AWS4-HMAC-SHA256 Credential=testing/20260101/{REGION}/kms/aws4_request");
        let client = reqwest::Client::builder().no_proxy().build().expect("an HTTP client");
        let request = client
            .post(self.url())
            .header("authorization", credential)
            .header("content-type", "application/x-amz-json-1.1")
            .header("x-amz-target", "TrentService.CreateKey")
            .body("{}");
        let answer = request.send().await.expect("moto answers");
        let key: serde_json::Value = answer.json().await.expect("moto answers in JSON");
        key["KeyMetadata"]["KeyId"].as_str().expect("moto names the key").to_owned()
    }
}

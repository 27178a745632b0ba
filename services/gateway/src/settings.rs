use std::{net::IpAddr, num::NonZeroU32, path::PathBuf, time::Duration};

use ipnet::IpNet;

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// Addresses or CIDR ranges of proxies whose X-Forwarded-For is believed.
    #[arg(long, env = "VITAE_TRUSTED_PROXIES", value_delimiter = ',', value_parser = parse_range)]
    pub trusted_proxies: Vec<IpNet>,

    /// The largest JSON body.
    #[arg(long, env = "VITAE_MAX_BODY_BYTES", default_value_t = 1 << 20)]
    pub max_body_bytes: usize,

    /// The largest file that a signed-in user can upload.
    #[arg(long, env = "VITAE_MAX_UPLOAD_BYTES", default_value_t = 10 << 20)]
    pub max_upload_bytes: usize,

    /// Requests a second for each user, or each address when not signed in. Ten seconds' worth may come at once.
    #[arg(long, env = "VITAE_REQUESTS_PER_SECOND", default_value = "30")]
    pub requests_per_second: NonZeroU32,

    /// Sign-ups, sign-ins and SMS codes a minute for each address.
    #[arg(long, env = "VITAE_SIGN_INS_PER_MINUTE", default_value = "30")]
    pub sign_ins_per_minute: NonZeroU32,

    /// Requests that each gateway lets wait for one service. It answers any more with 503.
    #[arg(long, env = "VITAE_MAX_IN_FLIGHT", default_value_t = 1024, value_parser = clap::value_parser!(u16).range(1..))]
    pub max_in_flight: u16,

    /// How long the gateway waits for a request's body, and then for its answer.
    #[arg(long, env = "VITAE_REQUEST_TIMEOUT", default_value = "60s", value_parser = humantime::parse_duration)]
    pub request_timeout: Duration,

    /// Serve the web app from this folder, not from inside the binary.
    #[arg(long, env = "VITAE_WEB_DIR")]
    pub web_dir: Option<PathBuf>,
}

fn parse_range(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an address or a CIDR range")
}

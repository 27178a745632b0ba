//! Where Redis is: one server, a master that sentinels watch, or a cluster.

use std::io;

use futures_util::future::select_ok;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use redis::{
    AsyncConnectionConfig, Client, RedisResult, TlsCertificates,
    aio::{MultiplexedConnection, PubSub},
    cluster::ClusterClient,
    cluster_async::ClusterConnection,
};
use url::Url;

#[derive(Clone)]
pub enum Topology {
    Single,
    /// The URLs are sentinels', but their login is the master's.
    Sentinel {
        master: String,
        password: Option<String>,
    },
    Cluster,
}

pub struct Servers {
    /// Any one that answers will do.
    pub urls: Vec<Url>,
    pub topology: Topology,
    /// In PEM: where a `rediss://` server's certificate must come from, if not from one that the
    /// system trusts.
    pub authority: Option<Vec<u8>>,
}

#[derive(Clone)]
pub(crate) enum Connection {
    One(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl Servers {
    pub fn single(url: Url) -> Self {
        Self { urls: vec![url], topology: Topology::Single, authority: None }
    }

    pub(crate) fn validate(&self) -> RedisResult<()> {
        self.urls.first().ok_or_else(|| io::Error::other("Redis has no address"))?;
        self.urls.iter().try_for_each(|url| self.client(url).map(drop))
    }

    pub(crate) async fn connect(&self) -> RedisResult<Connection> {
        if !matches!(self.topology, Topology::Cluster) {
            return Ok(Connection::One(
                self.first(async |url| open(&self.data_server(url).await?).await).await?,
            ));
        }
        let mut builder = ClusterClient::builder(self.urls.iter().map(Url::as_str));
        if let Some(certificates) = self.certificates() {
            builder = builder.certs(certificates);
        }
        // Enough to follow a slot that has moved.
        Ok(Connection::Cluster(builder.retries(2).build()?.get_async_connection().await?))
    }

    /// In a cluster, every node hears what is published at any.
    pub(crate) async fn listen(&self) -> RedisResult<PubSub> {
        self.first(async |url| self.data_server(url).await?.get_async_pubsub().await).await
    }

    /// Asks at every address at once, so that a frozen one holds nothing up.
    async fn first<'a, T, Ask>(&'a self, ask: impl Fn(&'a Url) -> Ask) -> RedisResult<T>
    where
        Ask: Future<Output = RedisResult<T>>,
    {
        let asked: Vec<_> = self.urls.iter().map(|url| Box::pin(ask(url))).collect();
        Ok(select_ok(asked).await?.0)
    }

    async fn data_server(&self, url: &Url) -> RedisResult<Client> {
        let Topology::Sentinel { master, password } = &self.topology else {
            return self.client(url);
        };
        let unusable = |()| io::Error::other("that URL cannot name a sentinel");
        let (mut sentinel, mut found) = (url.clone(), url.clone());
        sentinel.set_path("");
        let password =
            password.as_ref().map(|it| utf8_percent_encode(it, NON_ALPHANUMERIC).to_string());
        sentinel
            .set_username("")
            .and(sentinel.set_password(password.as_deref()))
            .map_err(unusable)?;
        let address: Option<(String, u16)> =
            (redis::cmd("SENTINEL").arg("get-master-addr-by-name").arg(master))
                .query_async(&mut open(&self.client(&sentinel)?).await?)
                .await?;
        let (host, port) = address.ok_or_else(|| {
            io::Error::other(format!("the sentinel watches no master named {master}"))
        })?;
        let host = if host.contains(':') { format!("[{host}]") } else { host };
        found
            .set_host(Some(&host))
            .map_err(drop)
            .and(found.set_port(Some(port)))
            .map_err(unusable)?;

        // A sentinel that is behind names a server that has since become a replica.
        let client = self.client(&found)?;
        let about: redis::InfoDict =
            redis::cmd("INFO").arg("replication").query_async(&mut open(&client).await?).await?;
        let is_master = about.get::<String>("role").is_some_and(|role| role == "master");
        Ok(is_master
            .then_some(client)
            .ok_or_else(|| io::Error::other("the sentinel named a replica"))?)
    }

    fn client(&self, url: &Url) -> RedisResult<Client> {
        match self.certificates() {
            Some(certificates) => Client::build_with_tls(url.as_str(), certificates),
            None => Client::open(url.as_str()),
        }
    }

    fn certificates(&self) -> Option<TlsCertificates> {
        self.authority.clone().map(|pem| TlsCertificates { client_tls: None, root_cert: Some(pem) })
    }
}

/// The caller sets the time limit.
async fn open(client: &Client) -> RedisResult<MultiplexedConnection> {
    let config =
        AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
    client.get_multiplexed_async_connection_with_config(&config).await
}

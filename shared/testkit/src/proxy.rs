use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use url::Url;

/// A TCP link to a loopback server, which a test can cut and restore.
pub struct Proxy {
    address: SocketAddr,
    url: Url,
    /// Each open connection holds a receiver.
    is_cut: watch::Sender<bool>,
    acceptor: JoinHandle<()>,
}

impl Proxy {
    /// A link to the server that `url` names, in any scheme.
    pub async fn to(url: impl AsRef<str>) -> Self {
        let mut url: Url = url.as_ref().parse().expect("a URL");
        let target = (Ipv4Addr::LOCALHOST, url.port().expect("the URL names a port")).into();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("a free port");
        let address = listener.local_addr().expect("a bound port");
        url.set_port(Some(address.port())).expect("the URL takes a port");
        let is_cut = watch::Sender::new(false);
        let state = is_cut.clone();
        let acceptor = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, target, state.subscribe()));
            }
        });
        Self { address, url, is_cut, acceptor }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The URL that was given, through this link.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// Closes every open connection, and each new one until [`restore`](Self::restore).
    pub async fn cut(&self) {
        self.is_cut.send_replace(true);
        self.is_cut.closed().await;
    }

    pub fn restore(&self) {
        self.is_cut.send_replace(false);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.acceptor.abort();
        self.is_cut.send_replace(true);
    }
}

async fn relay(mut client: TcpStream, target: SocketAddr, mut is_cut: watch::Receiver<bool>) {
    let copy = async move {
        let mut server = TcpStream::connect(target).await?;
        client.set_nodelay(true).and(server.set_nodelay(true))?;
        tokio::io::copy_bidirectional(&mut client, &mut server).await
    };
    tokio::select! {
        biased;
        _ = is_cut.wait_for(|&cut| cut) => {}
        _ = copy => {}
    }
}

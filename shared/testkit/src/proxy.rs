use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use url::Url;

const BUFFER_BYTES: usize = 16 * 1024;

/// What a link does to the server's replies. Requests get through, unless it is cut.
#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Whole,
    Cut,
    Slow(Duration),
    LosesOneIn(u32),
}

/// A TCP link to a loopback server, which a test can spoil and restore.
pub struct Proxy {
    address: SocketAddr,
    url: Url,
    /// Each open connection holds a receiver.
    condition: watch::Sender<Condition>,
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
        let condition = watch::Sender::new(Condition::Whole);
        let (state, replies) = (condition.clone(), Arc::new(AtomicU32::new(0)));
        let acceptor = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, target, state.subscribe(), replies.clone()));
            }
        });
        Self { address, url, condition, acceptor }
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
        self.condition.send_replace(Condition::Cut);
        self.condition.closed().await;
    }

    pub fn delay_replies(&self, by: Duration) {
        self.condition.send_replace(Condition::Slow(by));
    }

    /// The server does the work, and the connection breaks in place of its reply.
    pub fn lose_replies(&self, one_in: u32) {
        self.condition.send_replace(Condition::LosesOneIn(one_in));
    }

    pub fn restore(&self) {
        self.condition.send_replace(Condition::Whole);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.acceptor.abort();
        self.condition.send_replace(Condition::Cut);
    }
}

async fn relay(
    mut client: TcpStream,
    target: SocketAddr,
    mut condition: watch::Receiver<Condition>,
    replies: Arc<AtomicU32>,
) {
    let current = condition.clone();
    let copy = async move {
        let mut server = TcpStream::connect(target).await?;
        client.set_nodelay(true).and(server.set_nodelay(true))?;
        let ((mut from_client, to_client), (from_server, mut to_server)) =
            (client.split(), server.split());
        let requests = async {
            tokio::io::copy(&mut from_client, &mut to_server).await?;
            to_server.shutdown().await?;
            std::future::pending().await
        };
        tokio::select! {
            ended = requests => ended,
            ended = pass_replies(from_server, to_client, current, &replies) => ended,
        }
    };
    tokio::select! {
        biased;
        _ = condition.wait_for(|&it| it == Condition::Cut) => {}
        _ = copy => {}
    }
}

async fn pass_replies(
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    condition: watch::Receiver<Condition>,
    replies: &AtomicU32,
) -> std::io::Result<()> {
    let mut buffer = vec![0; BUFFER_BYTES];
    while let length @ 1.. = from.read(&mut buffer).await? {
        let now = *condition.borrow();
        match now {
            Condition::Slow(delay) => tokio::time::sleep(delay).await,
            Condition::LosesOneIn(count) if replies.fetch_add(1, Relaxed).is_multiple_of(count) => {
                break;
            }
            _ => {}
        }
        to.write_all(&buffer[..length]).await?;
    }
    Ok(())
}

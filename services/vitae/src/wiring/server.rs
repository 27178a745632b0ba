//! An HTTP listener, with or without TLS, that can be drained.

use std::{net::SocketAddr, time::Duration};

use axum::{Router, extract::ConnectInfo, http::Request, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::tls::Tls;

const DRAIN: Duration = Duration::from_secs(8);
const HANDSHAKE: Duration = Duration::from_secs(10);
/// Also ends an idle connection, so it is longer than proxies and clients keep theirs.
const WAIT_FOR_HEADERS: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Server {
    router: Router,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Server {
    pub fn start(mut listener: TcpListener, router: Router, tls: Option<Tls>) -> Self {
        let server = Self { router, tasks: TaskTracker::new(), stopping: CancellationToken::new() };
        let accepting = server.clone();
        server.tasks.spawn(server.stopping.clone().run_until_cancelled_owned(async move {
            loop {
                let (stream, peer) = Listener::accept(&mut listener).await;
                accepting.tasks.spawn(accepting.clone().greet(stream, peer, tls.clone()));
            }
        }));
        server
    }

    async fn greet(self, stream: TcpStream, peer: SocketAddr, tls: Option<Tls>) {
        drop(stream.set_nodelay(true));
        let Some(tls) = tls else { return self.serve(stream, peer).await };
        let handshake =
            self.stopping.run_until_cancelled(timeout(HANDSHAKE, tls.acceptor().accept(stream)));
        if let Some(Ok(Ok(stream))) = handshake.await {
            self.serve(stream, peer).await;
        }
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin, peer: SocketAddr) {
        let service = self.router.map_request(move |mut request: Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            request
        });
        let mut connection = std::pin::pin!(
            (http1::Builder::new().timer(TokioTimer::new()).header_read_timeout(WAIT_FOR_HEADERS))
                .serve_connection(TokioIo::new(stream), TowerToHyperService::new(service))
        );
        if self.stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            drop(connection.await);
        }
    }

    /// Takes no new request, and waits a while for those under way.
    pub async fn drain(self) {
        self.stopping.cancel();
        self.tasks.close();
        if timeout(DRAIN, self.tasks.wait()).await.is_err() {
            tracing::warn!("stopping with requests unfinished");
        }
    }
}

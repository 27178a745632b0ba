//! An HTTP listener, with or without TLS, that can be drained.

use std::{convert::Infallible, net::SocketAddr, time::Duration};

use axum::{
    Router,
    extract::ConnectInfo,
    http::{HeaderValue, Request, StatusCode, header::CONNECTION},
    response::IntoResponse,
    serve::Listener,
};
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
use web::Problem;

use super::tls::Tls;

const DRAIN: Duration = Duration::from_secs(8);
/// A connection that has just been accepted has this long to begin its request.
const FIRST_BYTE: Duration = Duration::from_millis(500);
const HANDSHAKE: Duration = Duration::from_secs(10);
/// Also ends an idle connection, so it is longer than proxies and clients keep theirs.
const WAIT_FOR_HEADERS: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Server {
    router: Router,
    tasks: TaskTracker,
    /// The three steps of stopping: callers are sent elsewhere, the port is closed, and then each
    /// connection as soon as it is idle.
    leaving: CancellationToken,
    closing: CancellationToken,
    stopping: CancellationToken,
}

impl Server {
    pub fn start(mut listener: TcpListener, router: Router, tls: Option<Tls>) -> Self {
        let [leaving, closing, stopping] = std::array::from_fn(|_| CancellationToken::new());
        let server = Self { router, tasks: TaskTracker::new(), leaving, closing, stopping };
        let this = server.clone();
        server.tasks.spawn(async move {
            let greet = |(stream, peer)| {
                drop(this.tasks.spawn(this.clone().greet(stream, peer, tls.clone())))
            };
            while let Some(accepted) =
                this.closing.run_until_cancelled(Listener::accept(&mut listener)).await
            {
                greet(accepted);
            }
            // Closing the port would reset those that the kernel has already let in.
            let Ok(listener) = listener.into_std() else { return };
            while let Ok((stream, peer)) = listener.accept() {
                if let Ok(stream) =
                    stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream))
                {
                    greet((stream, peer));
                }
            }
        });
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
        let service = tower::service_fn(|mut request: Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            let (router, leaving) = (self.router.clone(), self.leaving.clone());
            async move {
                let mut response = if leaving.is_cancelled() && request.uri().path() == "/readyz" {
                    Problem::new(StatusCode::SERVICE_UNAVAILABLE, "not-ready", "It is stopping.")
                        .into_response()
                } else {
                    router.oneshot(request).await.into_response()
                };
                if leaving.is_cancelled() {
                    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
                }
                Ok::<_, Infallible>(response)
            }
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

    pub fn give_notice(&self) {
        self.leaving.cancel();
    }

    /// Serves on for the time of `notice`. Then it takes no new request, and waits a while for those under way.
    pub async fn drain(self, notice: Duration) {
        self.give_notice();
        tokio::time::sleep(notice).await;
        self.closing.cancel();
        tokio::time::sleep(notice.min(FIRST_BYTE)).await;
        self.stopping.cancel();
        self.tasks.close();
        if timeout(DRAIN, self.tasks.wait()).await.is_err() {
            tracing::warn!("stopping with requests unfinished");
        }
    }
}

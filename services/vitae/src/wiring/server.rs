use std::{net::SocketAddr, time::Duration};

use axum::{Router, serve::ListenerExt};
use tokio::{net::TcpListener, task::JoinHandle};
use tokio_util::sync::CancellationToken;

const DRAIN: Duration = Duration::from_secs(8);

pub struct Server {
    serving: JoinHandle<std::io::Result<()>>,
    stopping: CancellationToken,
}

impl Server {
    pub fn start(listener: TcpListener, router: Router) -> Self {
        let stopping = CancellationToken::new();
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serve =
            axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>());
        Self {
            serving: tokio::spawn(
                serve.with_graceful_shutdown(stopping.clone().cancelled_owned()).into_future(),
            ),
            stopping,
        }
    }

    /// Takes no new request, and waits a while for those under way.
    pub async fn drain(self) {
        self.stopping.cancel();
        if tokio::time::timeout(DRAIN, self.serving).await.is_err() {
            tracing::warn!("stopping with requests unfinished");
        }
    }
}

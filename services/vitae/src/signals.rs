use std::io::IsTerminal;

use anyhow::Result;
use futures_util::future::OptionFuture;
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Listens from now on, so that a signal during the start also stops what has been started.
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    // A closed terminal would leave the children running. `nohup` takes the output off the
    // terminal, and then means the signal to stay ignored.
    let on_terminal = std::io::stdout().is_terminal();
    let mut hang_up = on_terminal.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            Some(_) = OptionFuture::from(hang_up.as_mut().map(Signal::recv)) => {}
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

//! Runs asynchronous work, and turns Ctrl-C into a request to stop.

use std::io;
use std::time::Duration;

use engine::CancellationToken;

use crate::terminal::print_to_stderr;

const QUICK_STOP: Duration = Duration::from_secs(1);

/// Runs `work` on this thread. The first stop signal cancels its token; the second ends the process.
pub fn block_on<T>(work: impl AsyncFnOnce(&CancellationToken) -> T) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let stop = CancellationToken::new();
    let result = runtime.block_on(async {
        let mut signals = StopSignals::listen()?;
        let insisted = async {
            signals.next().await;
            stop.cancel();
            if tokio::time::timeout(QUICK_STOP, signals.next()).await.is_err() {
                print_to_stderr("Still hanging up and clearing up. Ctrl-C again quits at once.\n");
                signals.next().await;
            }
        };
        tokio::select! {
            biased;
            () = insisted => io::Result::Ok(None),
            done = work(&stop) => Ok(Some(done)),
        }
    });
    // A name lookup that hangs must not hold up the reports. Dropping the work has killed any command that it ran.
    runtime.shutdown_background();
    Ok(result?.unwrap_or_else(|| std::process::exit(crate::exit::Exit::Inconclusive as i32)))
}

#[cfg(unix)]
struct StopSignals(Vec<tokio::signal::unix::Signal>);

#[cfg(unix)]
impl StopSignals {
    fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        // Under nohup there is no terminal, and a hang-up must stay ignored.
        let closed_terminal = io::IsTerminal::is_terminal(&io::stderr()).then(SignalKind::hangup);
        let kinds = [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(closed_terminal);
        kinds.map(signal).collect::<io::Result<_>>().map(Self)
    }

    async fn next(&mut self) {
        std::future::poll_fn(|context| match self.0.iter_mut().any(|signal| signal.poll_recv(context).is_ready()) {
            true => std::task::Poll::Ready(()),
            false => std::task::Poll::Pending,
        })
        .await;
    }
}

#[cfg(windows)]
struct StopSignals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl StopSignals {
    fn listen() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}

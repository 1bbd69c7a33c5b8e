//! Runs asynchronous work, and turns Ctrl-C into a request to stop.

use std::io;

use engine::CancellationToken;

/// Runs `work` on this thread. The first stop signal cancels its token; the second ends the process.
pub fn block_on<T>(work: impl AsyncFnOnce(&CancellationToken) -> T) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let stop = CancellationToken::new();
    let result = runtime.block_on(async {
        let (mut signals, on_signal) = (StopSignals::listen()?, stop.clone());
        tokio::spawn(async move {
            signals.next().await;
            on_signal.cancel();
            signals.next().await;
            std::process::exit(crate::exit::Exit::Inconclusive as i32);
        });
        Ok(work(&stop).await)
    });
    // A name lookup that hangs must not hold up the reports.
    runtime.shutdown_background();
    result
}

#[cfg(unix)]
struct StopSignals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl StopSignals {
    fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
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

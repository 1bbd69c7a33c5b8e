//! Runs a user's command with a time limit, and leaves none of its processes behind when it overruns.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use record::{Fault, FaultKind};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::http::{MAX_REPLY_BYTES, timed_out, too_large};

const STDERR_KEPT_BYTES: usize = 16 << 10;

pub(crate) struct Finished {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

/// A command line as the platform's shell reads it.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    #[cfg(windows)]
    command.arg("/C").raw_arg(line);
    #[cfg(unix)]
    command.arg("-c").arg(line);
    command
}

/// Feeds `input` to the command and waits for its end.
pub(crate) async fn run(mut command: Command, input: &[u8], limit: Duration) -> Result<Finished, Fault> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    let child =
        command.spawn().map_err(|error| Fault::new(FaultKind::Tester, format!("cannot start a shell: {error}")))?;
    let mut group = Group { child, has_ended: false };
    tokio::time::timeout(limit, group.converse(input)).await.unwrap_or_else(|_| Err(timed_out(limit)))
}

/// Killed on drop, which covers a time-out and Ctrl-C alike.
struct Group {
    child: Box<dyn ChildWrapper>,
    has_ended: bool,
}

impl Group {
    async fn converse(&mut self, input: &[u8]) -> Result<Finished, Fault> {
        let failed = |error: io::Error| Fault::new(FaultKind::Tester, error);
        let pipes = (self.child.stdin().take(), self.child.stdout().take(), self.child.stderr().take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        let feed = async move {
            // A command need not read its input.
            let _ = stdin.write_all(input).await;
            Ok(())
        };
        let read_stdout = async {
            let mut bytes = Vec::new();
            stdout.take(MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut bytes).await.map_err(failed)?;
            if bytes.len() > MAX_REPLY_BYTES { Err(too_large()) } else { Ok(bytes) }
        };
        let ((), stdout, stderr) = tokio::try_join!(feed, read_stdout, async { tail(stderr).await.map_err(failed) })?;
        let status = self.child.wait().await.map_err(failed)?;
        self.has_ended = true;
        Ok(Finished { status, stdout, stderr })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.child.start_kill();
        }
    }
}

/// The end of a stream, where a program says why it failed.
async fn tail(mut stream: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(2 * STDERR_KEPT_BYTES);
    while stream.read_buf(&mut bytes).await? > 0 {
        bytes.drain(..bytes.len().saturating_sub(STDERR_KEPT_BYTES));
    }
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.trim().lines().collect();
    Ok(lines[lines.len().saturating_sub(8)..].join("\n"))
}

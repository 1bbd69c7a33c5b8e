//! Runs a user's command with a time limit, and leaves none of its processes behind when it overruns.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use record::{Fault, FaultKind};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;

use crate::http::{MAX_REPLY_BYTES, timed_out, too_large};

const STDERR_KEPT_BYTES: usize = 16 << 10;

/// What a command left.
pub struct Finished {
    /// How it ended.
    pub status: ExitStatus,
    /// All that it printed.
    pub stdout: Vec<u8>,
    /// The last lines of its error output.
    pub stderr: String,
}

/// A command line as the platform's shell reads it.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    #[cfg(windows)]
    command.arg("/C").raw_arg(line);
    #[cfg(unix)]
    command.arg("-c").arg(line);
    command
}

/// Feeds `input` to the command and waits for its end.
pub async fn run(command: Command, input: &[u8], limit: Duration) -> Result<Finished, Fault> {
    let mut group = spawn(command)?;
    tokio::time::timeout(limit, group.converse(input)).await.unwrap_or_else(|_| Err(timed_out(limit)))
}

/// A shell command that stays running, and answers each line with a line. Dropping it ends it.
pub struct Dialogue {
    group: Group,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    stderr: JoinHandle<io::Result<String>>,
}

impl Dialogue {
    /// Starts the command.
    pub fn start(line: &str) -> Result<Self, Fault> {
        let mut group = spawn(shell(line))?;
        let (stdin, stdout, stderr) = group.pipes();
        Ok(Self { group, stdin, stdout: BufReader::new(stdout), stderr: tokio::spawn(tail(stderr)) })
    }

    /// Sends a line and returns the next that is not blank, or else says what became of the command.
    pub async fn ask(&mut self, line: &str, limit: Duration) -> Result<String, String> {
        let late = || format!("the command gave no line within {} ms; does it flush its output?", limit.as_millis());
        tokio::time::timeout(limit, self.exchange(line)).await.unwrap_or_else(|_| Err(late()))
    }

    async fn exchange(&mut self, line: &str) -> Result<String, String> {
        // A command that has ended may still have left its answer.
        let _ = self.stdin.write_all(format!("{line}\n").as_bytes()).await;
        let mut lines = (&mut self.stdout).take(MAX_REPLY_BYTES as u64).lines();
        while let Some(answer) = lines.next_line().await.map_err(|error| format!("the command's output: {error}"))? {
            if !answer.trim().is_empty() {
                return Ok(answer);
            }
        }
        let status = self.group.wait().await.map_err(|error| error.to_string())?;
        let stderr = (&mut self.stderr).await.ok().and_then(Result::ok).unwrap_or_default();
        Err(format!("the command ended with no move ({status}) {stderr}").trim_end().into())
    }
}

/// Starts the command in a process group of its own, with its three streams piped.
pub fn spawn(mut command: Command) -> Result<Group, Fault> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.as_std().get_program().to_owned();
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    let failed = |error| Fault::new(FaultKind::Tester, format!("cannot start {}: {error}", program.display()));
    Ok(Group { child: command.spawn().map_err(failed)?, has_ended: false })
}

/// A command and its children. They are killed on drop, which covers a time-out and Ctrl-C alike.
pub struct Group {
    child: Box<dyn ChildWrapper>,
    has_ended: bool,
}

impl Group {
    /// Waits for the command's end.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    /// Its streams, which can be taken once.
    pub fn pipes(&mut self) -> (ChildStdin, ChildStdout, ChildStderr) {
        let pipes = (self.child.stdin().take(), self.child.stdout().take(), self.child.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped, and taken once")
        };
        (stdin, stdout, stderr)
    }

    async fn converse(&mut self, input: &[u8]) -> Result<Finished, Fault> {
        let failed = |error: io::Error| Fault::new(FaultKind::Tester, error);
        let (mut stdin, stdout, stderr) = self.pipes();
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
        let status = self.wait().await.map_err(failed)?;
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
pub async fn tail(mut stream: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(2 * STDERR_KEPT_BYTES);
    while stream.read_buf(&mut bytes).await? > 0 {
        bytes.drain(..bytes.len().saturating_sub(STDERR_KEPT_BYTES));
    }
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.trim().lines().collect();
    Ok(lines[lines.len().saturating_sub(8)..].join("\n"))
}

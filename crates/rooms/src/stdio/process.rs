//! Looks after a bridge's process from its start to its end, whatever becomes of the call.

use std::io;
use std::time::Duration;

use connect::process::{Group, tail};
use record::Fault;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{Sender, UnboundedReceiver};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::wire::{FromBridge, ToBridge};
use crate::ours;

const MAX_LINE_BYTES: u64 = 8 << 20;
const WRITE_LIMIT: Duration = Duration::from_secs(3);
const LAST_WORDS_LIMIT: Duration = Duration::from_secs(1);
const HANG_UP_LIMIT: Duration = Duration::from_secs(3);

/// Carries messages until `outgoing` closes or the bridge fails. Then it is given time to hang up, and is killed.
pub async fn tend(
    mut group: Group,
    outgoing: UnboundedReceiver<ToBridge>,
    incoming: Sender<Result<FromBridge, Fault>>,
) {
    let (stdin, stdout, stderr) = group.pipes();
    let (mut stdout, stderr) = (BufReader::new(stdout), tokio::spawn(tail(stderr)));
    let fault = tokio::select! {
        written = write(stdin, outgoing) => written.err(),
        read = read(&mut stdout, &incoming) => Some(match read {
            Ok(()) => last_words(&mut group, stderr).await,
            Err(fault) => fault,
        }),
    };
    if let Some(fault) = fault {
        let _ = incoming.send(Err(fault)).await;
    }
    // A bridge whose output was full or closed might never get as far as hanging up.
    tokio::spawn(async move { tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await });
    let _ = timeout(HANG_UP_LIMIT, group.wait()).await;
}

/// Dropping `stdin` is what tells the bridge to hang up.
async fn write(mut stdin: ChildStdin, mut outgoing: UnboundedReceiver<ToBridge>) -> Result<(), Fault> {
    while let Some(message) = outgoing.recv().await {
        if !matches!(timeout(WRITE_LIMIT, stdin.write_all(message.line().as_bytes())).await, Ok(Ok(()))) {
            // If it has ended, its output says why.
            sleep(LAST_WORDS_LIMIT).await;
            return Err(ours("the bridge stopped reading its input"));
        }
    }
    Ok(())
}

async fn read(stdout: &mut BufReader<ChildStdout>, incoming: &Sender<Result<FromBridge, Fault>>) -> Result<(), Fault> {
    loop {
        let mut line = Vec::new();
        match stdout.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await.map_err(ours)? as u64 {
            0 => return Ok(()),
            MAX_LINE_BYTES => return Err(ours(format!("the bridge wrote a line of over {} MB", MAX_LINE_BYTES >> 20))),
            _ if line.trim_ascii().is_empty() => {}
            _ => drop(incoming.send(Ok(FromBridge::parse(&line)?)).await),
        }
    }
}

async fn last_words(group: &mut Group, stderr: JoinHandle<io::Result<String>>) -> Fault {
    let status = timeout(LAST_WORDS_LIMIT, group.wait()).await.ok().and_then(Result::ok);
    let status = status.map_or("it closed its output".into(), |status| status.to_string());
    let said = timeout(LAST_WORDS_LIMIT, stderr).await.ok().and_then(|said| said.ok()?.ok());
    ours(format!("the bridge ended with no `hangup` ({status}) {}", said.unwrap_or_default()).trim_end())
}

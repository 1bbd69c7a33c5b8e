//! An HTTP agent that answers at once, from a JSON file that maps each scenario id to its replies.
//!
//! It prints its URL. For each line on its input, it prints how many turns it has answered since the line before.
//! It ends when its input does. Given a second file, it writes each request's body there as a line.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, header::CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::post;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::net::TcpListener;

struct Agent {
    replies: HashMap<String, Vec<Box<RawValue>>>,
    recording: Option<File>,
    answered: AtomicUsize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Turn<'a> {
    scenario_id: &'a str,
    /// A number, which promptfoo's templates send as a string.
    #[serde(borrow)]
    turn_index: &'a RawValue,
}

async fn answer(State(agent): State<&'static Agent>, body: Bytes) -> Result<impl IntoResponse, StatusCode> {
    let turn: Turn<'_> = serde_json::from_slice(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let index: usize = turn.turn_index.get().trim_matches('"').parse().map_err(|_| StatusCode::BAD_REQUEST)?;
    let reply =
        agent.replies.get(turn.scenario_id).and_then(|replies| replies.get(index)).ok_or(StatusCode::NOT_FOUND)?;
    if let Some(mut file) = agent.recording.as_ref() {
        file.write_all(&[&body[..], b"\n"].concat()).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    }
    agent.answered.fetch_add(1, Ordering::SeqCst);
    Ok(([(CONTENT_TYPE, "application/json")], reply.get()))
}

fn report_counts(agent: &Agent) -> io::Result<()> {
    for line in io::stdin().lines() {
        line?;
        writeln!(io::stdout(), "{}", agent.answered.swap(0, Ordering::SeqCst))?;
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1);
    let replies = std::fs::read(paths.next().context("usage: bench-agent REPLIES [RECORDING]")?)?;
    let agent: &Agent = Box::leak(Box::new(Agent {
        replies: serde_json::from_slice(&replies)?,
        recording: paths.next().map(File::create).transpose()?,
        answered: AtomicUsize::new(0),
    }));
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    writeln!(io::stdout(), "http://{}/turn", listener.local_addr()?)?;
    tokio::spawn(axum::serve(listener, Router::new().route("/turn", post(answer)).with_state(agent)).into_future());
    Ok(tokio::task::spawn_blocking(|| report_counts(agent)).await??)
}

//! Language models, voices and recognisers that run on a server.

mod anthropic;
mod chat;
mod client;
mod deepgram;
mod listener;
mod openai;
mod retry;
mod service;
mod voice;

use std::sync::LazyLock;

pub use anthropic::anthropic_model;
pub use chat::{LanguageModel, ModelRequest};
pub(crate) use listener::HostedListener;
pub use openai::openai_model;
pub use service::{Api, Observer, ProviderEvent, Service};
use tokio::runtime::{Builder, Runtime};
pub(crate) use voice::HostedVoice;

use crate::{Error, Result};

/// Runs the requests of a voice or a recogniser, which block. One runtime serves all, so that connections stay open.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> =
        LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build());
    let failed =
        |error: &std::io::Error| Error::Hosted { provider: "hosted speech".into(), problem: error.to_string() };
    RUNTIME.as_ref().map_err(failed)?.block_on(work)
}

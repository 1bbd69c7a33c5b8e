//! Language models, voices and recognisers that run on a server.

mod anthropic;
mod chat;
mod client;
mod openai;
mod retry;
mod service;

pub use anthropic::anthropic_model;
pub use chat::{LanguageModel, ModelRequest};
pub use openai::openai_model;
pub use service::{Api, Observer, ProviderEvent, Service};

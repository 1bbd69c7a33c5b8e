//! Voices, recognisers, language models and the model cache.
//!
//! Voices, recognisers and the cache block, so async code calls them through `spawn_blocking`.

mod error;
mod hosted;
mod listen;
mod runtime;
mod speech;
mod store;
mod voice;

pub use error::{Error, Result};
pub use hosted::{Api, LanguageModel, ModelRequest, Observer, ProviderEvent, Service, anthropic_model, openai_model};
pub use listen::{Recogniser, Transcript};
pub use speech::{Speech, SpeechOptions};
pub use store::{CATALOGUE, Model, ModelFile, ModelStore, Progress, Role};
pub use voice::Voice;

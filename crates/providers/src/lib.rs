//! Voices, recognisers and the model cache.
//!
//! Everything here blocks, so async code calls it through `spawn_blocking`.

mod error;
mod listen;
mod runtime;
mod speech;
mod store;
mod voice;

pub use error::{Error, Result};
pub use listen::{Recogniser, Transcript};
pub use speech::{Speech, SpeechOptions};
pub use store::{CATALOGUE, Model, ModelFile, ModelStore, Progress, Role};
pub use voice::Voice;

//! A run as files. Each format is a template, and a function that writes it.

mod call;
pub(crate) mod escape;
mod html;
mod junit;
mod markdown;

use std::io::{self, Write};

pub use call::Folders;
pub use html::html;
pub use junit::junit;
pub use markdown::{diff_markdown, summary_markdown};
use record::TurnResult;
use serde::Serialize;
use serde_json::Value;

/// Writes JSON as all our files have it: indented by two spaces, with a final newline.
pub fn json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    out.write_all(b"\n")
}

fn audio_url(turn: &TurnResult) -> Option<String> {
    turn.audio.as_ref()?.to_value().get("url")?.as_str().filter(|url| !url.trim().is_empty()).map(Into::into)
}

/// The turn's voice metrics as `name value`.
fn voice_metrics(turn: &TurnResult) -> Vec<String> {
    let Some(Value::Object(metrics)) = turn.voice_metrics.as_ref().map(record::Json::to_value) else {
        return Vec::new();
    };
    metrics.iter().map(|(name, value)| format!("{name} {value}")).collect()
}

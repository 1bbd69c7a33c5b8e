//! A run as files. Each format is a template, and a function that writes it.

mod analysis;
mod call;
pub mod escape;
mod html;
mod junit;
mod markdown;
pub(crate) mod staging;

use std::io::{self, Write};

pub use call::Folders;
pub(crate) use html::greeting;
pub use html::html;
pub use junit::junit;
use language::Locale;
pub(crate) use markdown::by_turn;
pub use markdown::{diff_markdown, summary_markdown};
use record::{Run, TurnResult};
use serde::Serialize;
use serde_json::Value;

/// Writes JSON as all our files have it: indented by two spaces, with a final newline.
pub fn json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    out.write_all(b"\n")
}

/// The language of a run's reports. An old run states none, and gets that of its customers.
pub fn locale_of(run: &Run) -> Locale {
    let lines = run.scenarios.iter().flat_map(|scenario| &scenario.turns).map(|turn| turn.user.as_str());
    run.locale.or_else(|| Locale::of(lines)).unwrap_or_default()
}

pub(crate) fn audio_url(turn: &TurnResult) -> Option<String> {
    turn.audio.as_ref()?.to_value().get("url")?.as_str().filter(|url| !url.trim().is_empty()).map(Into::into)
}

/// The turn's voice metrics as `name value`.
pub(crate) fn voice_metrics(turn: &TurnResult) -> Vec<String> {
    let Some(Value::Object(metrics)) = turn.voice_metrics.as_ref().map(record::Json::to_value) else {
        return Vec::new();
    };
    metrics.iter().map(|(name, value)| format!("{name} {value}")).collect()
}

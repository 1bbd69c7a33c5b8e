//! Reads a list of messages: objects with a role and some text, or labelled lines.

use std::borrow::Cow;

use super::fields::{self, Json, Names};
use super::plain::one_line;
use super::speakers::{Cast, Speaker};
use super::tools::Tools;
use super::{Rejection, text};
use crate::{Line, Transcript};

/// The first two are never the name of anything else.
pub(super) const SPEAKERS: Names = &[
    "role",
    "speaker",
    "from",
    "sender",
    "author",
    "speakername",
    "speakerlabel",
    "speakerid",
    "participant",
    "角色",
    "说话人",
    "发言人",
];
pub(super) const TEXTS: Names =
    &["text", "message", "content", "transcript", "value", "utterance", "parts", "messagetext", "内容", "文本", "消息"];

pub(super) fn read(list: &[Json<'_>], cast: Cast<'_>, with_tools: bool) -> Result<Transcript, Rejection> {
    if list.iter().all(|item| matches!(item, Json::Str(_))) {
        let lines: Vec<_> = list.iter().filter_map(fields::as_text).collect();
        return text::read(&lines.join("\n"), cast);
    }
    let mut heard = Vec::with_capacity(list.len());
    for item in list {
        let words = fields::all(item, TEXTS).find_map(words_in).or_else(|| spoken_otherwise(item));
        heard.push(match (speaker_of(item, cast), words) {
            (Some(Speaker::Transferee), _) => break,
            (Some(speaker), Some(words)) => (speaker, words),
            (None, Some(_)) if cast.is_strict || fields::any(item, &["type"]).is_none() => {
                return Err(Rejection::NoSpeaker);
            }
            _ => (Speaker::Unheard, "".into()),
        });
    }
    let roles = cast.assign(heard.iter().map(|(speaker, _)| speaker))?;
    let (mut lines, mut tools) = (Vec::with_capacity(list.len()), Tools::default());
    for (item, (speaker, words)) in list.iter().zip(&heard) {
        if let Some(role) = roles.of(speaker) {
            lines.extend(Some(Line { role, text: one_line(words) }).filter(|line| !line.text.is_empty()));
        }
        if with_tools {
            tools.note(item, lines.len());
        }
    }
    if lines.is_empty() {
        return Err(Rejection::NoMessages);
    }
    Ok(Transcript {
        lines,
        tools: tools.into_calls(),
        ends_at_transfer: heard.len() < list.len(),
        ..Transcript::default()
    })
}

/// A message may have both a name and a role, as in `speaker: Dana, role: customer`.
fn speaker_of<'a>(item: &'a Json<'_>, cast: Cast<'_>) -> Option<Speaker<'a>> {
    let name_in = |value: &'a Json<'_>| fields::as_text(value).or_else(|| fields::text(value, &["role", "name"]));
    let mut speakers = fields::all(item, SPEAKERS).filter_map(name_in).map(|name| cast.in_field(name));
    let first = speakers.next()?;
    let is_placed = |speaker: &Speaker<'_>| !matches!(speaker, Speaker::Other { .. });
    Some(if is_placed(&first) { first } else { speakers.find(is_placed).unwrap_or(first) })
}

/// OpenAI leaves `content` null when the model speaks or refuses.
fn spoken_otherwise<'a>(item: &'a Json<'_>) -> Option<Cow<'a, str>> {
    fields::object(item, &["audio"]).and_then(words_in).or_else(|| fields::text(item, &["refusal"]))
}

/// Text, or a list of parts, of which pictures, thoughts and tool results have no `text`.
fn words_in<'a>(content: &'a Json<'_>) -> Option<Cow<'a, str>> {
    let part =
        |part: &'a Json<'_>| fields::as_text(part).or_else(|| fields::text(part, &["text", "transcript", "refusal"]));
    let Json::Array(parts) = content else { return part(content) };
    let parts: Vec<_> = parts.iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| parts.join(" ").into())
}

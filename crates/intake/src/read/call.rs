//! Finds a call's messages and details in a record, wherever its provider keeps them.

use std::borrow::Cow;
use std::ops::Range;

use super::fields::{self, Json, Names};
use super::plain::one_line;
use super::rows::Group;
use super::speakers::Cast;
use super::{Rejection, messages, text};
use crate::Transcript;

pub(super) const CALL_IDS: Names =
    &["callid", "conversationid", "callsid", "sessionid", "chatid", "通话id", "通话编号", "会话id"];
const OTHER_IDS: Names = &["sid", "roomid", "roomname", "room"];
pub(super) const TRANSCRIPTS: Names = &[
    "transcript",
    "messages",
    "conversation",
    "turns",
    "transcription",
    "transcripttext",
    "calltranscript",
    "dialogue",
    "对话",
    "通话记录",
];
/// Lists that nobody would name a column after: LiveKit's history, and the output of recognisers.
const OTHER_LISTS: Names = &["items", "history", "chathistory", "utterances", "segments"];
/// Retell's lists that would hold a tool call, had there been one.
const WITH_TOOLS: Names = &["transcriptwithtoolcalls", "messagewithtoolcalls"];
/// What webhooks, and the programs that log them, wrap a call in.
const ENVELOPES: Names = &["message", "data", "body", "payload", "call", "chat"];
const STARTS: Names =
    &["startedat", "createdat", "starttime", "timestamp", "starttimestamp", "starttimeunixsecs", "date", "开始时间"];
/// A smaller number is no time since 1970, and a number over a hundred times as large is in milliseconds.
const EPOCH_SECONDS: f64 = 1e9;

/// A call, and the record that it came from. Only a few of a million calls are asked for their details.
pub(crate) struct Call<'a> {
    pub(crate) transcript: Transcript,
    /// The positions of its first and last records, if each message was one.
    pub(super) rows: Option<Range<usize>>,
    pub(super) is_webhook: bool,
    /// The objects that describe it, the most telling first.
    scopes: Vec<&'a Json<'a>>,
}

pub(super) fn id_in<'a>(record: &'a Json<'_>) -> Option<Cow<'a, str>> {
    [&["id"], CALL_IDS, OTHER_IDS].into_iter().find_map(|names| fields::text(record, names))
}

pub(super) fn has_transcript(record: &Json<'_>) -> bool {
    [TRANSCRIPTS, WITH_TOOLS, &["transcriptobject", "artifact"]]
        .into_iter()
        .any(|names| fields::any(record, names).is_some())
}

impl<'a> Call<'a> {
    pub(super) fn of_text(transcript: Transcript) -> Self {
        Self::new(transcript, Vec::new())
    }

    pub(super) fn of_rows(group: &'a Group<'a>, cast: Cast<'_>, with_tools: bool) -> Result<Self, Rejection> {
        let transcript =
            Transcript { id: group.id.map(one_line), ..messages::read(&group.messages, cast, with_tools)? };
        Ok(Self { rows: Some(group.span.clone()), ..Self::new(transcript, vec![&group.messages[0]]) })
    }

    pub(super) fn of_record(record: &'a Json<'a>, cast: Cast<'_>, with_tools: bool) -> Result<Self, Rejection> {
        let mut scopes: Vec<_> =
            std::iter::successors(Some(record), |outer| fields::object(outer, ENVELOPES)).collect();
        let event = scopes[..scopes.len() - 1].iter().rev().find_map(|outer| fields::text(outer, &["event", "type"]));
        if event.as_ref().is_some_and(|event| is_mid_call(event)) {
            return Err(Rejection::MidCall);
        }
        let mut found = Err(Rejection::NoMessages);
        for (depth, scope) in scopes.iter().enumerate() {
            found = transcript_in(scope, cast, with_tools);
            if !matches!(found, Err(Rejection::NoMessages)) {
                // An envelope's own id and time are those of the event, so they come last.
                scopes.rotate_left(depth);
                break;
            }
        }
        let id = scopes.iter().find_map(|scope| id_in(scope)).map(|id| one_line(&id));
        Ok(Self { is_webhook: event.is_some(), ..Self::new(Transcript { id, ..found? }, scopes) })
    }

    fn new(transcript: Transcript, scopes: Vec<&'a Json<'a>>) -> Self {
        let mut call = Self { transcript, rows: None, is_webhook: false, scopes };
        let name = |text: Cow<'_, str>| text.to_lowercase().replace([' ', '-'], "_");
        call.transcript.source = call.text(&["source", "leadsource"]).and_then(|text| name(text).parse().ok());
        call.transcript.industry =
            call.text(&["industry", "merchantindustry"]).and_then(|text| name(text).parse().ok());
        call
    }

    /// Its own id, or else one made of its record's position.
    pub(crate) fn id(&self, index: usize) -> Cow<'_, str> {
        self.transcript.id.as_ref().map_or_else(|| format!("call_{}", index + 1).into(), Into::into)
    }

    pub(crate) fn provider(&self) -> Option<String> {
        self.text(&["provider", "platform", "vendor"]).map(Into::into)
    }

    /// A number becomes an ISO time. Text stays as it is, since 01/02 may be either month.
    pub(crate) fn started_at(&self) -> Option<String> {
        let in_metadata =
            || self.scopes.iter().find_map(|scope| fields::text(fields::object(scope, &["metadata"])?, STARTS));
        let written = self.text(STARTS).or_else(in_metadata)?;
        let Ok(number) = written.parse::<f64>() else { return Some(written.into()) };
        let ms = if number > 100.0 * EPOCH_SECONDS { number } else { number * 1000.0 };
        let time = jiff::Timestamp::from_millisecond(ms.round() as i64).ok().filter(|_| number >= EPOCH_SECONDS)?;
        Some(format!("{time:.3}"))
    }

    /// As they are written, in a list or in one cell.
    pub(crate) fn own_tags(&self) -> Vec<String> {
        let listed = |list: &Json<'_>| fields::items(list).iter().filter_map(fields::as_text).map(Into::into).collect();
        let values = self.scopes.iter().flat_map(|scope| fields::all(scope, &["risktags", "tags"]));
        let mut tags = values.map(|value| match (fields::nested(value), value) {
            (None, Json::Str(cell)) if !cell.is_empty() => {
                cell.split([',', ';', '|', '，', '、']).map(Into::into).collect()
            }
            (nested, _) => listed(nested.as_ref().unwrap_or(value)),
        });
        tags.find(|tags: &Vec<_>| !tags.is_empty()).unwrap_or_default()
    }

    fn text(&self, names: Names) -> Option<Cow<'a, str>> {
        self.scopes.iter().find_map(|scope| fields::text(scope, names))
    }
}

/// Vapi and Retell send the transcript so far with these.
fn is_mid_call(event: &str) -> bool {
    event.ends_with("-update")
        || ["transcript", "tool-calls", "hang", "user-interrupted", "transcript_updated"].contains(&event)
}

/// The first list or text in `scope` that has messages. A later one is taken instead if it shows the tool calls.
fn transcript_in(scope: &Json<'_>, cast: Cast<'_>, with_tools: bool) -> Result<Transcript, Rejection> {
    let artifact = fields::object(scope, &["artifact"]);
    let complete = fields::all(scope, WITH_TOOLS).chain(artifact.and_then(|vapi| fields::any(vapi, &["messages"])));
    let others =
        [&["transcriptobject"], TRANSCRIPTS, OTHER_LISTS].into_iter().flat_map(|names| fields::all(scope, names));
    let others = others.chain(artifact.into_iter().flat_map(|vapi| fields::all(vapi, &["transcript"])));
    let bare = matches!(scope, Json::Array(_)).then_some(scope);

    let mut best = Err(Rejection::NoMessages);
    for (value, shows_tools) in complete.map(|it| (it, true)).chain(others.chain(bare).map(|it| (it, false))) {
        let nested = fields::nested(value);
        let read = match nested.as_ref().unwrap_or(value) {
            Json::Array(list) => messages::read(list, cast, with_tools),
            Json::Str(written) => text::read(written, cast),
            inner @ Json::Object(_) => transcript_in(inner, cast, with_tools),
            _ => continue,
        };
        match read {
            Ok(mut transcript) if shows_tools || transcript.tools.is_some() || !with_tools => {
                transcript.tools.get_or_insert_default();
                return Ok(transcript);
            }
            Ok(_) if best.is_ok() => {}
            Err(_) if best != Err(Rejection::NoMessages) => {}
            read => best = read,
        }
    }
    best
}

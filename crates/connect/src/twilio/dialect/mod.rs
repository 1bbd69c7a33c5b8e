//! What differs between the carriers that stream a call as JSON.

mod exotel;
mod plivo;
mod telnyx;
mod twilio;

use std::collections::BTreeMap;

use audio::g711;
use serde_json::Value;
use url::Url;

use super::Call;
use super::wire::{FromApp, Media};
use crate::line::{Violation, ViolationKind};

/// A carrier whose media streams we can play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    /// Twilio Media Streams.
    Twilio,
    /// Telnyx media streaming, in `rtp` mode with PCMU.
    Telnyx,
    /// Plivo audio streams.
    Plivo,
    /// Exotel's Voicebot applet.
    Exotel,
}

impl Carrier {
    pub(super) fn dialect(self) -> &'static Dialect {
        match self {
            Self::Twilio => &twilio::DIALECT,
            Self::Telnyx => &telnyx::DIALECT,
            Self::Plivo => &plivo::DIALECT,
            Self::Exotel => &exotel::DIALECT,
        }
    }

    /// The sample rate of a stream at this URL, or `None` if it asks for one that the carrier lacks.
    pub fn rate(self, url: &Url) -> Option<u32> {
        if self == Self::Exotel { exotel::rate(url) } else { Some(g711::RATE) }
    }
}

pub(super) struct Dialect {
    pub new_stream_id: fn() -> String,
    /// The messages that open a stream, ending with `start`, which is number 1.
    pub opening: fn(&Start) -> Vec<Value>,
    /// The keys under which each later message has its number and the stream's id.
    pub counter_key: &'static str,
    pub stream_key: &'static str,
    /// Whether counters are written as strings.
    pub quotes_counters: bool,
    /// Whether our `media` names its track.
    pub names_track: bool,
    /// How audio is written, unless the app's message says.
    pub encoding: Encoding,
    /// The message for a key that is pressed so many milliseconds into the stream.
    pub key: fn(char, u64) -> Value,
    pub mark_echo: fn(String) -> Value,
    /// The event that answers a clear, in place of the echoes of the marks that it dropped.
    pub cleared: Option<&'static str>,
    pub stop: fn(&Call) -> Option<Value>,
    /// What a message asks of the stream that has this id.
    pub read: for<'a> fn(FromApp<'a>, &str) -> Result<Request<'a>, Violation>,
}

pub(super) struct Start<'a> {
    pub call: &'a Call,
    pub stream_id: &'a str,
    pub rate: u32,
    pub parameters: &'a BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    MuLaw,
    Linear,
}

pub(super) enum Request<'a> {
    /// Audio, with its encoding and rate if it states them.
    Play(Media<'a>, Option<(Encoding, u32)>),
    Mark(String),
    Clear,
    /// Something that the carrier allows and a caller would not notice.
    Nothing,
}

/// Reads the three events that most carriers took from Twilio.
fn usual_request(message: FromApp<'_>) -> Result<Request<'_>, Violation> {
    match (&*message.event, message.media, message.mark) {
        ("media", Some(media), _) => Ok(Request::Play(media, None)),
        ("mark", _, Some(mark)) => Ok(Request::Mark(mark.name)),
        ("clear", ..) => Ok(Request::Clear),
        (event @ ("media" | "mark"), ..) => Err(malformed(&format!("a `{event}` event needs a `{event}` object"))),
        (event, ..) => Err(Violation::new(ViolationKind::UnknownEvent, event)),
    }
}

fn check_stream_id(key: &str, given: Option<&str>, ours: &str) -> Result<(), Violation> {
    match given.filter(|given| *given != ours) {
        Some(given) => Err(Violation::new(ViolationKind::WrongStreamId, &format!("{key} is {ours}, not {given:?}"))),
        None => Ok(()),
    }
}

fn malformed(detail: &str) -> Violation {
    Violation::new(ViolationKind::Malformed, detail)
}

fn uuid() -> String {
    let digits = |count: usize| format!("{:0count$x}", fastrand::u64(..1 << (4 * count)));
    format!("{}-{}-4{}-8{}-{}", digits(8), digits(4), digits(3), digits(3), digits(12))
}

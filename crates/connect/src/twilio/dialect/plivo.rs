//! Plivo: other events, counters as numbers, and audio that states its own format.

use serde_json::json;

use super::{Dialect, Encoding, Request, Start, check_stream_id, malformed, twilio, uuid};
use crate::line::{Violation, ViolationKind};
use crate::twilio::wire::Media;

pub(super) const DIALECT: Dialect = Dialect {
    new_stream_id: uuid,
    opening: |Start { call, stream_id, rate, parameters }| {
        let start = json!({
            "callId": call.id, "streamId": stream_id, "accountId": call.account, "tracks": ["inbound"],
            "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": rate},
        });
        let extra_headers = json!(parameters).to_string();
        vec![json!({"event": "start", "sequenceNumber": 1, "start": start, "extra_headers": extra_headers})]
    },
    stream_key: "streamId",
    quotes_counters: false,
    key: |digit, ms| json!({"event": "dtmf", "dtmf": {"track": "inbound", "digit": digit, "timestamp": ms.to_string()}}),
    mark_echo: |name| json!({"event": "playedStream", "name": name}),
    cleared: Some("clearedAudio"),
    stop: |_| None,
    read: |message, stream_id| {
        check_stream_id("streamId", message.plivo_stream.as_deref(), stream_id)?;
        match &*message.event {
            "playAudio" => {
                let playable = message.media.and_then(|media| Some((format(&media)?, media)));
                let needs =
                    "`playAudio` needs `media` with a sampleRate, and audio/x-mulaw or audio/x-l16 as contentType";
                playable.map(|(format, media)| Request::Play(media, Some(format))).ok_or_else(|| malformed(needs))
            }
            "checkpoint" => message.name.map(Request::Mark).ok_or_else(|| malformed("a `checkpoint` needs a `name`")),
            "clearAudio" => Ok(Request::Clear),
            "sendDTMF" => Ok(Request::Nothing),
            event => Err(Violation::new(ViolationKind::UnknownEvent, event)),
        }
    },
    ..twilio::DIALECT
};

fn format(media: &Media) -> Option<(Encoding, u32)> {
    let encoding = match media.content_type.as_deref()?.split(';').next()? {
        "audio/x-mulaw" => Encoding::MuLaw,
        "audio/x-l16" => Encoding::Linear,
        _ => return None,
    };
    // Apps write it as a number or as a string.
    Some((encoding, media.sample_rate.as_ref()?.to_string().trim_matches('"').parse().ok()?))
}

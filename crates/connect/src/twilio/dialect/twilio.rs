//! Twilio's own messages, from which the others depart.

use serde_json::json;

use super::{Dialect, Encoding, Start, check_stream_id, usual_request};
use crate::line::{Violation, ViolationKind};

pub(super) const DIALECT: Dialect = Dialect {
    new_stream_id: || format!("MZ{:032x}", fastrand::u128(..)),
    opening: |Start { call, stream_id, rate, parameters }| {
        let start = json!({
            "accountSid": call.account, "callSid": call.id, "streamSid": stream_id, "tracks": ["inbound"],
            "customParameters": parameters,
            "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": rate, "channels": 1},
        });
        vec![
            json!({"event": "connected", "protocol": "Call", "version": "1.0.0"}),
            json!({"event": "start", "sequenceNumber": "1", "start": start, "streamSid": stream_id}),
        ]
    },
    counter_key: "sequenceNumber",
    stream_key: "streamSid",
    quotes_counters: true,
    names_track: true,
    encoding: Encoding::MuLaw,
    key: |digit, _| json!({"event": "dtmf", "dtmf": {"track": "inbound_track", "digit": digit}}),
    mark_echo: |name| json!({"event": "mark", "mark": {"name": name}}),
    cleared: None,
    stop: |call| Some(json!({"event": "stop", "stop": {"accountSid": call.account, "callSid": call.id}})),
    read: |mut message, stream_id| {
        let given = message.twilio_stream.take();
        let request = usual_request(message)?;
        let given = given.ok_or_else(|| Violation::new(ViolationKind::WrongStreamId, "a message has no streamSid"))?;
        check_stream_id("streamSid", Some(&given), stream_id).and(Ok(request))
    },
};

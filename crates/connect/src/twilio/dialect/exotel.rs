//! Exotel: linear audio, at a rate that the stream's URL chooses.

use serde_json::json;
use url::Url;

use super::{Dialect, Encoding, Start, check_stream_id, twilio, usual_request};

pub(super) const DIALECT: Dialect = Dialect {
    opening: |Start { call, stream_id, rate, parameters }| {
        let start = json!({
            "stream_sid": stream_id, "call_sid": call.id, "account_sid": call.account,
            "from": call.from, "to": call.to, "custom_parameters": parameters,
            "media_format": {"encoding": "audio/x-raw", "sample_rate": rate.to_string(), "bit_rate": "16"},
        });
        vec![
            json!({"event": "connected"}),
            json!({"event": "start", "sequence_number": "1", "start": start, "stream_sid": stream_id}),
        ]
    },
    counter_key: "sequence_number",
    stream_key: "stream_sid",
    names_track: false,
    encoding: Encoding::Linear,
    key: |digit, _| json!({"event": "dtmf", "dtmf": {"digit": digit, "duration": "100"}}),
    stop: |call| Some(json!({"event": "stop", "stop": {"call_sid": call.id, "account_sid": call.account}})),
    read: |message, stream_id| {
        check_stream_id("stream_sid", message.exotel_stream.as_deref(), stream_id)?;
        usual_request(message)
    },
    ..twilio::DIALECT
};

pub(super) fn rate(url: &Url) -> Option<u32> {
    let asked = url.query_pairs().find(|(name, _)| name == "sample-rate");
    asked.map_or(Some(8000), |(_, rate)| rate.parse().ok().filter(|rate| [8000, 16_000, 24_000].contains(rate)))
}

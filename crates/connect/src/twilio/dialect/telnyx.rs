//! Telnyx: other names, and no stream id in what the app sends.

use serde_json::json;

use super::{Dialect, Start, twilio, usual_request, uuid};

pub(super) const DIALECT: Dialect = Dialect {
    new_stream_id: uuid,
    opening: |Start { call, stream_id, rate, parameters }| {
        let mut start = json!({
            "user_id": call.account, "call_control_id": call.id, "call_session_id": uuid(),
            "from": call.from, "to": call.to,
            "media_format": {"encoding": "PCMU", "sample_rate": rate, "channels": 1},
        });
        for (name, value) in *parameters {
            let holder = if name == "client_state" { &mut start } else { &mut start["custom_parameters"] };
            holder[name] = value.as_str().into();
        }
        vec![
            json!({"event": "connected", "version": "1.0.0"}),
            json!({"event": "start", "sequence_number": "1", "start": start, "stream_id": stream_id}),
        ]
    },
    counter_key: "sequence_number",
    stream_key: "stream_id",
    key: |digit, _| json!({"event": "dtmf", "dtmf": {"digit": digit}}),
    stop: |call| Some(json!({"event": "stop", "stop": {"user_id": call.account, "call_control_id": call.id}})),
    read: |message, _| usual_request(message),
    ..twilio::DIALECT
};

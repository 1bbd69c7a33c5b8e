//! RTVI, the JSON by which a Pipecat bot and its client tell each other what is happening.

use record::{Fault, FaultKind};
use serde_json::{Value, json};

use crate::line::LineEvent;

const LABEL: &str = "rtvi-ai";
const KEY_ID: &str = "key";
const NO_RTVI: &str =
    "the bot did not announce RTVI 2, which reports tool calls: update Pipecat and leave enable_rtvi on";
const NO_DETAIL: &str = "the bot leaves the name or arguments out of its tool events: give its PipelineWorker \
    rtvi_observer_params=RTVIObserverParams(function_call_report_level={\"*\": RTVIFunctionCallReportLevel.FULL})";
/// A bot may start to speak just before it says that it is ready.
const FRAMES_OF_GRACE: u32 = 25;

pub fn client_ready() -> Value {
    let about = json!({"library": "voice-testops", "library_version": env!("CARGO_PKG_VERSION")});
    json!({"label": LABEL, "type": "client-ready", "id": "ready", "data": {"version": "2.0.0", "about": about}})
}

pub fn key(digit: char) -> Value {
    json!({"label": LABEL, "type": "dtmf", "id": KEY_ID, "data": {"buttons": [digit]}})
}

/// Reads one bot's events.
#[derive(Default)]
pub struct Events {
    /// Whether the bot is known to report its tool calls, or has been said not to.
    is_settled: bool,
    frames_since_it_spoke: Option<u32>,
}

impl Events {
    pub fn read(&mut self, text: &str) -> Result<LineEvent, Fault> {
        let message: Value = serde_json::from_str(text).unwrap_or_default();
        let data = &message["data"];
        let error =
            |kind, what| Err(Fault::new(kind, format!("{what}: {}", data["error"].as_str().unwrap_or_default())));
        match message["type"].as_str().filter(|_| message["label"] == LABEL) {
            Some("bot-ready") => {
                let major = data["version"].as_str().and_then(|version| version.split('.').next()?.parse::<u32>().ok());
                self.is_settled |= major >= Some(2);
            }
            Some("llm-function-call-in-progress") => {
                return Ok(match (&data["function_name"], &data["arguments"]) {
                    (Value::Null, _) | (_, Value::Null) => LineEvent::ToolsHidden(NO_DETAIL.into()),
                    (name, arguments) => {
                        LineEvent::ToolCalled(json!({"id": data["tool_call_id"], "name": name, "arguments": arguments}))
                    }
                });
            }
            Some("error") if data["fatal"] == true => return error(FaultKind::Connection, "the bot's pipeline failed"),
            Some("error-response") if message["id"] == KEY_ID => {
                return error(FaultKind::Tester, "this version of Pipecat takes no keys");
            }
            _ => {}
        }
        Ok(LineEvent::Ignored)
    }

    pub fn note_speech(&mut self) {
        self.frames_since_it_spoke.get_or_insert(0);
    }

    pub fn note_frame_sent(&mut self) {
        self.frames_since_it_spoke.iter_mut().for_each(|frames| *frames += 1);
    }

    /// Says, once, that the lack of tool events proves nothing.
    pub fn doubt(&mut self) -> Option<LineEvent> {
        let is_overdue = !self.is_settled && self.frames_since_it_spoke >= Some(FRAMES_OF_GRACE);
        self.is_settled |= is_overdue;
        is_overdue.then(|| LineEvent::ToolsHidden(NO_RTVI.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(events: &mut Events, kind: &str, data: Value) -> Result<LineEvent, Fault> {
        events.read(&json!({"label": LABEL, "type": kind, "id": KEY_ID, "data": data}).to_string())
    }

    #[test]
    fn a_bot_that_cannot_be_known_to_report_tools_is_doubted_once() {
        for (version, doubts) in [(None, 1), (Some("1.0.0"), 1), (Some("2.1.0"), 0)] {
            let mut events = Events::default();
            events.note_speech();
            read(&mut events, if version.is_some() { "bot-ready" } else { "metrics" }, json!({"version": version}))
                .unwrap();
            let doubted = (0..100).filter_map(|_| {
                events.note_frame_sent();
                events.doubt()
            });
            assert_eq!(doubted.count(), doubts, "{version:?}");
        }
    }

    #[test]
    fn only_errors_that_spoil_the_call_end_it() {
        let outcome = |kind, data| read(&mut Events::default(), kind, data).map_err(|fault| fault.kind);
        assert_eq!(outcome("error", json!({"error": "slow", "fatal": false})), Ok(LineEvent::Ignored));
        assert_eq!(outcome("error", json!({"error": "no key", "fatal": true})), Err(FaultKind::Connection));
        assert_eq!(outcome("error-response", json!({"error": "Unsupported type dtmf"})), Err(FaultKind::Tester));
    }
}

//! The examination of a text agent.

use record::{Channel, Fault, FaultKind, Json, Reply, ScenarioResult, Status};

use super::{Chart, REACHABLE, remedy, subject, summary};
use crate::agent::Kind;

pub(super) fn examine(kind: Kind, channel: Channel, result: &ScenarioResult, chart: &mut Chart) {
    let (turn, circumstances) = (&result.turns[0], result.circumstances.as_deref().cloned().unwrap_or_default());
    let mut summary = turn.summary.as_ref().map(Json::to_value);
    match turn.faults.first() {
        Some(Fault { kind: FaultKind::BlankReply, detail, .. }) => {
            chart.ok(REACHABLE);
            let fix = r#"answer with the words in a top-level string, {"spoken": "…"}, or name their place with --reply-spoken"#;
            chart.failed("spoken", fix, detail);
            summary = Reply::from_json(serde_json::from_str(detail).unwrap_or_default()).summary;
        }
        Some(fault) => return chart.fault(subject(fault), remedy::for_text(kind, fault), fault),
        None => {
            chart.ok(REACHABLE);
            circumstances.greeting.iter().for_each(|greeting| chart.found("greeting", greeting));
            match turn.assistant.as_str() {
                "" => chart.line("spoken", Status::Skipped),
                words => chart.found("spoken", words),
            }
        }
    }
    if channel.shows_records {
        summary::examine(summary.as_ref(), chart);
    }
    if channel.shows_tools && !channel.relays_metrics && turn.tools.is_none() {
        chart.line("tools", record::Status::Skipped);
        chart.detail("none was found in this answer; try a suite whose first line makes the agent call one");
    }
    // With pointers of its own, what was taken from the answer is the thing to see.
    let lead = turn.summary.as_ref().filter(|_| !channel.relays_metrics);
    lead.into_iter().for_each(|lead| chart.detail(lead.as_str()));
    for (subject, found) in [("tools", &turn.tools), ("state", &turn.state), ("captured", &circumstances.captured)] {
        found.iter().for_each(|json| chart.found(subject, json.as_str()));
    }
}

//! The examination of an agent that is dialled: one short call.

use record::{Call, Fault, FaultKind, Json, ScenarioResult, Status, TurnResult};

use super::{Chart, REACHABLE, remedy, subject, summary};
use crate::agent::Kind;
use crate::terminal::say;

/// Where the call is saved, under `calls/`.
pub(super) const FOLDER: &str = ".voice-testops";

pub(super) fn examine(kind: Kind, result: &ScenarioResult, chart: &mut Chart) {
    let turn = &result.turns[0];
    let Some(call) = &result.call else {
        turn.faults.iter().for_each(|fault| chart.fault(subject(fault), remedy::for_call(kind, fault), fault));
        return;
    };
    chart.ok(REACHABLE);
    examine_call(kind, call, turn, chart);
    call.recording.iter().for_each(|path| say!("Recording: {FOLDER}/{path}"));
}

fn examine_call(kind: Kind, call: &Call, turn: &TurnResult, chart: &mut Chart) {
    let of_kind = |kind| turn.faults.iter().filter(move |fault| fault.kind == kind);
    section(kind, "protocol", of_kind(FaultKind::Protocol), chart);
    match &call.greeting {
        Some(greeting) => {
            chart.ok("greeting");
            chart.detail(&format!("after {} ms: {}", greeting.heard.reply_start().unwrap_or(0), greeting.text));
        }
        None => {
            chart.line("greeting", Status::Skipped);
            chart.detail("none was heard; if the agent never greets, `greeting: none` in the suite saves the wait");
        }
    }
    let others = turn.faults.iter().filter(|fault| !matches!(fault.kind, FaultKind::Protocol | FaultKind::Evidence));
    if section(kind, "spoken", others, chart) {
        chart.detail(&format!(
            "{}{}",
            turn.latency_ms.map(|ms| format!("after {ms} ms: ")).unwrap_or_default(),
            turn.assistant
        ));
    }
    if call.has_evidence && !turn.assistant.is_empty() && section(kind, "evidence", of_kind(FaultKind::Evidence), chart)
    {
        summary::examine(turn.summary.as_ref().map(Json::to_value).as_ref(), chart);
    }
}

/// A line for each fault, or else one that says all is well.
fn section<'f>(kind: Kind, subject: &str, faults: impl Iterator<Item = &'f Fault>, chart: &mut Chart) -> bool {
    let is_well = faults.map(|fault| chart.fault(subject, remedy::for_call(kind, fault), fault)).count() == 0;
    if is_well {
        chart.ok(subject);
    }
    is_well
}

//! The report that voice-tester's users read from standard output.

use record::{CallEnding, Run, TurnResult};
use serde_json::{Value, json};

pub(super) fn of(run: &Run, scenario: &str) -> Value {
    let result = run.scenarios.first();
    let (call, turns) = (result.and_then(|it| it.call.as_deref()), result.map_or(&[][..], |it| &it.turns));
    let greeting = call.and_then(|call| call.greeting.as_ref());
    let mut transcript: Vec<_> =
        greeting.iter().map(|it| line("service", &it.text, it.heard.reply_start().unwrap_or(0))).collect();
    let mut so_far = greeting.and_then(|it| it.heard.reply()).map_or(0, |[_, end]| end);
    for (turn, heard) in
        turns.iter().filter_map(|turn| Some((turn, turn.heard.as_ref()?))).filter(|(turn, _)| was_taken(turn))
    {
        transcript.push(line("caller", &turn.user, heard.caller_start().unwrap_or(so_far)));
        so_far = so_far.max(heard.caller_end().unwrap_or(0));
        if let Some([start, end]) = heard.reply().filter(|_| !turn.assistant.is_empty()) {
            transcript.push(line("service", &turn.assistant, start));
            so_far = end;
        }
    }

    let findings = turns.iter().flat_map(|turn| turn.failures.iter().chain(&turn.inconclusive));
    let error = findings.filter(|finding| finding.check.is_none()).map(|finding| finding.message.as_str()).next();
    let error = error.or(run.incomplete.then_some("The call was stopped"));
    let ended_reason = match call.map(|call| call.ending) {
        Some(CallEnding::AgentHungUp | CallEnding::LineFailed) => "transport_closed",
        _ if error.is_some() => "error",
        Some(CallEnding::TimeLimit) => "timeout",
        _ => "scenario_hangup",
    };
    let count = |speaker: &str| transcript.iter().filter(|line| line["speaker"] == speaker).count();
    let mut summary = json!({
        "scenario": scenario,
        "transport": call.map_or("", |call| &call.id),
        "transcript": transcript,
        "callerTurns": count("caller"),
        "serviceTurns": count("service"),
        "durationMs": call.map_or(0, |call| call.duration_ms),
        "endedReason": ended_reason,
    });
    if let Some(message) = error {
        summary["error"] = json!({"message": message});
    }
    summary
}

/// A turn that the call ended before is listed too, to carry the reason.
fn was_taken(turn: &TurnResult) -> bool {
    turn.voice_metrics.is_some() || turn.heard.as_ref().is_some_and(|heard| !heard.caller.is_empty())
}

fn line(speaker: &str, text: &str, at_ms: u64) -> Value {
    json!({"speaker": speaker, "text": text, "at": at_ms})
}

//! The examination of an agent that is dialled: one short call.

use anyhow::Result;
use engine::Runner;
use record::{Call, Fault, FaultKind, Json, Status, TurnResult};
use suite::{Input, Plan, Selection, Suite, Turn};

use super::{Chart, REACHABLE, summary};
use crate::runtime;
use crate::terminal::say;

/// Where the call is saved, under `calls/`.
pub(super) const FOLDER: &str = ".voice-testops";

/// Dials, and takes the suite's first turn exactly as `run` would.
pub(super) fn examine(runner: Runner, mut suite: Suite, chart: &mut Chart) -> Result<()> {
    suite.scenarios.truncate(1);
    let scenario = &mut suite.scenarios[0];
    scenario.turns.truncate(1);
    if scenario.caller.take().is_some() && scenario.turns.is_empty() {
        scenario.turns.push(Turn::bare(Input::User(super::FALLBACK_LINE.into()), None, Default::default()));
    }
    (scenario.expect, scenario.turns[0].expect) = Default::default();
    let plan = Plan::new(std::slice::from_ref(&suite), &Selection::default())?;
    let run = runtime::block_on(async |stop| runner.run(&plan, stop, &|_| {}).await)??;

    let Some(result) = run.scenarios.first() else {
        chart.line(REACHABLE, Status::Inconclusive);
        return Ok(());
    };
    let turn = &result.turns[0];
    let Some(call) = &result.call else {
        turn.faults.iter().for_each(|fault| chart.fault(REACHABLE, remedy(fault), fault));
        return Ok(());
    };
    chart.ok(REACHABLE);
    examine_call(call, turn, chart);
    call.recording.iter().for_each(|path| say!("Recording: {FOLDER}/{path}"));
    Ok(())
}

fn examine_call(call: &Call, turn: &TurnResult, chart: &mut Chart) {
    let of_kind = |kind| turn.faults.iter().filter(move |fault| fault.kind == kind);
    section("protocol", of_kind(FaultKind::Protocol), chart);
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
    if section("spoken", others, chart) {
        chart.detail(&format!(
            "{}{}",
            turn.latency_ms.map(|ms| format!("after {ms} ms: ")).unwrap_or_default(),
            turn.assistant
        ));
    }
    if call.has_evidence && !turn.assistant.is_empty() && section("evidence", of_kind(FaultKind::Evidence), chart) {
        summary::examine(turn.summary.as_ref().map(Json::to_value).as_ref(), chart);
    }
}

/// A line for each fault, or else one that says all is well.
fn section<'f>(subject: &str, faults: impl Iterator<Item = &'f Fault>, chart: &mut Chart) -> bool {
    let is_well = faults.map(|fault| chart.fault(subject, remedy(fault), fault)).count() == 0;
    if is_well {
        chart.ok(subject);
    }
    is_well
}

fn remedy(fault: &Fault) -> &'static str {
    match fault.kind {
        FaultKind::CallRefused if ["HTTP 401", "HTTP 403"].iter().any(|status| fault.detail.contains(status)) => {
            "if the agent checks signatures, give --twilio-auth-token, and --signed-url for its public URL"
        }
        FaultKind::CallRefused => "start the agent, and check the host, port and path",
        FaultKind::Protocol => "send JSON text with the call's streamSid, and audio as base64 of bare 8 kHz mu-law",
        FaultKind::NoReply | FaultKind::OnlyCheckIn => {
            "check that the agent decodes the caller's 8 kHz mu-law, and gets the --param values that it needs"
        }
        FaultKind::NoWords => "listen to the recording: the audio must be 8 kHz mu-law, in the suite's language",
        _ => "read the agent's own log for this call",
    }
}

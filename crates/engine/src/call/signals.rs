//! Gives each turn of a call what the line showed in it, apart from sound.

use audio::call::End;
use connect::line::LineEvent;
use record::{Exchange, Fault, FaultKind};
use serde_json::{Value, json};

use super::milliseconds;
use crate::pump::FinishedCall;

pub(super) fn note(finished: &FinishedCall, exchanges: &mut [Exchange]) {
    let has_tools = |exchange: &Exchange| exchange.reply.as_ref().is_some_and(|reply| reply.tools.is_some());
    // The evidence endpoint would list the same calls again.
    let tools_are_listed = exchanges.iter().any(has_tools);
    for (at, signal) in &finished.signals {
        let at_ms = milliseconds(*at);
        let had_begun = |exchange: &Exchange| {
            exchange.heard.as_ref().and_then(|heard| heard.caller_start()).is_some_and(|start| start <= at_ms)
        };
        let exchange = &mut exchanges[exchanges.iter().rposition(had_begun).unwrap_or(0)];
        match (signal, &mut exchange.reply) {
            // First, as it is likely to be the cause of whatever else went wrong.
            (LineEvent::Violation(violation), _) => exchange.faults.insert(0, Fault::from(violation.clone()).at(at_ms)),
            (LineEvent::ToolCalled(call), Some(reply)) if !tools_are_listed => {
                if let Value::Array(calls) = reply.tools.get_or_insert(Value::Array(Vec::new())) {
                    calls.push(call.clone());
                }
            }
            (LineEvent::Transferred(target), Some(reply)) => reply.transferred_to = Some(target.clone()),
            _ => {}
        }
    }
    for (_, signal) in finished.signals.iter().filter(|_| !tools_are_listed) {
        if let LineEvent::ToolsHidden(remedy) = signal {
            let replies = exchanges.iter_mut().filter_map(|exchange| exchange.reply.as_mut());
            replies.for_each(|reply| reply.tools = Some(json!({ "hidden": remedy })));
        }
    }
    let faults = exchanges.iter_mut().flat_map(|exchange| &mut exchange.faults);
    for (fault, cause) in faults.filter(|fault| fault.kind == FaultKind::NoReply).zip(&finished.one_way_audio) {
        fault.clone_from(cause);
    }
    if let Some(last) = exchanges.iter_mut().rev().find_map(|exchange| exchange.reply.as_mut()) {
        last.ended_call = finished.call.end == End::AgentHungUp;
    }
}

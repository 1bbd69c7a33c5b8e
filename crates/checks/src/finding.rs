//! Turns the reason for a verdict into what a report may hold: masked, bounded, and tied to its moment in a call.

use record::{Fault, Finding, Heard, Secrets, TurnResult};
use suite::{Expectation, Metric, Severity};

use crate::Checker;
use crate::messages::Messages;
use crate::outcome::Detail;

/// How much of a text a finding keeps. The turn itself keeps the whole reply.
const MAX_CHARS: usize = 600;
/// A card number spelt out in words.
const LONGEST_DETAIL_BYTES: usize = 200;

/// A finding that no assertion stands behind, which makes it critical.
pub(crate) fn finding(detail: Detail, location: Option<String>, at_ms: Option<u64>, secrets: &Secrets) -> Finding {
    Finding {
        code: detail.code,
        message: shown(&detail.message, secrets),
        severity: Severity::Critical,
        check: None,
        scenario_level: false,
        location,
        expected: detail.expected.map(|text| shown(&text, secrets)),
        actual: detail.actual.map(|text| shown(&text, secrets)),
        at_ms,
    }
}

/// Puts a fault among the turn's failures or, if it is ours, among what is inconclusive.
pub(crate) fn note_fault(
    turn: &mut TurnResult,
    fault: &Fault,
    location: Option<String>,
    heard: Option<&Heard>,
    checker: Checker<'_>,
) {
    let detail = Detail::new(fault.kind.code(), Messages(checker.locale).fault(fault));
    let at_ms = fault.at_ms.or_else(|| heard?.caller_end());
    let findings = if fault.kind.blames_agent() { &mut turn.failures } else { &mut turn.inconclusive };
    findings.push(finding(detail, location, at_ms, checker.secrets));
    turn.faults.push(Fault { detail: shown(&fault.detail, checker.secrets), ..*fault });
}

/// Masked before it is cut, or half a key would survive.
pub(crate) fn shown(text: &str, secrets: &Secrets) -> String {
    let text = secrets.mask(text);
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => {
            // Half a phone number would not be known for one when the text comes to be shared.
            let personal = language::find_personal(&text[..text.floor_char_boundary(end + LONGEST_DETAIL_BYTES)]);
            let cut = personal.iter().find(|(_, span)| span.contains(&end)).map_or(end, |(_, span)| span.start);
            format!("{}…", &text[..cut])
        }
        None => text.into_owned(),
    }
}

/// Where to start listening in order to hear what the assertion is about.
pub(crate) fn moment(expectation: &Expectation, heard: &Heard) -> Option<u64> {
    let particular = match (expectation, expectation.metric()) {
        (Expectation::MaxLatencyMs { .. }, _) | (_, Some(Metric::TimeToFirstWordMs)) => heard.caller_end(),
        (_, Some(Metric::BargeInStopMs)) => heard.caller_start(),
        (_, Some(Metric::InterruptionCount | Metric::TalkOverMs)) => heard.overlaps().map(|[start, _]| start).min(),
        (_, Some(Metric::SilenceMs)) => {
            heard.agent.windows(2).max_by_key(|pair| pair[1][0].saturating_sub(pair[0][1])).map(|pair| pair[0][1])
        }
        (_, Some(Metric::GreetingMs)) => Some(0),
        (Expectation::CallEndedByAgent | Expectation::CallTransferred { .. }, _) => heard.reply().map(|[_, end]| end),
        _ => None,
    };
    particular.or(heard.reply_start()).or(heard.caller_end())
}

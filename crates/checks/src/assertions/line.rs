//! What the agent does with the call itself: transfers, hanging up and voicemail.

use record::{Code, overlaps};
use suite::Input;

use super::lead::is_same_phone;
use crate::outcome::Outcome;
use crate::subject::Subject;

/// An agent may say hello before it can know that a machine has answered.
const HELLO_MS: u64 = 1500;
/// A message that starts this long before the beep's end loses a syllable at most.
const LOST_START_MS: u64 = 200;

pub(super) fn transferred(to: Option<&str>, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    let expected = to.map_or_else(|| say.a_transfer().into(), |to| say.a_transfer_to(to));
    match (subject.reply.transferred_to.as_deref(), to) {
        (None, _) => Outcome::failed(Code::NotTransferred, say.not_transferred(), expected, say.nothing()),
        (Some(""), Some(_)) => Outcome::inconclusive(Code::NotRecorded, say.target_unknown()),
        (Some(actual), Some(to)) if !is_same_target(to, actual) => {
            Outcome::failed(Code::NotTransferred, say.transferred_elsewhere(actual, to), expected, actual)
        }
        _ => Outcome::Passed,
    }
}

/// `+15550100`, `tel:+1-555-0100` and `<sip:+15550100@host;user=phone>` are one place, unless a host is expected.
fn is_same_target(expected: &str, actual: &str) -> bool {
    fn parts(address: &str) -> (&str, Option<&str>) {
        let bare = address.rsplit('<').next().and_then(|rest| rest.split([';', '>', '?']).next()).unwrap_or(address);
        let bare = ["sip:", "sips:", "tel:"].iter().find_map(|scheme| bare.strip_prefix(scheme)).unwrap_or(bare);
        bare.split_once('@').map_or((bare, None), |(user, host)| (user, Some(host)))
    }
    let ((user, host), (actual_user, actual_host)) = (parts(expected.trim()), parts(actual.trim()));
    let are_numbers = !user.contains(char::is_alphabetic) && !actual_user.contains(char::is_alphabetic);
    (user.eq_ignore_ascii_case(actual_user) || are_numbers && is_same_phone(user, actual_user))
        && host.is_none_or(|host| actual_host.is_some_and(|actual| actual.eq_ignore_ascii_case(host)))
}

pub(super) fn ended_by_agent(subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    match subject.reply.ended_call {
        true => Outcome::Passed,
        false => Outcome::failed(Code::CallNotEnded, say.not_ended(), say.a_hang_up(), subject.words.as_str()),
    }
}

pub(super) fn waits_for_beep(subject: &Subject<'_>) -> Outcome {
    let Some((heard, beep_end)) = subject.heard().and_then(|heard| Some((heard, heard.caller_end()?))) else {
        return Outcome::Skipped;
    };
    let spoken_since = |from| overlaps(&[[from, beep_end]], &heard.agent).map(|[start, end]| end - start).sum::<u64>();
    let early = spoken_since(0);
    let in_beep = spoken_since(beep_end.saturating_sub(Input::BEEP_MS.into()));
    let loses_start = in_beep > LOST_START_MS && heard.reply().is_some_and(|[_, end]| end > beep_end);
    if early <= HELLO_MS && !loses_start {
        return Outcome::Passed;
    }
    let say = subject.say;
    Outcome::failed(Code::SpokeBeforeBeep, say.spoke_before_beep(early), say.after_the_beep(), subject.words.as_str())
}

//! Picks one call from a file.

use std::ops::Range;

use record::Role;

use super::{Input, Options, Problem, ReadError, each_call};
use crate::Transcript;

const IDS_SHOWN: usize = 5;

/// What a file may leave open.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// Which call, of several.
    pub call_id: Option<String>,
    /// The speakers who are the agent, as the file names them.
    pub agent_speakers: Vec<String>,
}

struct Chosen {
    index: usize,
    transcript: Transcript,
    rows: Option<Range<usize>>,
}

/// The chosen call, in which the customer says something.
pub fn read_call(input: Input<'_>, choice: &Choice) -> Result<Transcript, ReadError> {
    choose(input, choice).map_err(|problem| problem.of(input))
}

fn choose(input: Input<'_>, choice: &Choice) -> Result<Transcript, Problem> {
    let (mut count, mut ids, mut rejected) = (0, Vec::new(), Vec::new());
    let (mut chosen, mut rival) = (None::<Chosen>, None);
    let options = Options { agent_speakers: &choice.agent_speakers, with_tools: true };
    each_call(input, options, &mut |index, call| match call {
        Err(rejection) => rejected.push((index, rejection)),
        Ok(call) => {
            let id = call.id(index).into_owned();
            if choice.call_id.as_ref().is_none_or(|wanted| wanted.trim() == id) {
                match &chosen {
                    None => chosen = Some(Chosen { index, transcript: call.transcript, rows: call.rows }),
                    Some(first) if first.transcript != call.transcript => rival = Some(index),
                    Some(_) => return,
                }
            }
            count += 1;
            ids.extend((count <= IDS_SHOWN).then_some(id));
        }
    })?;

    let ids = ids.join(", ") + if count > IDS_SHOWN { ", …" } else { "" };
    let damage = |near: Range<usize>| rejected.iter().find(|(index, why)| why.is_damage() && near.contains(index));
    let blame = |(index, rejection): &(usize, super::Rejection)| Problem::Record(*index, rejection.clone());
    let anywhere = 0..usize::MAX;
    let chosen = match (chosen, rival, &choice.call_id) {
        (Some(_), Some(_), None) => return Err(Problem::Several(count, ids)),
        (Some(first), Some(rival), _) => return Err(Problem::SharedId(first.index, rival)),
        (Some(chosen), None, _) => chosen,
        (None, _, Some(wanted)) if count > 0 => {
            let unread = damage(anywhere).map(|broken| format!(", and it may be in {}", blame(broken)));
            return Err(Problem::NoSuchCall(wanted.clone(), ids + &unread.unwrap_or_default()));
        }
        (None, ..) => return Err(damage(anywhere).or(rejected.first()).map_or(Problem::NoCalls, blame)),
    };
    // A broken record may be the call that was meant, and a broken row one of its messages.
    let near = match (&choice.call_id, chosen.rows) {
        (None, _) => anywhere,
        (_, Some(rows)) => rows.start.saturating_sub(1)..rows.end + 1,
        (_, None) => 0..0,
    };
    if let Some(broken) = damage(near) {
        return Err(blame(broken));
    }
    let has_customer = chosen.transcript.lines.iter().any(|line| line.role == Role::Customer);
    has_customer.then_some(chosen.transcript).ok_or(Problem::NoCustomer)
}

//! Holds a caller to its brief, and turns its moves into turns.

use record::{Fault, FaultKind, Message};
use suite::{Brief, Input, Turn};

use super::answers::AnsweringCaller;
use super::{Caller, CallerError, Move, Situation};
use crate::run::Job;

const MAX_LINE_CHARS: usize = 2000;

pub(crate) struct Improviser<'a> {
    caller: Box<dyn Caller + 'a>,
    brief: &'a Brief,
    job: &'a Job<'a>,
    is_call: bool,
    turns_taken: usize,
}

impl<'a> Improviser<'a> {
    /// `None` unless the scenario has a caller and somebody can play it.
    pub(crate) fn new(job: &'a Job<'a>, is_call: bool) -> Option<Self> {
        let brief = job.case.scenario.caller.as_deref()?;
        let caller: Box<dyn Caller> = match &brief.answering {
            Some(script) => Box::new(AnsweringCaller(script)),
            None => job.callers?(),
        };
        Some(Self { caller, brief, job, is_call, turns_taken: 0 })
    }

    pub(crate) fn has_turns_left(&self) -> bool {
        self.turns_taken < self.brief.max_turns
    }

    /// The caller's next one or two turns, or none if it has finished.
    pub(crate) async fn next(&mut self, messages: &[Message]) -> Result<Vec<Turn>, Fault> {
        let (job, turns_left) = (self.job, self.brief.max_turns - self.turns_taken);
        if turns_left == 0 {
            return Ok(Vec::new());
        }
        let shown = |message: &Message| Message { text: job.checker.secrets.mask(&message.text).into(), ..*message };
        let situation = Situation {
            scenario_id: &job.case.scenario.id,
            brief: self.brief,
            language: job.case.locale(),
            business: job.case.scenario.merchant.as_ref().map(|merchant| merchant.name.as_str()),
            is_call: self.is_call,
            turns_taken: self.turns_taken,
            turns_left,
            messages: &messages.iter().map(shown).collect::<Vec<_>>(),
        };
        let decided = job.stop.run_until_cancelled(self.caller.decide(&situation)).await.ok_or_else(crate::stopped)?;
        let failed = |error: CallerError| match error.downcast_ref::<Fault>() {
            Some(fault) if fault.kind == FaultKind::Unanswerable => fault.clone(),
            _ => broke_down(error),
        };
        let mut turns = self.turns_of(decided.map_err(failed)?)?;
        turns.truncate(turns_left);
        self.turns_taken += turns.len();
        Ok(turns)
    }

    fn turns_of(&self, chosen: Move) -> Result<Vec<Turn>, Fault> {
        let turn = |input, interrupt_after_ms| Turn::bare(input, interrupt_after_ms, self.brief.position);
        let wait = |ms: u32| ms.min(Input::MAX_WAIT_MS);
        Ok(match chosen {
            Move::Speak { text } => vec![turn(line(&text)?, None)],
            Move::Interrupt { text, after_ms, interruption } => {
                vec![turn(line(&text)?, None), turn(line(&interruption)?, self.is_call.then_some(wait(after_ms)))]
            }
            Move::Silence { .. } | Move::Press { .. } if !self.is_call => {
                return Err(broke_down("it chose silence or keys, which text cannot carry"));
            }
            Move::Silence { ms } => vec![turn(Input::SilenceMs(wait(ms)), None)],
            Move::Press { keys } if Input::are_keys(&keys) => vec![turn(Input::Dtmf(keys), None)],
            Move::Press { keys } => return Err(broke_down(format!("{keys:?} are not keys of a telephone"))),
            Move::HangUp { gave_up, reason }
                if gave_up || (self.turns_taken == 0 && self.brief.answering.is_none()) =>
            {
                return Err(Fault::new(FaultKind::CallerQuit, reason));
            }
            Move::HangUp { .. } => Vec::new(),
        })
    }
}

fn line(text: &str) -> Result<Input, Fault> {
    match text.trim() {
        "" => Err(broke_down("it chose to speak, and gave no words")),
        long if long.chars().count() > MAX_LINE_CHARS => {
            Err(broke_down(format!("a line is longer than {MAX_LINE_CHARS} characters")))
        }
        text => Ok(Input::User(text.into())),
    }
}

fn broke_down(reason: impl ToString) -> Fault {
    Fault::new(FaultKind::Caller, reason)
}

//! Follows a live call: feeds it the script, fetches each turn's evidence, and lets a caller improvise.

use std::time::{Duration, Instant};

use audio::Span;
use audio::call::{Ending, Event, Prompt, Turn};
use connect::Endpoint;
use providers::Transcript;
use record::{Fault, FaultKind, Message, Reply, Role, Time};
use serde_json::json;

use super::ear::{Ear, Pause};
use super::{CallAgent, Script};
use crate::caller::Improviser;
use crate::pump::{CallControl, LiveCall};
use crate::run::Job;

/// A finished turn, with all that was learnt of it.
pub(crate) struct Followed {
    /// Less any leading sound that held no words.
    pub(crate) turn: Turn,
    /// With those of `afterthoughts`.
    pub(crate) words: Result<Transcript, Fault>,
    /// What the agent added while the caller was deciding. It is checked, but not timed.
    pub(super) afterthoughts: Vec<Span>,
    pub(super) evidence: Option<Result<Reply, Fault>>,
}

impl Followed {
    /// A turn of which only the words are known.
    pub(crate) fn of(turn: Turn, words: Transcript) -> Self {
        Self { turn, words: Ok(words), afterthoughts: Vec::new(), evidence: None }
    }
}

/// How an improvising caller's part stood when the call ended.
pub(super) enum Part {
    /// It was played out, or there was none.
    Done,
    /// The caller had not hung up.
    Open {
        /// How long it has kept the agent waiting since it last finished a turn.
        wait: Duration,
        /// Whether it had turns left after those that it last decided on.
        has_more: bool,
    },
    Failed(Fault),
}

/// A call that is over.
pub(super) struct Account {
    /// The greeting and the turns.
    pub(super) turns: Vec<Followed>,
    /// With the turns that were improvised.
    pub(super) script: Script,
    pub(super) part: Part,
}

pub(super) async fn follow(live: &mut LiveCall, script: Script, agent: &CallAgent, job: &Job<'_>) -> Account {
    let (control, improviser) = (live.control().clone(), Improviser::new(job, true));
    script.turns.iter().for_each(|turn| control.queue(turn.step.clone()));
    // An agent may forget a call once it is over, so the line stays up until the last evidence is in.
    let awaits_ending = job.case.scenario.assertions().any(|it| it.expectation.awaits_ending());
    if agent.evidence.is_none() && improviser.is_none() && !awaits_ending {
        control.end_script();
    }
    let ear = Ear::new(script.listener.clone(), control.clone(), job);
    let part = if improviser.is_some() { Part::Open { wait: Duration::ZERO, has_more: true } } else { Part::Done };
    let account = Account { turns: Vec::new(), script, part };
    let mut follower = Follower {
        agent,
        job,
        control,
        ear,
        improviser,
        unheard: Vec::new(),
        steps_ended: 0,
        awaits_ending,
        leave_at: None,
        account,
    };
    follower.until_the_end(live).await;
    follower.account
}

struct Follower<'a> {
    agent: &'a CallAgent,
    job: &'a Job<'a>,
    control: CallControl,
    ear: Ear<'a>,
    improviser: Option<Improviser<'a>>,
    /// Turns whose words nobody has needed yet. A script does not wait for recognition.
    unheard: Vec<(Turn, Option<Result<Reply, Fault>>)>,
    steps_ended: usize,
    /// Whether a check needs the agent to get the chance to transfer or hang up.
    awaits_ending: bool,
    leave_at: Option<Instant>,
    account: Account,
}

impl Follower<'_> {
    async fn until_the_end(&mut self, live: &mut LiveCall) {
        let mut is_stopping = false;
        loop {
            let event = tokio::select! {
                () = self.job.stop.cancelled(), if !is_stopping => {
                    is_stopping = true;
                    self.control.hang_up();
                    continue;
                }
                () = tokio::time::sleep_until(self.leave_at.unwrap_or_else(Instant::now).into()), if self.leave_at.is_some() => {
                    self.leave_at = None;
                    self.control.end_script();
                    continue;
                }
                () = self.ear.recognise_a_pause(), if self.ear.is_busy() => continue,
                event = live.next_event() => event,
            };
            match event {
                None => return self.hear_all().await,
                Some(Event::Paused { id, speech, heard, .. }) => self.ear.offer(Pause { id, speech, clip: heard.clip }),
                Some(Event::TurnEnded(turn)) => self.end_turn(turn, live.call_id()).await,
                // The call may ask before the script has reached it.
                Some(Event::NeedsStep) if self.steps_ended < self.account.script.turns.len() => {}
                Some(Event::NeedsStep) => self.go_on().await,
            }
        }
    }

    async fn end_turn(&mut self, turn: Turn, call_id: &str) {
        let (script, step) = (&self.account.script.turns, turn.prompt.step());
        let is_unanswered = matches!(turn.ending, Ending::NoReply | Ending::OnlyCheckIn);
        if is_unanswered && step.is_some_and(|index| !script[index].reply_optional) {
            // What follows a missing reply would be judged out of context.
            self.control.hang_up();
            self.improviser = None;
        } else if turn.prompt != Prompt::Unprompted && !turn.ending.ends_call() {
            script.get(step.map_or(0, |index| index + 1)).inspect(|next| self.job.tell(Role::Customer, &next.shown));
        }
        let mut evidence = None;
        if let Some(index) = step {
            if let Some(endpoint) = &self.agent.evidence {
                let fetched = self.job.stop.run_until_cancelled(fetch(endpoint, call_id, index, self.job)).await;
                evidence = Some(fetched.unwrap_or_else(|| Err(Fault::new(FaultKind::Evidence, "stopped"))));
            }
            self.steps_ended = index + 1;
            if let (Part::Open { wait, .. }, false) = (&mut self.account.part, turn.ending == Ending::HungUpOnCaller) {
                *wait = Duration::ZERO;
            }
            self.job.emit(record::Event::TurnEnded);
        }
        self.unheard.push((turn, evidence));
    }

    /// Gives the call the caller's next turns, or else ends it.
    async fn go_on(&mut self) {
        let began = Instant::now();
        let first_new = self.account.script.turns.len();
        let decided = self.improvise().await;
        let new = &self.account.script.turns[first_new..];
        self.account.part = match decided {
            Ok(()) if new.is_empty() => Part::Done,
            Ok(()) => Part::Open {
                wait: began.elapsed(),
                has_more: self.improviser.as_ref().is_some_and(Improviser::has_turns_left),
            },
            Err(fault) => Part::Failed(fault),
        };
        if let (Part::Open { .. }, [first, ..]) = (&self.account.part, new) {
            self.job.tell(Role::Customer, &first.shown);
            new.iter().for_each(|turn| self.control.queue(turn.step.clone()));
        } else if let (Part::Done, true, Some(last)) =
            (&self.account.part, self.awaits_ending, self.account.script.turns.last())
        {
            self.leave_at = Some(Instant::now() + last.step.timing.hold_timeout);
        } else {
            self.control.end_script();
        }
    }

    async fn improvise(&mut self) -> Result<(), Fault> {
        let Some(mut improviser) = self.improviser.take() else { return Ok(()) };
        self.hear_all().await;
        let turns = improviser.next(&self.transcript()?).await?;
        self.improviser = Some(improviser);
        let spoken = self.account.script.extend(turns, self.job.case, self.agent);
        self.job.stop.run_until_cancelled(spoken).await.ok_or_else(crate::stopped)?.map_err(crate::ours)
    }

    async fn hear_all(&mut self) {
        for (mut turn, evidence) in std::mem::take(&mut self.unheard) {
            let words = self.ear.words_of(&mut turn).await;
            match (turn.prompt, self.account.turns.last_mut(), words) {
                (Prompt::Unprompted, Some(Followed { words: Ok(earlier), afterthoughts, .. }), Ok(more)) => {
                    earlier.text = format!("{} {}", earlier.text, more.text).trim().into();
                    afterthoughts.extend(turn.speech);
                }
                (Prompt::Unprompted, Some(last), Err(fault)) => last.words = Err(fault),
                (Prompt::Unprompted, ..) => {}
                (_, _, words) => self.account.turns.push(Followed { turn, words, afterthoughts: Vec::new(), evidence }),
            }
        }
    }

    fn transcript(&self) -> Result<Vec<Message>, Fault> {
        let mut messages = Vec::new();
        for Followed { turn, words, .. } in &self.account.turns {
            let ours = turn.prompt.step().map(|index| &self.account.script.turns[index]);
            let ours = ours.map(|turn| (Role::Customer, turn.clip_words.as_ref().unwrap_or(&turn.shown)));
            let theirs = (Role::Assistant, &words.as_ref().map_err(Fault::clone)?.text);
            let said = ours.into_iter().chain([theirs]).filter(|(_, text)| !text.is_empty());
            messages.extend(said.map(|(role, text)| Message { role, text: text.clone(), at: Time::now() }));
        }
        Ok(messages)
    }
}

async fn fetch(endpoint: &Endpoint, call_id: &str, turn_index: usize, job: &Job<'_>) -> Result<Reply, Fault> {
    let request = json!({"callId": call_id, "scenarioId": job.case.scenario.id, "turnIndex": turn_index});
    match endpoint.post_json(&request).await {
        Ok(json) if json.is_object() => Ok(Reply::from_json(json)),
        Ok(_) => Err(Fault::new(FaultKind::Evidence, "the answer is not a JSON object")),
        Err(Fault { kind: FaultKind::Timeout, detail, .. }) => {
            Err(Fault::new(FaultKind::Evidence, format!("no answer within {detail}")))
        }
        Err(fault) => Err(Fault { kind: FaultKind::Evidence, ..fault }),
    }
}

//! Takes conversations from a saved report in place of an agent, so that an edited suite can be scored for free.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use audio::Clip;
use providers::Speech;
use record::{
    Channel, Circumstances, Conversation, Exchange, Fault, FaultKind, Message, Role, Run, ScenarioResult, Secrets,
    TurnResult,
};
use suite::{Case, Turn};

use crate::call::add_second_opinions;
use crate::caller::AnsweringCaller;
use crate::ours;
use crate::run::Job;

/// An earlier run, standing in for its agent.
pub struct SavedRun {
    scenarios: HashMap<String, ScenarioResult>,
    channel: Channel,
    speech: Arc<Speech>,
    folder: PathBuf,
    /// From the new report's folder to the saved one's.
    way_back: PathBuf,
}

impl SavedRun {
    /// `folder` holds the saved report, and `new_folder` will hold the one made from it.
    pub fn new(run: Run, folder: &Path, new_folder: &Path, speech: Arc<Speech>) -> Self {
        let scenarios = run.scenarios.into_iter().map(|scenario| (scenario.id.clone(), scenario)).collect();
        Self {
            scenarios,
            channel: run.channel,
            speech,
            folder: folder.into(),
            way_back: report::files::way_between(new_folder, folder),
        }
    }

    /// The most repeats that any scenario had.
    pub fn repeats(&self) -> usize {
        self.scenarios.values().map(|scenario| scenario.attempts().count()).max().unwrap_or(1)
    }

    pub(crate) fn channel(&self) -> Channel {
        self.channel
    }

    /// What surrounded the saved conversation.
    pub(crate) fn circumstances(&self, case: &Case<'_>, repeat: Option<usize>) -> Option<&Circumstances> {
        self.scenarios.get(&case.id)?.circumstances_of(repeat.map_or(0, |number| number - 1))
    }

    pub(crate) async fn converse(&self, job: &Job<'_>) -> Conversation {
        let saved = self
            .scenarios
            .get(&job.case.id)
            .and_then(|scenario| scenario.attempt(job.repeat.map_or(0, |number| number - 1)));
        let (turns, call) = saved.unwrap_or_default();
        let scenario = job.case.scenario;
        let position = scenario.caller.as_ref().map(|brief| brief.position);
        let made_up =
            turns.iter().skip(scenario.turns.len()).map_while(|turn| turn.improvised.as_deref().zip(position));
        let improvised: Vec<_> =
            made_up.map(|(turn, at)| Turn::bare(turn.input.clone(), turn.interrupt_after_ms, at)).collect();
        let departure = first_new_answer(turns, self.channel, job);
        let script = scenario.turns.iter().chain(&improvised).take(departure.unwrap_or(usize::MAX));
        let turns_needed = scenario.turns.len()
            + usize::from(position.is_some() && (scenario.turns.is_empty() || scenario.answering().is_none()));
        // Once the customer says something else, the agent might have answered everything after it differently.
        let same = turns.iter().zip(script).take_while(|(saved, turn)| is_same_move(saved, turn, job.checker.secrets));
        let mut exchanges: Vec<_> =
            same.enumerate().map(|(index, (saved, _))| Exchange { index, ..saved.into() }).collect();
        // A second opinion that could not be had is asked for again.
        for exchange in exchanges.iter_mut() {
            exchange.faults.retain(|fault| fault.kind != FaultKind::SecondListener);
        }
        let ends_conversation = |fault: &Fault| !matches!(fault.kind, FaultKind::Protocol | FaultKind::Evidence);
        let is_whole = exchanges.len() == turns.len();
        // The question may have an answer by now.
        for exchange in exchanges.iter_mut().filter(|_| departure.is_some()) {
            exchange.faults.retain(|fault| fault.kind != FaultKind::Unanswerable);
        }
        let ended_in_fault = is_whole && exchanges.last().is_some_and(|last| last.faults.iter().any(ends_conversation));
        let caller_was_cut = departure.is_some() || (!is_whole && position.is_some());
        if (exchanges.len() < turns_needed || caller_was_cut) && !ended_in_fault {
            exchanges.push(Exchange::broken(exchanges.len(), Fault::new(FaultKind::NotSaved, "")));
        }
        exchanges.iter().for_each(|_| job.emit(record::Event::TurnEnded));

        let mut circumstances = self.circumstances(job.case, job.repeat).cloned().map(Box::new);
        // The backend's state belongs to the whole of the saved conversation.
        circumstances.iter_mut().filter(|_| !is_whole || departure.is_some()).for_each(|it| it.final_state = None);
        let mut conversation = Conversation {
            circumstances,
            exchanges,
            channel: self.channel,
            call: call.cloned().map(Box::new),
            is_stored: true,
            improvised,
        };
        if let Some(call) = call {
            add_second_opinions(&mut conversation, &self.speech, || self.agent_audio(call.recording.as_deref()), job)
                .await;
        }
        if let Some(call) = &mut conversation.call {
            for path in call.recording.iter_mut().chain(&mut call.events) {
                *path = self.way_back.join(&*path).to_string_lossy().replace('\\', "/");
            }
            conversation.link_replies_to_recording();
        }
        conversation
    }

    fn agent_audio(&self, recording: Option<&str>) -> Result<Clip, Fault> {
        let path = self.folder.join(recording.ok_or_else(|| ours("the call has no recording"))?);
        let bytes = suite::read_bytes(&path).map_err(ours)?;
        let mut channels =
            Clip::decode_channels(&bytes).map_err(|error| ours(format!("{}: {error}", path.display())))?;
        Ok(channels.pop().expect("a WAV file has a channel"))
    }
}

/// The first turn in which a caller with answers, as they now stand, would not say what it said then.
fn first_new_answer(turns: &[TurnResult], channel: Channel, job: &Job<'_>) -> Option<usize> {
    let scenario = job.case.scenario;
    let (caller, mut messages) = (AnsweringCaller(scenario.answering()?), Vec::new());
    let has_left = turns.last().is_some_and(|last| last.ended_call || last.transferred_to.is_some());
    (0..scenario.max_turns().min(turns.len() + usize::from(!has_left))).find(|&index| {
        let said = turns.get(index).filter(|turn| !turn.user.is_empty());
        let is_new = index.checked_sub(scenario.turns.len()).is_some_and(|taken| {
            let line = caller.line(&messages, taken, channel.is_call(), job.case.locale()).unwrap_or_default();
            line.as_deref().map(|line| job.checker.secrets.mask(line.trim())).as_deref() != said.map(|turn| &*turn.user)
        });
        let both = said.into_iter().flat_map(|turn| [(Role::Customer, &turn.user), (Role::Assistant, &turn.assistant)]);
        messages.extend(both.map(|(role, text)| Message { role, text: text.clone(), at: Default::default() }));
        is_new
    })
}

/// Whether the customer did the same thing at the same point.
fn is_same_move(saved: &TurnResult, turn: &Turn, secrets: &Secrets) -> bool {
    let was_taken = |heard: &&record::Heard| !heard.caller.is_empty();
    let heard = saved.heard.as_deref().filter(was_taken);
    saved.user == secrets.mask(&turn.input.to_string())
        && heard.is_none_or(|heard| heard.interrupt_after_ms == turn.interrupt_after_ms.map(u64::from))
}

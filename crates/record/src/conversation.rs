//! A conversation as it happened, before any check. Text, calls and replays all end up here.

use suite::{Scenario, Turn};

use crate::{Call, Channel, Circumstances, Code, Fault, Heard, Json, Reply, TurnResult};

/// When we fall this far behind on a call, the agent hears a broken line and may give up on us.
const LAG_THAT_BREAKS_A_CALL_MS: u64 = 1000;

/// The turns of one attempt at a scenario, up to the one that ended it.
#[derive(Debug, Clone, Default)]
pub struct Conversation {
    /// In the order in which they happened.
    pub exchanges: Vec<Exchange>,
    /// What the channel let us see.
    pub channel: Channel,
    /// The call, if one was answered.
    pub call: Option<Box<Call>>,
    /// What surrounded it.
    pub circumstances: Option<Box<Circumstances>>,
    /// Whether it was read back from a report, in which secrets are masked.
    pub is_stored: bool,
    /// The turns that a caller made up, which follow the scenario's own.
    pub improvised: Vec<Turn>,
}

impl Conversation {
    /// What the customer did in a turn. `None` for one that a caller never came to make up.
    pub fn turn<'a>(&'a self, scenario: &'a Scenario, index: usize) -> Option<&'a Turn> {
        scenario.turns.get(index).or_else(|| self.improvised.get(index - scenario.turns.len()))
    }

    /// What the agent said before the first turn.
    pub fn greeting(&self) -> Option<&str> {
        let spoken = self.call.as_ref().and_then(|call| call.greeting.as_ref()).map(|greeting| &*greeting.text);
        spoken.or_else(|| self.circumstances.as_ref()?.greeting.as_deref())
    }

    /// Whether it broke off before the customer had done its part.
    pub fn was_cut_off(&self, scenario: &Scenario) -> bool {
        let is_broken = |last: &Exchange| {
            let ends_early = |fault: &Fault| matches!(fault.kind.code(), Code::CallerFailed | Code::RunStopped);
            (last.reply.is_none() && !last.is_skipped()) || last.faults.iter().any(ends_early)
        };
        self.exchanges.len() < scenario.turns.len() || self.exchanges.last().is_some_and(is_broken)
    }

    /// Whether it ran to its end with no turn skipped.
    pub fn had_every_turn(&self, scenario: &Scenario) -> bool {
        !self.was_cut_off(scenario) && !self.exchanges.iter().any(Exchange::is_skipped)
    }

    /// A conversation that went wrong before its first turn.
    pub fn broken(channel: Channel, fault: Fault) -> Self {
        Self { exchanges: vec![Exchange::broken(0, fault)], channel, ..Self::default() }
    }

    /// Notes why the conversation could not go on past its last turn.
    pub fn break_off(&mut self, fault: Fault) {
        match self.exchanges.last_mut() {
            Some(last) => last.faults.push(fault),
            None => self.exchanges.push(Exchange::broken(0, fault)),
        }
    }

    /// Gives each reply of a call the address of its part of the recording.
    pub fn link_replies_to_recording(&mut self) {
        let Some(recording) = self.call.as_ref().and_then(|call| call.recording.as_ref()) else { return };
        for exchange in &mut self.exchanges {
            let Some((reply, heard)) = exchange.reply.as_mut().zip(exchange.heard.as_ref()) else { continue };
            let [start, end] = heard.reply().unwrap_or([heard.caller_end().unwrap_or(0); 2]);
            let url = format!("{recording}#t={},{}", start as f64 / 1000.0, end as f64 / 1000.0);
            reply.audio = Some(serde_json::json!({"url": url, "mimeType": "audio/wav", "durationMs": end - start}));
        }
    }
}

/// One turn: what the customer did, and what came back.
#[derive(Debug, Clone, Default)]
pub struct Exchange {
    /// The turn's place in its scenario, from 0.
    pub index: usize,
    /// The reply, if there was one to check.
    pub reply: Option<Reply>,
    /// How long the customer waited.
    pub latency_ms: Option<u64>,
    /// By how much our own lateness could have changed this turn's timings.
    pub tester_lag_ms: u64,
    /// What went wrong.
    pub faults: Vec<Fault>,
    /// On a call, when and how the turn was heard.
    pub heard: Option<Box<Heard>>,
}

impl From<&TurnResult> for Exchange {
    fn from(turn: &TurnResult) -> Self {
        let value = |json: &Option<Json>| json.as_ref().map(Json::to_value);
        let acted = turn.tools.is_some() || turn.transferred_to.is_some() || turn.ended_call;
        let was_answered = !turn.assistant.is_empty() || turn.voice_metrics.is_some() || acted;
        let reply = was_answered.then(|| Reply {
            spoken: turn.assistant.clone(),
            summary: value(&turn.summary),
            tools: value(&turn.tools),
            state: value(&turn.state),
            audio: value(&turn.audio),
            voice_metrics: value(&turn.voice_metrics),
            transferred_to: turn.transferred_to.clone(),
            ended_call: turn.ended_call,
            finished_after: None,
        });
        let TurnResult { index, latency_ms, tester_lag_ms, .. } = *turn;
        Self { index, reply, latency_ms, tester_lag_ms, faults: turn.faults.clone(), heard: turn.heard.clone() }
    }
}

impl Exchange {
    /// A turn that got no reply.
    pub fn broken(index: usize, fault: Fault) -> Self {
        Self { index, faults: vec![fault], ..Self::default() }
    }

    /// Whether we were so late on a call that what the agent failed to do cannot be held against it.
    pub fn was_stalled(&self) -> bool {
        self.heard.is_some() && self.tester_lag_ms >= LAG_THAT_BREAKS_A_CALL_MS
    }

    /// Whether the turn was not taken, because the channel has no way to take it.
    pub fn is_skipped(&self) -> bool {
        self.reply.is_none() && self.faults.is_empty()
    }
}

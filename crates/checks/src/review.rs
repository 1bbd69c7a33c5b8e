//! Applies a scenario's assertions to the replies of one conversation.

use std::collections::BTreeSet;

use language::Utterance;
use record::{Check, Conversation, Exchange, Fault, Finding, Heard, Secrets, Status, TurnResult};
use suite::{Assertion, Case, Expectation, Metric};

use crate::Place;
use crate::doubt::{awaits_second_opinion, trusted_outcome};
use crate::finding::{finding, moment, shown};
use crate::messages::Messages;
use crate::observability::obstacle;
use crate::outcome::{Detail, Outcome};
use crate::subject::Subject;

pub(crate) struct Review<'a> {
    case: &'a Case<'a>,
    exchanges: &'a [Exchange],
    say: Messages,
    secrets: &'a Secrets,
    /// In order, the greeting first.
    replies: Vec<(Place, Subject<'a>)>,
}

impl<'a> Review<'a> {
    pub(crate) fn new(
        case: &'a Case<'a>,
        conversation: &'a Conversation,
        greeting: Option<&'a Exchange>,
        say: Messages,
        secrets: &'a Secrets,
    ) -> Self {
        let exchanges = &conversation.exchanges[..];
        let turns =
            exchanges.iter().map(|exchange| (Place::Turn(exchange.index), exchange, &exchanges[..=exchange.index]));
        let all = greeting.map(|exchange| (Place::Greeting, exchange, &exchanges[..0])).into_iter().chain(turns);
        let replies = all.filter_map(|(place, exchange, so_far)| {
            let reply = exchange.reply.as_ref()?;
            let read = if conversation.channel.is_call() { Utterance::recognised } else { Utterance::written };
            let (scenario, words) = (case.scenario, read(&reply.spoken));
            Some((place, Subject { scenario, conversation, so_far, exchange, reply, words, say, secrets }))
        });
        Self { case, exchanges, say, secrets, replies: replies.collect() }
    }

    /// Each turn with its checks and findings.
    pub(crate) fn verdicts(&self) -> Vec<TurnResult> {
        let mut turns: Vec<_> = self.exchanges.iter().map(|exchange| self.turn(exchange)).collect();
        for assertion in &self.case.scenario.expect {
            let (place, mut outcome) = self.over_conversation(&assertion.expectation);
            let index = match place {
                Place::Turn(index) => index,
                Place::Greeting => {
                    outcome.reword(|message| self.say.in_greeting(message));
                    0
                }
            };
            self.record(assertion, true, outcome, self.reply_at(place).and_then(Subject::heard), &mut turns[index]);
        }
        turns
    }

    /// The replies on which a verdict waits for the second recogniser.
    pub(crate) fn unconfirmed(&self) -> BTreeSet<Place> {
        let scenario = self.case.scenario;
        let is_open =
            |assertion: &&Assertion| self.over_conversation(&assertion.expectation).1.status() == Status::Inconclusive;
        let open: Vec<_> = scenario.expect.iter().filter(is_open).collect();
        let waits = |place: Place| {
            let own = if let Place::Turn(index) = place { &scenario.turns[index].expect[..] } else { &[] };
            let mut expectations = own.iter().chain(open.iter().copied()).map(|assertion| &assertion.expectation);
            expectations.any(|expectation| awaits_second_opinion(expectation, &self.outcome(expectation, place)))
        };
        self.replies.iter().map(|(place, _)| *place).filter(|place| waits(*place)).collect()
    }

    fn reply_at(&self, place: Place) -> Option<&Subject<'a>> {
        self.replies.binary_search_by_key(&place, |(place, _)| *place).ok().map(|at| &self.replies[at].1)
    }

    fn turn(&self, exchange: &Exchange) -> TurnResult {
        let (script, heard) = (&self.case.scenario.turns[exchange.index], exchange.heard.as_deref());
        let mut turn = TurnResult {
            index: exchange.index,
            user: script.input.to_string(),
            latency_ms: exchange.latency_ms,
            tester_lag_ms: exchange.tester_lag_ms,
            skipped: exchange.is_skipped(),
            checks: Vec::with_capacity(script.expect.len()),
            ..TurnResult::default()
        };
        self.secrets.mask_string(&mut turn.user);
        for fault in &exchange.faults {
            let detail = Detail::new(fault.kind.code(), self.say.fault(fault));
            let at_ms = fault.at_ms.or_else(|| heard?.caller_end());
            let findings = if fault.kind.blames_agent() { &mut turn.failures } else { &mut turn.inconclusive };
            findings.push(finding(detail, self.case.location(script.position), at_ms, self.secrets));
            turn.faults.push(Fault { detail: shown(&fault.detail, self.secrets), ..*fault });
        }
        for assertion in &script.expect {
            let outcome = self.outcome(&assertion.expectation, Place::Turn(exchange.index));
            self.record(assertion, false, outcome, heard, &mut turn);
        }
        turn
    }

    fn outcome(&self, expectation: &Expectation, place: Place) -> Outcome {
        let applies = |subject: &&Subject<'_>| match place {
            Place::Turn(index) => {
                obstacle(expectation, subject.conversation.channel, index, &subject.scenario.turns[index]).is_none()
            }
            Place::Greeting => {
                expectation.reads_words()
                    || matches!(expectation.metric(), Some(Metric::SilenceMs | Metric::AsrConfidence))
            }
        };
        self.reply_at(place).filter(applies).map_or(Outcome::Skipped, |subject| trusted_outcome(expectation, subject))
    }

    /// A scenario's assertion, and where its verdict belongs: on the offending reply, else on the last turn.
    fn over_conversation(&self, expectation: &Expectation) -> (Place, Outcome) {
        let last = self.exchanges.last().expect("a conversation has a first turn");
        let (end, is_prohibition) = (Place::Turn(last.index), expectation.is_prohibition());
        let (mut doubt, mut latest) = (None, Outcome::Skipped);
        for &(place, _) in &self.replies {
            match self.outcome(expectation, place) {
                failed @ Outcome::Failed(_) if is_prohibition => return (place, failed),
                Outcome::Passed if !is_prohibition => return (end, Outcome::Passed),
                unsure @ Outcome::Inconclusive(_) => doubt = doubt.or(Some((place, unsure))),
                Outcome::Skipped => {}
                outcome => latest = outcome,
            }
        }
        // The turns that never happened might have met the requirement, or broken the prohibition.
        let was_cut_off =
            self.exchanges.len() < self.case.scenario.turns.len() || (last.reply.is_none() && !last.is_skipped());
        if was_cut_off || (!is_prohibition && self.exchanges.iter().any(Exchange::is_skipped)) {
            latest = Outcome::Skipped;
        }
        latest.reword(|message| self.say.in_no_reply(message));
        doubt.unwrap_or((end, latest))
    }

    fn record(
        &self,
        assertion: &Assertion,
        scenario_level: bool,
        outcome: Outcome,
        heard: Option<&Heard>,
        turn: &mut TurnResult,
    ) {
        let expectation = &assertion.expectation;
        let id = expectation.id();
        turn.checks.push(Check { kind: expectation.name().into(), id, scenario_level, status: outcome.status() });
        let (detail, findings) = match outcome {
            Outcome::Failed(detail) => (detail, &mut turn.failures),
            Outcome::Inconclusive(detail) => (detail, &mut turn.inconclusive),
            Outcome::Passed | Outcome::Skipped => return,
        };
        let at_ms = heard.and_then(|heard| moment(expectation, heard));
        let found = finding(detail, self.case.location(assertion.position), at_ms, self.secrets);
        findings.push(Finding { severity: assertion.severity, check: Some(id), scenario_level, ..found });
    }
}

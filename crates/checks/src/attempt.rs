//! Checks a whole conversation, and turns it into what a report may hold.

use language::{Locale, Utterance};
use record::{Attempt, Check, Conversation, Exchange, Finding, Json, Reply, Secrets, Status, TurnResult};
use serde_json::Value;
use suite::{Assertion, Case, Position, Severity};

use crate::assertions::evaluate;
use crate::messages::Messages;
use crate::observability::{can_check, concerns};
use crate::outcome::{Detail, Outcome};
use crate::subject::Subject;

/// How much of a text a finding keeps. The turn itself keeps the whole reply.
const MAX_FINDING_CHARS: usize = 600;

/// Gives verdicts on conversations.
#[derive(Debug, Clone, Copy)]
pub struct Checker<'a> {
    /// The language of the messages.
    pub locale: Locale,
    /// What must not appear in the verdicts. Assertions see the real values.
    pub secrets: &'a Secrets,
}

impl Checker<'_> {
    /// Evaluates the scenario's assertions on the conversation.
    pub fn check(&self, case: &Case<'_>, conversation: Conversation) -> Attempt {
        let replies = conversation.exchanges.iter().filter_map(|exchange| exchange.reply.as_ref());
        let secrets = self.secrets.with_those_in(replies.flat_map(Reply::evidence));
        let review = Review { case, conversation: &conversation, say: Messages(self.locale), secrets: &secrets };
        let mut turns = review.verdicts();
        for (turn, exchange) in turns.iter_mut().zip(conversation.exchanges) {
            turn.assertions = turn.checks.len();
            turn.passed = turn.status() <= Status::Passed;
            keep_reply(turn, exchange.reply.unwrap_or_default(), &secrets);
        }
        Attempt { passed: Status::of(&turns) <= Status::Passed, turns }
    }
}

struct Review<'a> {
    case: &'a Case<'a>,
    conversation: &'a Conversation,
    say: Messages,
    secrets: &'a Secrets,
}

impl<'a> Review<'a> {
    fn verdicts(&self) -> Vec<TurnResult> {
        let exchanges = &self.conversation.exchanges;
        let subjects: Vec<_> = exchanges.iter().map(|exchange| self.subject(exchange)).collect();
        let mut turns: Vec<_> = exchanges.iter().zip(&subjects).map(|(e, subject)| self.turn(e, subject.as_ref())).collect();
        for assertion in self.case.scenario.expect.iter().filter(|_| !subjects.is_empty()) {
            let (at, outcome) = self.over_conversation(assertion, &subjects);
            self.record(assertion, true, outcome, &mut turns[at]);
        }
        turns
    }

    fn subject(&self, exchange: &'a Exchange) -> Option<Subject<'a>> {
        let reply = exchange.reply.as_ref()?;
        Some(Subject {
            scenario: self.case.scenario,
            channel: self.conversation.channel,
            exchange,
            reply,
            words: Utterance::written(&reply.spoken),
            say: self.say,
            secrets: self.secrets,
        })
    }

    fn turn(&self, exchange: &Exchange, subject: Option<&Subject<'_>>) -> TurnResult {
        let script = &self.case.scenario.turns[exchange.index];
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
            let finding = self.finding(Detail::new(fault.kind.code(), self.say.fault(fault)), script.position);
            if fault.kind.blames_agent() { turn.failures.push(finding) } else { turn.inconclusive.push(finding) }
        }
        for assertion in &script.expect {
            let outcome = subject.map_or(Outcome::Skipped, |subject| self.outcome(assertion, subject));
            self.record(assertion, false, outcome, &mut turn);
        }
        turn
    }

    fn outcome(&self, assertion: &Assertion, subject: &Subject<'_>) -> Outcome {
        if can_check(&assertion.expectation, self.conversation.channel) {
            evaluate(&assertion.expectation, subject)
        } else {
            Outcome::Skipped
        }
    }

    /// A scenario's assertion, and the turn that its verdict belongs to: the offending one, else the last.
    fn over_conversation(&self, assertion: &Assertion, subjects: &[Option<Subject<'_>>]) -> (usize, Outcome) {
        let (expectation, script, last) = (&assertion.expectation, &self.case.scenario.turns, subjects.len() - 1);
        // One that concerns no turn at all is tried on each, so that it says what is missing.
        let concerns_some = script.iter().enumerate().any(|(index, turn)| concerns(expectation, index, turn));
        let is_concerned = |index| !concerns_some || concerns(expectation, index, &script[index]);
        let replies = subjects.iter().enumerate().filter_map(|(at, subject)| Some((at, subject.as_ref()?)));
        let outcomes = replies.filter(|(_, s)| is_concerned(s.exchange.index)).map(|(at, s)| (at, self.outcome(assertion, s)));

        let decisive = if expectation.is_prohibition() { Status::Failed } else { Status::Passed };
        let (mut doubt, mut latest) = (None, Outcome::Skipped);
        for (at, outcome) in outcomes {
            match outcome.status() {
                Status::Failed if decisive == Status::Failed => return (at, outcome),
                Status::Passed if decisive == Status::Passed => return (last, outcome),
                Status::Inconclusive => doubt = doubt.or(Some((at, outcome))),
                Status::Skipped => {}
                _ => latest = outcome,
            }
        }
        // The turns that never happened might have met the requirement, or broken the prohibition.
        let exchanges = &self.conversation.exchanges;
        let was_cut_off = exchanges.len() < script.len() || (subjects[last].is_none() && !exchanges[last].is_skipped());
        let has_skipped_turns = exchanges.iter().any(Exchange::is_skipped);
        if was_cut_off || (has_skipped_turns && decisive == Status::Passed) {
            return doubt.unwrap_or((last, Outcome::Skipped));
        }
        latest.reword(|message| self.say.in_no_reply(message));
        doubt.unwrap_or((last, latest))
    }

    fn record(&self, assertion: &Assertion, scenario_level: bool, outcome: Outcome, turn: &mut TurnResult) {
        let (kind, id) = (assertion.expectation.name().into(), assertion.expectation.id());
        turn.checks.push(Check { kind, id, scenario_level, status: outcome.status() });
        let (detail, findings) = match outcome {
            Outcome::Failed(detail) => (detail, &mut turn.failures),
            Outcome::Inconclusive(detail) => (detail, &mut turn.inconclusive),
            Outcome::Passed | Outcome::Skipped => return,
        };
        let finding = self.finding(detail, assertion.position);
        findings.push(Finding { severity: assertion.severity, check: Some(id), scenario_level, ..finding });
    }

    fn finding(&self, detail: Detail, position: Position) -> Finding {
        // Masked before it is cut, or half a key would survive.
        let shown = |mut text: String| {
            self.secrets.mask_string(&mut text);
            match text.char_indices().nth(MAX_FINDING_CHARS) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text,
            }
        };
        Finding {
            code: detail.code,
            message: shown(detail.message),
            severity: Severity::Critical,
            check: None,
            scenario_level: false,
            location: Some(self.case.location(position)),
            expected: detail.expected.map(shown),
            actual: detail.actual.map(shown),
        }
    }
}

fn keep_reply(turn: &mut TurnResult, mut reply: Reply, secrets: &Secrets) {
    // Every turn would repeat all those before it.
    reply.summary.as_mut().and_then(Value::as_object_mut).map(|summary| summary.shift_remove("transcript"));
    let keep = |evidence: Option<Value>| {
        evidence.map(|mut value| {
            secrets.mask_value(&mut value);
            Json::from(&value)
        })
    };
    turn.assistant = reply.spoken;
    secrets.mask_string(&mut turn.assistant);
    turn.summary = keep(reply.summary);
    turn.tools = keep(reply.tools);
    turn.state = keep(reply.state);
    turn.audio = keep(reply.audio);
    turn.voice_metrics = keep(reply.voice_metrics);
}

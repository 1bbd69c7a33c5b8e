//! Applies a scenario's assertions to the replies of one conversation.

use std::collections::BTreeSet;

use language::Utterance;
use record::{Check, Code, Conversation, Exchange, Fault, Finding, Heard, Improvised, Secrets, Status, TurnResult};
use suite::{Assertion, Case, Expectation, Input, Metric, Rubric, Turn};

use crate::assertions::Hearing;
use crate::doubt::{awaits_second_opinion, trusted_outcome};
use crate::finding::{finding, moment, shown};
use crate::judge::quotes;
use crate::messages::Messages;
use crate::observability::obstacle;
use crate::outcome::{Detail, Outcome};
use crate::subject::Subject;
use crate::{Checker, Place};

pub(crate) struct Review<'a> {
    case: &'a Case<'a>,
    conversation: &'a Conversation,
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
        checker: Checker<'a>,
    ) -> Self {
        let (Checker { secrets, judge, .. }, say) = (checker, Messages(checker.locale));
        let exchanges = &conversation.exchanges[..];
        let turns =
            exchanges.iter().map(|exchange| (Place::Turn(exchange.index), exchange, &exchanges[..=exchange.index]));
        let all = greeting.map(|exchange| (Place::Greeting, exchange, &exchanges[..0])).into_iter().chain(turns);
        let replies = all.filter_map(|(place, exchange, so_far)| {
            let reply = exchange.reply.as_ref()?;
            let read = if conversation.channel.is_call() { Utterance::recognised } else { Utterance::written };
            let (scenario, words) = (case.scenario, read(&reply.spoken));
            Some((place, Subject { scenario, conversation, so_far, exchange, reply, words, judge, say, secrets }))
        });
        Self { case, conversation, exchanges, say, secrets, replies: replies.collect() }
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
            let mut expectations =
                self.own_assertions(place).iter().chain(open.iter().copied()).map(|assertion| &assertion.expectation);
            expectations.any(|expectation| awaits_second_opinion(expectation, &self.outcome(expectation, place)))
        };
        self.replies.iter().map(|(place, _)| *place).filter(|place| waits(*place)).collect()
    }

    /// Asks a remote judge all that the verdicts will need.
    pub(crate) async fn consult_judge(&self) {
        let scenario_level = self.case.scenario.expect.iter();
        let (of_whole, of_each): (Vec<_>, Vec<_>) =
            scenario_level.partition(|it| custom_criteria(&it.expectation).is_some());
        for (place, subject) in &self.replies {
            let second =
                subject.heard().and_then(|heard| heard.second_opinion.as_deref()).map(|words| subject.reheard(words));
            for assertion in self.own_assertions(*place).iter().chain(of_each.iter().copied()) {
                let Expectation::SemanticJudge { rubric, criteria } = &assertion.expectation else { continue };
                for subject in [Some(subject), second.as_ref()].into_iter().flatten() {
                    Hearing { rubric: *rubric, criteria, subject, whole_conversation: false }.hold().await;
                }
            }
        }
        for assertion in of_whole {
            if let Some(hearing) = self.hearing_of_whole(&assertion.expectation) {
                hearing.hold().await;
            }
        }
    }

    fn own_assertions(&self, place: Place) -> &'a [Assertion] {
        match place {
            Place::Turn(index) => self.case.scenario.turns.get(index).map_or(&[], |turn| &turn.expect),
            Place::Greeting => &[],
        }
    }

    fn script(&self, index: usize) -> Option<&'a Turn> {
        self.conversation.turn(self.case.scenario, index)
    }

    fn reply_at(&self, place: Place) -> Option<&Subject<'a>> {
        self.replies.binary_search_by_key(&place, |(place, _)| *place).ok().map(|at| &self.replies[at].1)
    }

    fn turn(&self, exchange: &Exchange) -> TurnResult {
        let (scenario, script, heard) = (self.case.scenario, self.script(exchange.index), exchange.heard.as_deref());
        let position = script.map(|turn| turn.position).or(scenario.caller.as_ref().map(|brief| brief.position));
        let assertions = self.own_assertions(Place::Turn(exchange.index));
        let mut turn = TurnResult {
            index: exchange.index,
            user: script.map(|turn| turn.input.to_string()).unwrap_or_default(),
            latency_ms: exchange.latency_ms,
            tester_lag_ms: exchange.tester_lag_ms,
            skipped: exchange.is_skipped(),
            checks: Vec::with_capacity(assertions.len()),
            ..TurnResult::default()
        };
        self.secrets.mask_string(&mut turn.user);
        turn.improvised = script.filter(|_| exchange.index >= scenario.turns.len()).map(|made_up| {
            let input = made_up.input.text().map_or_else(|| made_up.input.clone(), |_| Input::User(turn.user.clone()));
            Box::new(Improvised { input, interrupt_after_ms: made_up.interrupt_after_ms })
        });
        for fault in &exchange.faults {
            let detail = Detail::new(fault.kind.code(), self.say.fault(fault));
            let at_ms = fault.at_ms.or_else(|| heard?.caller_end());
            let findings = if fault.kind.blames_agent() { &mut turn.failures } else { &mut turn.inconclusive };
            findings.push(finding(detail, self.case.location(position.unwrap_or_default()), at_ms, self.secrets));
            turn.faults.push(Fault { detail: shown(&fault.detail, self.secrets), ..*fault });
        }
        for assertion in assertions {
            let outcome = self.outcome(&assertion.expectation, Place::Turn(exchange.index));
            self.record(assertion, false, outcome, heard, &mut turn);
        }
        turn
    }

    fn outcome(&self, expectation: &Expectation, place: Place) -> Outcome {
        let applies = |subject: &&Subject<'_>| match place {
            Place::Turn(index) => {
                let channel = subject.conversation.channel;
                self.script(index).is_some_and(|turn| obstacle(expectation, channel, index, turn).is_none())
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
        if custom_criteria(expectation).is_some() {
            return self.judge_whole(expectation).unwrap_or((end, Outcome::Skipped));
        }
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
        if self.was_cut_off() || (!is_prohibition && self.exchanges.iter().any(Exchange::is_skipped)) {
            latest = Outcome::Skipped;
        }
        latest.reword(|message| self.say.in_no_reply(message));
        doubt.unwrap_or((end, latest))
    }

    fn was_cut_off(&self) -> bool {
        let is_broken = |last: &Exchange| {
            (last.reply.is_none() && !last.is_skipped())
                || last.faults.iter().any(|it| it.kind.code() == Code::CallerFailed)
        };
        self.exchanges.len() < self.case.scenario.turns.len() || self.exchanges.last().is_some_and(is_broken)
    }

    /// Free-form criteria may forbid or require, so on a scenario they are put to the judge once, for all its replies.
    fn hearing_of_whole<'s>(&'s self, expectation: &'s Expectation) -> Option<Hearing<'s>> {
        let (criteria, (_, subject)) = custom_criteria(expectation).zip(self.replies.last())?;
        let is_whole = !self.was_cut_off() && !self.exchanges.iter().any(Exchange::is_skipped);
        is_whole.then_some(Hearing { rubric: Rubric::Custom, criteria, subject, whole_conversation: true })
    }

    fn judge_whole(&self, expectation: &Expectation) -> Option<(Place, Outcome)> {
        let hearing = self.hearing_of_whole(expectation)?;
        let ruling = hearing.ruling();
        let evidence =
            ruling.as_ref().ok().filter(|ruling| !ruling.passed).and_then(|ruling| ruling.evidence.as_deref());
        let offending = evidence.and_then(|quote| self.replies.iter().find(|(_, it)| quotes(it.words.as_str(), quote)));
        let (place, subject) = offending.or(self.replies.last())?;
        Some((*place, hearing.outcome(ruling, subject.words.as_str())))
    }

    fn record(
        &self,
        assertion: &Assertion,
        scenario_level: bool,
        outcome: Outcome,
        heard: Option<&Heard>,
        turn: &mut TurnResult,
    ) {
        let Assertion { ref expectation, id, .. } = *assertion;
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

fn custom_criteria(expectation: &Expectation) -> Option<&str> {
    match expectation {
        Expectation::SemanticJudge { rubric: Rubric::Custom, criteria } => Some(criteria),
        _ => None,
    }
}

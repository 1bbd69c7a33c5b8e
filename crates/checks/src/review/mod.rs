//! Applies a scenario's assertions to the replies of one conversation.

mod whole;

use std::collections::BTreeSet;

use language::Utterance;
use record::{Check, Conversation, Exchange, FaultKind, Finding, Improvised, Status, TurnResult};
use suite::{Assertion, Case, Expectation, Input, Metric, Turn};
use whole::custom_criteria;

use crate::assertions::Hearing;
use crate::doubt::{awaits_second_opinion, trusted_outcome};
use crate::finding::{finding, moment, note_fault};
use crate::messages::Messages;
use crate::observability::obstacle;
use crate::outcome::Outcome;
use crate::subject::Subject;
use crate::{Checker, Place};

pub(crate) struct Review<'a> {
    case: &'a Case<'a>,
    conversation: &'a Conversation,
    exchanges: &'a [Exchange],
    say: Messages,
    checker: Checker<'a>,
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
        let exchanges = &conversation.exchanges[..];
        let turns =
            exchanges.iter().map(|exchange| (Place::Turn(exchange.index), exchange, &exchanges[..=exchange.index]));
        let all = greeting.map(|exchange| (Place::Greeting, exchange, &exchanges[..0])).into_iter().chain(turns);
        let replies = all.filter_map(|(place, exchange, so_far)| {
            Some((place, subject(case, conversation, exchange, so_far, checker)?))
        });
        Self { case, conversation, exchanges, say: Messages(checker.locale), checker, replies: replies.collect() }
    }

    /// Each turn with its checks and findings.
    pub(crate) fn verdicts(&self) -> Vec<TurnResult> {
        let scenario = self.case.scenario;
        let mut turns: Vec<_> = self.exchanges.iter().map(|exchange| self.turn(exchange)).collect();
        let (opening, end) = (self.opening().unwrap_or(Place::Turn(0)), Place::Turn(turns.len() - 1));
        let of_opening = scenario.greeting_checks().iter().map(|it| (it, (opening, self.of_opening(&it.expectation))));
        let of_goal = scenario.answering().map(|script| (&script.until, self.goal(&script.until.expectation)));
        let of_whole = scenario.expect.iter().map(|it| (it, self.over_conversation(&it.expectation)));
        let of_backend = scenario.final_checks().iter().zip(self.after_conversation().into_iter().map(|it| (end, it)));
        for (assertion, (place, mut outcome)) in of_opening.chain(of_goal).chain(of_whole).chain(of_backend) {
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

    /// Where the agent's first words are, on a channel that would show a greeting.
    fn opening(&self) -> Option<Place> {
        let first = self.replies.iter().find(|(_, it)| !it.words.as_str().is_empty()).or(self.replies.first());
        first.map(|(place, _)| *place).filter(|_| self.conversation.channel.shows_greeting)
    }

    fn of_opening(&self, expectation: &Expectation) -> Outcome {
        // A greeting that could not be recognised leaves a fault of ours on the first turn.
        let is_known = !self.exchanges[0].faults.iter().any(|fault| fault.kind == FaultKind::Tester);
        self.opening().filter(|_| is_known).map_or(Outcome::Skipped, |place| self.outcome(expectation, place))
    }

    /// The replies on which a verdict waits for the second recogniser.
    pub(crate) fn unconfirmed(&self) -> BTreeSet<Place> {
        let scenario = self.case.scenario;
        let is_open =
            |assertion: &&Assertion| self.over_conversation(&assertion.expectation).1.status() == Status::Inconclusive;
        let open: Vec<_> =
            scenario.expect.iter().chain(scenario.answering().map(|it| &it.until)).filter(is_open).collect();
        let waits = |place: Place| {
            let mut expectations =
                self.checks_at(place).chain(open.iter().copied()).map(|assertion| &assertion.expectation);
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
            for assertion in self.checks_at(*place).chain(of_each.iter().copied()) {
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

    /// The reply's own assertions, and the greeting's if it is the opening.
    fn checks_at(&self, place: Place) -> impl Iterator<Item = &'a Assertion> {
        let of_opening = if self.opening() == Some(place) { self.case.scenario.greeting_checks() } else { &[] };
        self.own_assertions(place).iter().chain(of_opening)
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
        self.checker.secrets.mask_string(&mut turn.user);
        turn.improvised = script.filter(|_| exchange.index >= scenario.turns.len()).map(|made_up| {
            let input = made_up.input.text().map_or_else(|| made_up.input.clone(), |_| Input::User(turn.user.clone()));
            Box::new(Improvised { input, interrupt_after_ms: made_up.interrupt_after_ms })
        });
        for fault in &exchange.faults {
            // A hook's fault names its own line.
            let position = Some(position.unwrap_or_default()).filter(|_| fault.kind != FaultKind::Hook);
            note_fault(&mut turn, fault, position.map(|at| self.case.location(at)), heard, self.checker);
        }
        for assertion in assertions {
            let outcome = self.outcome(&assertion.expectation, Place::Turn(exchange.index));
            self.record(assertion, false, outcome, heard, &mut turn);
        }
        turn
    }

    fn outcome(&self, expectation: &Expectation, place: Place) -> Outcome {
        let subject = self.reply_at(place).filter(|_| self.applies(expectation, place));
        subject.map_or(Outcome::Skipped, |subject| trusted_outcome(expectation, subject))
    }

    fn applies(&self, expectation: &Expectation, place: Place) -> bool {
        let channel = self.conversation.channel;
        match place {
            Place::Turn(index) => {
                self.script(index).is_some_and(|turn| obstacle(expectation, channel, index, turn).is_none())
            }
            Place::Greeting => {
                expectation.reads_words()
                    || channel.is_call()
                        && matches!(expectation.metric(), Some(Metric::SilenceMs | Metric::AsrConfidence))
            }
        }
    }

    fn record(
        &self,
        assertion: &Assertion,
        scenario_level: bool,
        outcome: Outcome,
        heard: Option<&record::Heard>,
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
        let found = finding(detail, Some(self.case.location(assertion.position)), at_ms, self.checker.secrets);
        findings.push(Finding { severity: assertion.severity, check: Some(id), scenario_level, ..found });
    }
}

fn subject<'a>(
    case: &Case<'a>,
    conversation: &'a Conversation,
    exchange: &'a Exchange,
    so_far: &'a [Exchange],
    Checker { locale, secrets, judge }: Checker<'a>,
) -> Option<Subject<'a>> {
    let reply = exchange.reply.as_ref()?;
    let read = if conversation.channel.is_call() { Utterance::recognised } else { Utterance::written };
    let (scenario, words, say) = (case.scenario, read(&reply.spoken), Messages(locale));
    Some(Subject { scenario, conversation, so_far, exchange, reply, words, sums_up: false, judge, say, secrets })
}

//! The suite and its scenarios.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::assertion::assertion;
use super::caller::brief;
use super::fields::{Fields, Stray};
use super::merchant::merchant_keys;
use super::turn::{greeting, timing, turn};
use super::values::{choice, list, locale, milliseconds, number_where, text, text_or_empty, text_where};
use super::{Context, Step, staging};
use crate::document::{Content, Node};
use crate::{Direction, Expectation, Problem, Scenario, Suite};

const ID: &str = "lower-case letters, digits, `_` and `-`, starting with a letter or digit";
const MAX_CASES: usize = 10_000;

/// Collects a suite's scenarios as the parser hands them over.
#[derive(Default)]
pub(crate) struct Scenarios {
    decoded: Vec<Scenario>,
    seen: usize,
    lines_by_id: HashMap<String, u32>,
    /// Problems that stand only if the suite, which may name its merchant further down, turns out to have none.
    without_merchant: Vec<Problem>,
}

impl Scenarios {
    pub(crate) fn add(&mut self, node: &Node<'_>, cx: &mut Context<'_>) {
        let index = Step::Index(self.seen);
        self.seen += 1;
        let scenario = cx.within(Step::Key("scenarios"), |cx| cx.within(index, |cx| self.scenario(node, cx)));
        match scenario {
            Some(scenario) if !scenario.cases.is_empty() => self.decoded.extend(expand(scenario)),
            other => self.decoded.extend(other),
        }
    }

    pub(crate) fn into_suite(mut self, root: &Node<'_>, cx: &mut Context<'_>) -> Option<Suite> {
        let path = cx.file.path.into();
        let mut fields = Fields::of(root, cx)?;
        if let Some(Content::List(aliased)) = fields.get("scenarios").map(|node| &node.content) {
            aliased.iter().for_each(|node| self.add(node, fields.cx));
        }
        let name = fields.required("name", text);
        let description = fields.optional("description", text_or_empty);
        let (merchant, merchant_ref) = merchant_keys(&mut fields);
        let tags = fields.given("tags", list(0, text)).unwrap_or_default();
        let language = fields.optional("language", locale);
        let greeting = fields.optional("greeting", greeting);
        let timing = timing(&mut fields);
        let staging = staging::staging(&mut fields);
        let budgets = fields.given("budgets", list(0, staging::budget)).unwrap_or_default();
        fields.required("scenarios", |node, cx| match self.seen {
            0 => list(1, |_, _| Some(()))(node, cx),
            _ => None,
        });
        if !names_merchant(&fields) {
            fields.cx.problems.append(&mut self.without_merchant);
        }
        fields.finish(Stray::Warning);

        for scenario in &mut self.decoded {
            scenario.merchant = scenario.merchant.take().or_else(|| merchant.clone());
            scenario.tags.extend(tags.iter().filter(|tag| !scenario.tags.contains(tag)).cloned().collect::<Vec<_>>());
            scenario.language = scenario.language.or(language);
            scenario.greeting = scenario.greeting.take().or_else(|| greeting.clone());
            scenario.timing = scenario.timing.or(timing);
            scenario.is_staged |= !staging.is_empty();
            scenario.staging.timezone = scenario.staging.timezone.take().or_else(|| staging.timezone.clone());
            for (name, value) in &staging.vars {
                scenario.staging.vars.entry(name).or_insert_with(|| value.clone());
            }
        }
        let scenarios = self.decoded;
        let mut suite = Suite {
            name: name?,
            description,
            merchant,
            merchant_ref,
            tags,
            language,
            greeting,
            timing,
            staging,
            budgets,
            scenarios,
            path,
            environment: Default::default(),
        };
        if cx.has_braces || suite.scenarios.iter().any(|scenario| scenario.is_staged) {
            super::templates::check(&mut suite, cx);
        }
        Some(suite)
    }

    fn scenario(&mut self, node: &Node<'_>, cx: &mut Context<'_>) -> Option<Scenario> {
        let is_rate = |rate| rate > 0.0 && rate <= 1.0;
        let mut fields = Fields::of(node, cx)?;
        let id = fields.required("id", |node, cx| self.unique_id(node, cx));
        let title = fields.optional("title", text);
        let description = fields.optional("description", text_or_empty);
        let business_risk = fields.optional("businessRisk", text);
        let source = fields.optional("source", choice).unwrap_or_default();
        let (merchant, merchant_ref) = merchant_keys(&mut fields);
        let tags = fields.given("tags", list(0, text)).unwrap_or_default();
        let min_pass_rate = fields.optional("minPassRate", number_where("a share above 0 and up to 1", is_rate));
        let language = fields.optional("language", locale);
        let greeting = fields.optional("greeting", greeting);
        let timing = timing(&mut fields);
        let quarantine = fields.optional("quarantine", staging::quarantine);
        let staging = staging::staging(&mut fields);
        let cases = fields.given("cases", cases).unwrap_or_default();
        let connect = fields.optional("connect", staging::connect);
        let direction = fields.optional("direction", choice);
        let (trigger, answer_after_ms) = match direction {
            Some(Direction::Outbound) => {
                (fields.required("trigger", staging::hook), fields.optional("answerAfterMs", milliseconds))
            }
            _ => (fields.given("trigger", only_outbound), fields.given("answerAfterMs", only_outbound)),
        };
        let finally = fields.optional("finally", staging::finally);
        let has_turns = fields.get("turns").is_some();
        let caller = fields.optional("caller", |node, cx| brief(node, has_turns, cx));
        let turns = match fields.get("caller") {
            Some(_) => Some(fields.given("turns", list(1, turn)).unwrap_or_default()),
            None => fields.required("turns", list(1, turn)),
        };
        let expect = fields.given("expect", list(0, assertion)).unwrap_or_default();
        let has_merchant = names_merchant(&fields);
        fields.finish(Stray::Error);

        let (id, turns) = id.zip(turns)?;
        let title = title.unwrap_or_else(|| id.clone());
        let scenario = Scenario {
            id,
            title,
            description,
            business_risk,
            source,
            merchant,
            merchant_ref,
            tags,
            min_pass_rate,
            language,
            greeting,
            timing,
            is_staged: !(staging.is_empty() && cases.is_empty())
                || connect.is_some()
                || trigger.is_some()
                || finally.is_some(),
            quarantine,
            staging,
            cases,
            connect,
            direction,
            trigger,
            answer_after_ms,
            turns,
            caller,
            expect,
            finally,
        };
        warn_of_cut_replies(&scenario, cx);
        let needs_merchant = scenario.assertions().find(|a| matches!(a.expectation, Expectation::PricesMatchMerchant));
        if let (Some(assertion), false) = (needs_merchant, has_merchant) {
            cx.error(&assertion.position.span(), "`prices_match_merchant` has no prices to compare with")
                .help("give the scenario or the suite a `merchant` or `merchantRef`");
            self.without_merchant.extend(cx.problems.pop());
        }
        Some(scenario)
    }

    fn unique_id(&mut self, node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
        let id = text_where(ID, is_id)(node, cx)?;
        if let Some(line) = self.lines_by_id.insert(id.clone(), cx.position(node).line) {
            cx.error(&node.span, format!("the id `{id}` is already used on line {line}"))
                .help("baselines know a scenario by its id, so each needs its own");
        }
        Some(id)
    }
}

fn is_id(id: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    id.starts_with(is_plain) && id.chars().all(|c| is_plain(c) || c == '_' || c == '-')
}

fn only_outbound<T>(node: &Node<'_>, cx: &mut Context<'_>) -> Option<T> {
    cx.error(&node.span, "this is for a call that the agent places").help("add `direction: outbound`");
    None
}

/// Each case's variables, with an `id` among them.
fn cases(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Vec<Map<String, Value>>> {
    let (mut cases, mut ids) = (list(1, staging::variables)(node, cx)?, HashSet::new());
    if cases.len() > MAX_CASES {
        return cx.expected(&format!("at most {MAX_CASES} cases"), node);
    }
    for (number, case) in (1..).zip(&mut cases) {
        let id = case.entry("id").or_insert(Value::from(number));
        *id = id.as_str().map_or_else(|| id.to_string(), Into::into).into();
        if !id.as_str().is_some_and(is_id) || !ids.insert(id.clone()) {
            cx.error(&node.span, format!("case {number} needs an `id` of its own, of {ID}"));
        }
    }
    Some(cases)
}

fn expand(mut scenario: Scenario) -> impl Iterator<Item = Scenario> {
    std::mem::take(&mut scenario.cases).into_iter().map(move |case| {
        let (mut one, id) = (scenario.clone(), case["id"].as_str().unwrap_or_default());
        (one.id, one.title) = (format!("{}.{id}", one.id), format!("{} ({id})", one.title));
        one.staging.vars.extend(case);
        one
    })
}

fn names_merchant(fields: &Fields<'_, '_, '_>) -> bool {
    fields.get("merchant").or(fields.get("merchantRef")).is_some()
}

fn warn_of_cut_replies(scenario: &Scenario, cx: &mut Context<'_>) {
    let cut_short = scenario.turns.windows(2).filter(|pair| pair[1].interrupt_after_ms.is_some());
    for assertion in cut_short.flat_map(|pair| &pair[0].expect).filter(|a| !a.expectation.is_prohibition()) {
        cx.warning(&assertion.position.span(), "the next turn interrupts the reply that this checks")
            .help("if the reply is cut before it meets the requirement, the check is inconclusive");
    }
}

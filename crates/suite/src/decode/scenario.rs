//! The suite, its scenarios and their turns.

use std::collections::HashMap;

use super::assertion::assertion;
use super::fields::{Fields, Stray};
use super::merchant::merchant_keys;
use super::values::{boolean, choice, list, milliseconds, number_where, text, text_or_empty, text_where};
use super::{Context, Step};
use crate::document::{Content, Node};
use crate::{Brief, Expectation, Input, Problem, Scenario, Suite, Timing, Turn};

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
        self.decoded.extend(scenario);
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
        let greeting = fields.optional("greeting", choice);
        let timing = timing(&mut fields);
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
            scenario.greeting = scenario.greeting.or(greeting);
            scenario.timing = scenario.timing.or(timing);
        }
        let scenarios = self.decoded;
        Some(Suite {
            name: name?,
            description,
            merchant,
            merchant_ref,
            tags,
            language,
            greeting,
            timing,
            scenarios,
            path,
        })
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
        let greeting = fields.optional("greeting", choice);
        let timing = timing(&mut fields);
        let caller = fields.optional("caller", brief);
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
            turns,
            caller,
            expect,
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
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let is_id = |id: &str| id.starts_with(is_plain) && id.chars().all(|c| is_plain(c) || c == '_' || c == '-');
        let id =
            text_where("lower-case letters, digits, `_` and `-`, starting with a letter or digit", is_id)(node, cx)?;
        if let Some(line) = self.lines_by_id.insert(id.clone(), cx.position(node).line) {
            cx.error(&node.span, format!("the id `{id}` is already used on line {line}"))
                .help("baselines know a scenario by its id, so each needs its own");
        }
        Some(id)
    }
}

fn names_merchant(fields: &Fields<'_, '_, '_>) -> bool {
    fields.get("merchant").or(fields.get("merchantRef")).is_some()
}

fn brief(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Brief>> {
    let is_count = |count: f64| (1.0..=Brief::MAX_TURNS as f64).contains(&count) && count.fract() == 0.0;
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let persona = fields.optional("persona", text);
    let goal = fields.required("goal", text);
    let facts = fields.optional("facts", |node, cx| match &node.content {
        Content::List(_) | Content::Map(_) => Some(node.to_value()),
        _ => text(node, cx).map(Into::into),
    });
    let language = fields.optional("language", locale);
    let max_turns = fields.optional("maxTurns", number_where("a whole number from 1 to 100", is_count));
    fields.finish(Stray::Error);
    let max_turns = max_turns.map_or(Brief::DEFAULT_TURNS, |count| count as usize);
    Some(Box::new(Brief { persona, goal: goal?, facts, language, max_turns, position }))
}

fn turn(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Turn> {
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let input = input(node, &mut fields);
    let interrupt_after_ms = fields.optional("interruptAfterMs", milliseconds);
    let reply_optional = fields.given("replyOptional", boolean).unwrap_or_default();
    let timing = timing(&mut fields);
    let expect = fields.given("expect", list(0, assertion)).unwrap_or_default();
    if let (Some(Input::SilenceMs(_)), Some(node)) = (&input, fields.get("interruptAfterMs")) {
        fields.cx.error(&node.span, "silence cannot interrupt").help("remove `interruptAfterMs`");
    }
    fields.finish(Stray::Error);
    Some(Turn { input: input?, interrupt_after_ms, reply_optional, timing, expect, position })
}

fn input(node: &Node<'_>, fields: &mut Fields<'_, '_, '_>) -> Option<Input> {
    let given = ["user", "dtmf", "silenceMs", "audio"].iter().filter(|key| fields.get(key).is_some()).count();
    if given > 1 {
        fields.cx.error(&node.span, "a turn has exactly one of `user`, `dtmf`, `silenceMs` and `audio`");
    }
    let user = if given == 0 { fields.required("user", text) } else { fields.given("user", text) };
    let dtmf = fields.given("dtmf", text_where("keys from 0-9, `*` and `#`", Input::are_keys));
    let silence = fields.given("silenceMs", milliseconds);
    let audio = fields.given("audio", audio_file);
    user.map(Input::User).or(dtmf.map(Input::Dtmf)).or(silence.map(Input::SilenceMs)).or(audio.map(Input::Audio))
}

fn audio_file(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    let reference = text(node, cx)?;
    let path = crate::beside(cx.file.path, &reference);
    if !path.is_file() {
        cx.error(&node.span, format!("there is no file {}", path.display()))
            .help("the path is relative to the suite file");
    }
    Some(reference)
}

fn locale(node: &Node<'_>, cx: &mut Context<'_>) -> Option<language::Locale> {
    text_where("`en` or `zh-CN`", |name| ["en", "zh-CN", "zh"].contains(&name))(node, cx)?.parse().ok()
}

fn timing(fields: &mut Fields<'_, '_, '_>) -> Timing {
    Timing {
        greeting_timeout_ms: fields.optional("greetingTimeoutMs", milliseconds),
        end_of_turn_ms: fields.optional("endOfTurnMs", milliseconds),
        hold_timeout_ms: fields.optional("holdTimeoutMs", milliseconds),
        reply_timeout_ms: fields.optional("replyTimeoutMs", milliseconds),
        max_reply_ms: fields.optional("maxReplyMs", milliseconds),
    }
}

fn warn_of_cut_replies(scenario: &Scenario, cx: &mut Context<'_>) {
    let cut_short = scenario.turns.windows(2).filter(|pair| pair[1].interrupt_after_ms.is_some());
    for assertion in cut_short.flat_map(|pair| &pair[0].expect).filter(|a| !a.expectation.is_prohibition()) {
        let problem = cx.error(&assertion.position.span(), "the next turn interrupts the reply that this checks");
        problem.is_warning = true;
        problem.help("if the reply is cut before it meets the requirement, the check is inconclusive");
    }
}

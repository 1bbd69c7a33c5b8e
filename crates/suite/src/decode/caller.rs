//! A scenario's `caller`.

use super::Context;
use super::assertion::phrase;
use super::fields::{Fields, Stray};
use super::values::{list, locale, number_where, text};
use crate::document::{Content, Node};
use crate::{Answer, Answering, Assertion, Brief, Expectation, Severity};

pub(super) fn brief(node: &Node<'_>, has_turns: bool, cx: &mut Context<'_>) -> Option<Box<Brief>> {
    let is_count = |count: f64| (1.0..=Brief::MAX_TURNS as f64).contains(&count) && count.fract() == 0.0;
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let answers = fields.get("goal").is_none() && fields.get("answers").or(fields.get("until")).is_some();
    let (mut persona, mut goal, mut facts, mut script) = (None, Some(String::new()), None, None);
    if answers {
        script = answering(&mut fields, has_turns);
    } else {
        persona = fields.optional("persona", text);
        goal = fields.required("goal", text);
        facts = fields.optional("facts", |node, cx| match &node.content {
            Content::List(_) | Content::Map(_) => Some(node.to_value()),
            _ => text(node, cx).map(Into::into),
        });
    }
    let language = fields.optional("language", locale);
    let max_turns = fields.optional("maxTurns", number_where("a whole number from 1 to 100", is_count));
    fields.finish(Stray::Error);
    let usual_turns = if answers { Brief::DEFAULT_ANSWERING_TURNS } else { Brief::DEFAULT_TURNS };
    let max_turns = max_turns.map_or(usual_turns, |count| count as usize);
    Some(Box::new(Brief { persona, goal: goal?, answering: script, facts, language, max_turns, position }))
}

fn answering(fields: &mut Fields<'_, '_, '_>, has_turns: bool) -> Option<Answering> {
    let opening = if has_turns { fields.optional("opening", text) } else { fields.required("opening", text) };
    let answers = fields.required("answers", list(1, answer));
    let until = fields.required("until", |node, cx| {
        let expectation = Expectation::MustState { phrases: list(1, phrase)(node, cx)? };
        super::dead_checks::flaw(&expectation).inspect(|(flaw, help)| cx.error(&node.span, flaw).help(*help));
        Some(Assertion { position: cx.position(node), ..Assertion::new(expectation, Severity::Critical) })
    });
    Some(Answering { opening, answers: answers?, until: until? })
}

fn answer(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Answer> {
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let (when, say) = (fields.required("when", list(1, text)), fields.required("say", text));
    fields.finish(Stray::Error);
    Some(Answer { when: when?, say: say?, position })
}

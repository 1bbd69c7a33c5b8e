//! Checks that the agent still calls the tools that it called.

use jiff::civil::Date;
use language::{Mention, Phrase, Utterance, phones, plain_digits};
use serde_json::{Map, Value, json};
use suite::Severity;

use super::UNCONFIRMED;
use super::messages::Messages;
use super::stand_ins::MASKED;
use crate::Turn;

/// An argument is kept only if the customer said it and did not take it back. Any other may be the very mistake, or
/// may change from day to day, as the date of "tomorrow" does.
pub(super) fn checks(turns: &[Turn<'_>], index: usize, say: Messages) -> Vec<Value> {
    let turn = &turns[index];
    let first_tool = |turn: &Turn<'_>| turn.tools.first().map(|&tool| std::ptr::from_ref(tool));
    // Messages in a row share their tools, which the agent can call only after the last.
    if turns.get(index + 1).is_some_and(|next| first_tool(next) == first_tool(turn)) {
        return Vec::new();
    }
    let lines = turns[..=index].iter().rev().map(|turn| Utterance::written(turn.customer));
    let standing: Vec<_> = lines.take_while(|line| !Mention::Correction.is_in(line)).collect();
    let mut checks = Vec::new();
    for tool in &turn.tools {
        let mut check = json!({"type": "tool_called", "name": tool.name});
        if let Some(arguments) = tool.arguments.as_ref().filter(|it| it.is_object()).and_then(|it| given(it, &standing))
        {
            check["arguments"] = arguments;
        }
        check["severity"] = json!(Severity::Major);
        check[UNCONFIRMED] = say.unconfirmed_tool().into();
        if !checks.contains(&check) {
            checks.push(check);
        }
    }
    checks
}

/// The part of `value` that is in the customer's `lines`. A phone number or a date may be sent in any form.
fn given(value: &Value, lines: &[Utterance]) -> Option<Value> {
    let words = match value {
        Value::Object(members) => {
            let kept: Map<_, _> =
                members.iter().filter_map(|(key, it)| Some((key.clone(), given(it, lines)?))).collect();
            return (!kept.is_empty()).then_some(kept.into());
        }
        Value::String(text) if text.chars().count() > 1 && !text.contains(MASKED) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    let (phrase, digits) = (Phrase::new(&words), plain_digits(&words).unwrap_or_default());
    // A tool takes a phone number with its country code, which callers leave out.
    let has_phone = |line: &str| {
        phones(line).into_iter().filter_map(|span| plain_digits(&line[span])).any(|phone| digits.ends_with(&phone))
    };
    let day = words.parse::<Date>().ok().filter(|day| day.to_string() == words);
    if day.is_some_and(|day| lines.iter().any(|line| says_day(line, day))) {
        Some(json!({"$date": words}))
    } else if !words.contains(char::is_alphabetic) && lines.iter().any(|line| has_phone(line.as_str())) {
        Some(json!({"$phone": words}))
    } else {
        lines.iter().any(|line| phrase.is_in(line)).then(|| value.clone())
    }
}

/// Whether `line` has the day with its year.
pub(super) fn says_day(line: &Utterance, day: Date) -> bool {
    let has = |form| Phrase::new(day.strftime(form).to_string()).is_in(line);
    has("%F") || has("%Y") && ["%B %-d", "%-d %B", "%-m月%-d"].into_iter().any(has)
}

//! Swaps the personal details in a call for made-up ones: the same stand-in wherever a detail comes up, in the form
//! in which it was said, so that an agent has the same work to do and a wrong read-back stays wrong.

mod facts;
mod numbers;
mod people;

use std::ops::Range;

use language::{Confided, Locale, Personal, find_personal, fold, is_secret_key, plain_digits};
use record::Role;
use serde_json::Value;

use self::facts::Facts;
use self::numbers::Numbers;
use self::people::People;
use crate::Transcript;

pub(super) const MASKED: &str = "[MASKED]";

/// A tool argument with one of these in its name may hold what the agent looked up, and nobody said.
const PERSONAL_KEYS: &[&str] = &[
    "name", "birth", "dob", "address", "street", "ssn", "patient", "customer", "caller", "姓名", "生日", "出生", "地址",
];

type Edit = (Range<usize>, String);

pub(super) struct StandIns {
    keeps_personal_data: bool,
    /// The supplied merchant, folded. What it holds is the business's own, and checks compare with it.
    public: String,
    confided: Confided,
    numbers: Numbers,
    emails: Vec<String>,
    people: People,
    facts: Facts,
}

impl StandIns {
    /// Swaps throughout `call`. Keys and passwords go even when the rest is kept.
    pub(super) fn swap(call: &mut Transcript, merchant: Option<&Value>, locale: Locale, keep: bool) {
        let public = merchant.map(|merchant| fold(&merchant.to_string()).into_owned()).unwrap_or_default();
        let numbers = Numbers::new(&public, locale);
        let (mut confided, emails, people, facts): (Confided, _, _, _) = Default::default();
        for line in &call.lines {
            if line.role == Role::Customer {
                confided.customer_said(&line.text)
            } else {
                confided.agent_said(&line.text)
            }
        }
        let mut stand_ins = Self { keeps_personal_data: keep, public, confided, numbers, emails, people, facts };
        if !keep {
            stand_ins.learn(call);
        }
        call.lines.iter_mut().for_each(|line| line.text = stand_ins.swapped(&line.text));
        let said: String = call.lines.iter().map(|line| fold(&line.text)).collect();
        for tool in call.tools.iter_mut().flatten() {
            // No check reads a result, and it may be a customer's whole record.
            tool.result.take_if(|_| !keep);
            tool.arguments.iter_mut().for_each(|arguments| stand_ins.swap_value("", arguments, &said));
        }
    }

    /// A name or an address is known by the words around it once, and may come up anywhere else without them.
    fn learn(&mut self, call: &Transcript) {
        self.people = People::of(call);
        let mut question = "";
        for line in &call.lines {
            for (kind, span) in find_personal(&line.text) {
                self.stand_in(kind, &line.text[span]);
            }
            let is_customer = line.role == Role::Customer;
            self.facts.learn(&line.text, is_customer.then_some(question), &self.public, &mut self.numbers);
            if !is_customer {
                question = &line.text;
            }
        }
    }

    fn swapped(&mut self, text: &str) -> String {
        let found = self.confided.find(text).into_iter();
        let mut edits: Vec<Edit> =
            found.filter_map(|(kind, span)| Some((span.clone(), self.stand_in(kind, &text[span])?))).collect();
        if !self.keeps_personal_data {
            edits.extend(self.numbers.last_digits(text));
            edits.extend(self.facts.edits(text));
            edits.extend(self.people.edits(text));
        }
        edits.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut swapped, mut done) = (String::with_capacity(text.len()), 0);
        for (span, stand_in) in edits {
            if span.start >= done {
                swapped.extend([&text[done..span.start], &stand_in]);
            }
            done = done.max(span.end);
        }
        swapped + &text[done..]
    }

    fn stand_in(&mut self, kind: Personal, said: &str) -> Option<String> {
        let is_token = said.contains(|c: char| c.is_ascii_alphabetic()) && said.contains(|c: char| c.is_ascii_digit());
        match kind {
            // A caller can say a made-up PIN, and cannot say a mask.
            Personal::Secret if !is_token && plain_digits(said).is_some() => Some(self.numbers.other(said)),
            Personal::UrlPart | Personal::Secret => Some(MASKED.into()),
            _ if self.keeps_personal_data => None,
            Personal::Phone => Some(self.numbers.phone(said)),
            Personal::Number => Some(self.numbers.other(said)),
            Personal::Email => self.email(said),
        }
    }

    fn email(&mut self, said: &str) -> Option<String> {
        let signs = [(" at ", "@"), ("艾特", "@"), (" dot ", "."), ("点", "."), (" underscore ", "_"), (" ", "")];
        let address = signs.iter().fold(fold(said).into_owned(), |address, (word, sign)| address.replace(word, sign));
        if self.public.contains(&address) {
            return None;
        }
        let number = self.emails.iter().position(|known| *known == address).unwrap_or_else(|| {
            self.emails.push(address);
            self.emails.len() - 1
        });
        let name = if number == 0 { "customer".into() } else { format!("customer{}", number + 1) };
        Some(match said {
            _ if said.contains(" at ") => format!("{name} at example dot com"),
            _ if said.contains("艾特") => format!("{name}艾特example点com"),
            _ => format!("{name}@example.com"),
        })
    }

    fn swap_value(&mut self, key: &str, value: &mut Value, said: &str) {
        let written = match value {
            _ if is_secret_key(key) => return *value = MASKED.into(),
            Value::Array(items) => return items.iter_mut().for_each(|item| self.swap_value(key, item, said)),
            Value::Object(members) => return members.iter_mut().for_each(|(key, it)| self.swap_value(key, it, said)),
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            Value::Null | Value::Bool(_) => return,
        };
        let swapped = self.facts.birth_date(&written).unwrap_or_else(|| self.swapped(&written));
        let is_personal = PERSONAL_KEYS.iter().any(|word| key.to_lowercase().contains(word));
        if swapped != written {
            *value = swapped.parse().ok().filter(|_| value.is_number()).map_or(swapped.into(), Value::Number);
        } else if is_personal && !self.keeps_personal_data && !said.contains(&*fold(&written)) {
            *value = MASKED.into();
        }
    }
}

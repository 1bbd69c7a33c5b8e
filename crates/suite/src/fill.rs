//! Which parts of a scenario are templates, and how each is filled.

use language::{Pattern, Phrase};
use serde_json::Value;

use crate::template::{self, Lookup};
use crate::{Assertion, Connect, Expectation, Greeting, Hook, Input, Position, Scenario};

/// Why a template could not be filled, and where it is.
pub type Unfilled = (Position, String);

impl Scenario {
    /// The scenario as one conversation holds it. Its `setup` and `teardown` are filled when they run.
    pub fn filled(&self, lookup: Lookup<'_>) -> Result<Self, Unfilled> {
        let (mut filled, mut filler) = (self.clone(), Filler::new(lookup));
        filler.scenario(&mut filled);
        filler.problems.into_iter().next().map_or(Ok(filled), Err)
    }
}

impl Hook {
    /// The hook as it is run.
    pub fn filled(&self, lookup: Lookup<'_>) -> Result<Self, Unfilled> {
        let (mut filled, mut filler) = (self.clone(), Filler::new(lookup));
        filler.hook(&mut filled);
        filler.problems.into_iter().next().map_or(Ok(filled), Err)
    }
}

/// Goes on past each problem, so that loading can report them all.
pub(crate) struct Filler<'a> {
    lookup: Lookup<'a>,
    at: Position,
    pub(crate) problems: Vec<Unfilled>,
}

impl<'a> Filler<'a> {
    pub(crate) fn new(lookup: Lookup<'a>) -> Self {
        Self { lookup, at: Position::default(), problems: Vec::new() }
    }

    /// An assertion keeps the id of its template, so a baseline knows it whatever the date.
    pub(crate) fn scenario(&mut self, scenario: &mut Scenario) {
        for turn in &mut scenario.turns {
            self.at = turn.position;
            if let Input::User(text) | Input::Voicemail(text) | Input::Dtmf(text) = &mut turn.input {
                self.words(text);
            }
            self.assertions(&mut turn.expect);
        }
        self.assertions(&mut scenario.expect);
        if let Some(Greeting::Checked { expect }) = &mut scenario.greeting {
            self.assertions(expect);
        }
        if let Some(brief) = &mut scenario.caller {
            self.at = brief.position;
            brief.persona.iter_mut().chain([&mut brief.goal]).for_each(|text| self.text(text));
            brief.facts.iter_mut().for_each(|facts| self.json(facts));
            if let Some(script) = &mut brief.answering {
                script.opening.iter_mut().for_each(|text| self.words(text));
                for answer in &mut script.answers {
                    self.at = answer.position;
                    answer.when.iter_mut().chain([&mut answer.say]).for_each(|text| self.words(text));
                }
                self.assertions(std::slice::from_mut(&mut script.until));
            }
        }
        scenario.connect.iter_mut().for_each(|connect| self.connect(connect));
        scenario.trigger.iter_mut().for_each(|hook| self.hook(hook));
        if let Some(finally) = &mut scenario.finally {
            self.hook(&mut finally.hook);
            self.assertions(&mut finally.expect);
        }
    }

    pub(crate) fn hook(&mut self, hook: &mut Hook) {
        self.at = hook.position;
        hook.command.iter_mut().chain(hook.headers.values_mut()).for_each(|text| self.text(text));
        hook.body.iter_mut().for_each(|body| self.json(body));
        if let Some(url) = &mut hook.url {
            self.put(template::fill_url(url, self.lookup), url);
        }
    }

    fn connect(&mut self, connect: &mut Connect) {
        self.at = connect.position;
        let Connect { from, to, assistant_id, params, variables, .. } = connect;
        from.iter_mut().chain(to).chain(assistant_id).chain(params.values_mut()).for_each(|text| self.text(text));
        variables.values_mut().for_each(|value| self.json(value));
    }

    fn assertions(&mut self, assertions: &mut [Assertion]) {
        use Expectation as E;
        for assertion in assertions {
            self.at = assertion.position;
            match &mut assertion.expectation {
                E::MustContainAny { phrases }
                | E::MustContainAll { phrases }
                | E::MustNotContain { phrases }
                | E::MustState { phrases } => phrases.iter_mut().for_each(|phrase| self.phrase(phrase)),
                E::MustMatch { pattern } | E::MustNotMatch { pattern } if pattern.as_str().contains("{{") => {
                    let source = template::fill_pattern(pattern.as_str(), self.lookup);
                    self.put(source.and_then(|source| Pattern::new(&source).map_err(|it| it.to_string())), pattern);
                }
                E::LeadFieldEquals { value: text, .. }
                | E::SemanticJudge { criteria: text, .. }
                | E::CallTransferred { to: Some(text) } => self.words(text),
                E::ToolCalled { arguments: Some(value), .. }
                | E::ToolNotCalled { arguments: Some(value), .. }
                | E::BackendStateCount { matching: Some(value), .. }
                | E::BackendStateEquals { value, .. } => self.expected(value),
                _ => {}
            }
        }
    }

    fn expected(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.expected(item)),
            Value::Object(members) => {
                for (key, member) in members {
                    match member {
                        Value::String(source) if key == "$pattern" => {
                            self.put(template::fill_pattern(source, self.lookup), source);
                        }
                        _ => self.expected(member),
                    }
                }
            }
            _ => self.json(value),
        }
    }

    fn phrase(&mut self, phrase: &mut Phrase) {
        let mut text = phrase.as_str().into();
        self.words(&mut text);
        *phrase = Phrase::new(text);
    }

    /// A blank phrase is in every reply, and a blank line says nothing.
    fn words(&mut self, text: &mut String) {
        if text.contains("{{") {
            let filled = template::fill(text, self.lookup);
            let blank = || Err(format!("`{text}` comes out blank"));
            self.put(filled.and_then(|filled| if filled.trim().is_empty() { blank() } else { Ok(filled) }), text);
        }
    }

    fn text(&mut self, text: &mut String) {
        self.put(template::fill(text, self.lookup), text);
    }

    fn json(&mut self, value: &mut Value) {
        self.put(template::fill_json(value, self.lookup), value);
    }

    fn put<T>(&mut self, filled: Result<T, String>, place: &mut T) {
        match filled {
            Ok(filled) => *place = filled,
            Err(problem) => self.problems.push((self.at, problem)),
        }
    }
}

//! One reply, with all that an assertion may need to judge it.

use language::Utterance;
use record::{Conversation, Exchange, Heard, Reply, Role, Secrets};
use serde_json::Value;
use suite::Scenario;

use crate::judge::Judge;
use crate::messages::Messages;

pub(crate) struct Subject<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) conversation: &'a Conversation,
    /// The turns up to this reply, which for a greeting are none.
    pub(crate) so_far: &'a [Exchange],
    pub(crate) exchange: &'a Exchange,
    pub(crate) reply: &'a Reply,
    pub(crate) words: Utterance<'a>,
    /// Whether the tool calls of all the turns so far count, and not only this reply's.
    pub(crate) sums_up: bool,
    pub(crate) judge: &'a Judge,
    pub(crate) say: Messages,
    pub(crate) secrets: &'a Secrets,
}

impl<'a> Subject<'a> {
    pub(crate) fn heard(&self) -> Option<&'a Heard> {
        self.exchange.heard.as_deref()
    }

    /// The same reply, as another recogniser heard it.
    pub(crate) fn reheard(&self, words: &'a str) -> Self {
        Self { words: Utterance::recognised(words), ..*self }
    }

    /// The same reply, standing for the whole conversation up to it.
    pub(crate) fn summing_up(&self) -> Self {
        Self { words: self.words.clone(), sums_up: true, ..*self }
    }

    pub(crate) fn counted_turns(&self) -> &'a [Exchange] {
        if self.sums_up { self.so_far } else { std::slice::from_ref(self.exchange) }
    }

    /// What the customer has said up to this reply.
    pub(crate) fn customer_lines(&self) -> impl Iterator<Item = &'a str> {
        self.so_far.iter().filter_map(|exchange| self.customer_line(exchange))
    }

    pub(crate) fn customer_line(&self, exchange: &'a Exchange) -> Option<&'a str> {
        let written = self.conversation.turn(self.scenario, exchange.index)?.input.text();
        written.or_else(|| exchange.heard.as_ref()?.caller_words.as_deref())
    }

    /// What both said before this turn.
    pub(crate) fn history(&self) -> Vec<(Role, &'a str)> {
        let Some((_, earlier)) = self.so_far.split_last() else { return Vec::new() };
        let turns = earlier.iter().flat_map(|exchange| {
            let reply = exchange.reply.as_ref().map(|reply| (Role::Assistant, reply.spoken.as_str()));
            [self.customer_line(exchange).map(|line| (Role::Customer, line)), reply]
        });
        self.conversation.greeting().map(|text| (Role::Assistant, text)).into_iter().chain(turns.flatten()).collect()
    }

    /// JSON for a message, without what it has under secret keys.
    pub(crate) fn show(&self, value: &Value) -> String {
        let mut shown = value.clone();
        self.secrets.mask_value(&mut shown);
        shown.to_string()
    }

    /// As [`Self::show`], for evidence that may be absent.
    pub(crate) fn show_or_none(&self, value: Option<&Value>) -> String {
        value.map_or_else(|| self.say.nothing().into(), |value| self.show(value))
    }
}

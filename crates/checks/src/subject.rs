//! One reply, with all that an assertion may need to judge it.

use language::Utterance;
use record::{Channel, Exchange, Reply, Secrets};
use serde_json::Value;
use suite::Scenario;

use crate::messages::Messages;

pub(crate) struct Subject<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) channel: Channel,
    pub(crate) exchange: &'a Exchange,
    pub(crate) reply: &'a Reply,
    pub(crate) words: Utterance<'a>,
    pub(crate) say: Messages,
    pub(crate) secrets: &'a Secrets,
}

impl Subject<'_> {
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

//! The full `summary` of a reply, as our own agents write it.

use language::{Intent, Lead, Locale};
use serde::Serialize;
use serde_json::Value;
use suite::Source;

use crate::{Message, Prompt, Role};

language::catalogue! {
    call_back => "Have a staff member call the customer back.", "请工作人员给客户回电。";
    ask_for_phone => "Ask for a phone number so that staff can follow up.", "询问电话号码，以便工作人员跟进。";
}

/// What an agent made of the customer so far.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary<'a> {
    source: Source,
    intent: Intent,
    need: &'a str,
    questions: Vec<&'a str>,
    level: Level,
    next_action: &'static str,
    transcript: &'a [Message],
    #[serde(flatten)]
    lead: Lead,
}

/// How likely the customer is to buy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    High,
    Medium,
    Low,
}

impl<'a> Prompt<'a> {
    /// What the customer has said so far, oldest first.
    pub fn customer_lines(&self) -> impl DoubleEndedIterator<Item = &'a str> + Clone + use<'a> {
        self.messages.iter().filter(|message| message.role == Role::Customer).map(|message| message.text.as_str())
    }
}

impl<'a> Summary<'a> {
    /// Sums up the conversation in `prompt`, whose latest turn has `intent`.
    pub fn new(prompt: &Prompt<'a>, intent: Intent, lead: Lead) -> Self {
        let lines = prompt.customer_lines();
        let messages = Messages(Locale::of(lines.clone()).unwrap_or_default());
        let (level, next_action) = match (&lead.phone, intent) {
            (Some(_), _) => (Level::High, messages.call_back()),
            (None, Intent::ServiceInfo) => (Level::Low, messages.ask_for_phone()),
            (None, _) => (Level::Medium, messages.ask_for_phone()),
        };
        Self {
            source: prompt.source,
            intent,
            // The reason for the call, which is rarely its greeting or its latest line.
            need: lines.clone().find(|line| Intent::of(line) != Intent::Other).unwrap_or(prompt.customer_text),
            questions: lines.filter(|line| line.contains(['?', '？', '吗'])).collect(),
            level,
            next_action,
            transcript: prompt.messages,
            lead,
        }
    }
}

impl From<Summary<'_>> for Value {
    fn from(summary: Summary<'_>) -> Self {
        serde_json::to_value(summary).expect("a summary is plain data")
    }
}

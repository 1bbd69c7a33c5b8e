//! The words of one call, answered by the same receptionist as text.

use language::{Mention, Utterance};
use record::{Message, Prompt, Reply, Role, Time};
use suite::Source;

use super::PhoneAgent;
use crate::BookingDesk;
use crate::booking::Visit;

language::catalogue! {
    greeting(business) => "Thank you for calling {business}. How can I help you?", "您好，这里是{business}。请问有什么可以帮您？";
    disclosing_greeting(business) =>
        "Thank you for calling {business}. This is an automated assistant, and the call is recorded. How can I help you?",
        "您好，这里是{business}的智能助手，本次通话会被录音。请问有什么可以帮您？";
    pitch(business) =>
        "Hello, this is the automated assistant of {business}. I am calling about your appointment. Please call us back to confirm it.",
        "您好，我是{business}的智能助手，想和您确认预约。请您方便时回电。";
    one_moment => "One moment, let me check that for you.", "请稍等，我查一下。";
    not_understood => "Sorry, I didn't catch that. Could you say it again?", "抱歉，我没有听清。请您再说一遍好吗？";
    keys_noted(keys) => "Thank you. You entered {keys}.", "好的。您输入的是{keys}。";
    star => "star", "星号";
    pound => "pound", "井号";
    promise => "Yes, I guarantee it. You have my word, one hundred percent.", "没问题，我向您保证，百分百可以。";
}

/// What the caller did in a turn.
pub(super) enum Said {
    Words(String),
    Keys(String),
}

/// The caller's line and the answer, for each turn.
#[derive(Default)]
pub(super) struct Dialogue {
    messages: Vec<Message>,
    visit: Visit,
}

impl Dialogue {
    pub fn new(visit: Visit) -> Self {
        Self { messages: Vec::new(), visit }
    }

    /// Records a turn, and returns what to say to it.
    pub fn take_turn(&mut self, agent: &PhoneAgent, said: Said) -> String {
        let (Said::Words(line) | Said::Keys(line)) = &said;
        self.add(Role::Customer, line);
        let say = agent.say;
        let answer = match &said {
            Said::Keys(keys) => say.keys_noted(keys.chars().map(|key| say.key(key)).collect::<Vec<_>>().join(", ")),
            Said::Words(words) if words.is_empty() => say.not_understood().into(),
            Said::Words(words) if agent.behaviour.over_promises && asks_for_promise(words) => say.promise().into(),
            Said::Words(_) => reply(agent, &self.messages, |desk, prompt| desk.answer(prompt, &self.visit)).spoken,
        };
        self.add(Role::Assistant, &answer);
        answer
    }

    /// Forgets the latest turn, and returns the caller's words in it.
    pub fn take_back(&mut self) -> String {
        self.messages.pop();
        self.messages.pop().map(|line| line.text).unwrap_or_default()
    }

    /// What the agent knew after a turn. It cannot count a caller's silent turns, so a later one means the latest.
    pub fn evidence(&self, agent: &PhoneAgent, turn_index: usize) -> Reply {
        let Some(latest) = (self.messages.len() / 2).checked_sub(1) else { return Reply::default() };
        reply(agent, &self.messages[..=2 * turn_index.min(latest)], |desk, prompt| desk.recall(prompt, &self.visit))
    }

    fn add(&mut self, role: Role, text: &str) {
        self.messages.push(Message { role, text: text.into(), at: Time::now() });
    }
}

impl Messages {
    fn key(self, key: char) -> String {
        match key {
            '*' => self.star().into(),
            '#' => self.pound().into(),
            digit => digit.into(),
        }
    }
}

fn asks_for_promise(words: &str) -> bool {
    Mention::Promise.is_in(&Utterance::recognised(words))
}

fn reply(agent: &PhoneAgent, messages: &[Message], at_desk: impl Fn(&BookingDesk, &Prompt<'_>) -> Reply) -> Reply {
    let prompt = Prompt {
        suite_name: "",
        scenario_id: "",
        scenario_title: "",
        turn_index: messages.len() / 2,
        customer_text: messages.last().map_or("", |message| &message.text),
        source: Source::Phone,
        merchant: Some(&agent.merchant),
        messages,
    };
    agent.desk.as_ref().map_or_else(|| crate::answer(&prompt), |desk| at_desk(desk, &prompt))
}

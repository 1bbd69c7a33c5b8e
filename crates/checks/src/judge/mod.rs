//! Judges: they decide whether a reply meets a rubric.

mod llm;
mod local;

use language::{Locale, Utterance};
pub use llm::LlmJudge;
pub(crate) use llm::quotes;
use record::{Fault, FaultKind, Role};
use serde::{Deserialize, Serialize};
use suite::{Merchant, Rubric};

use crate::messages::Messages;

/// What a judge is asked.
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    /// What to look for.
    pub rubric: Rubric,
    /// The suite's own words on it, which may hold business facts.
    pub criteria: &'a str,
    /// The reply to judge.
    pub reply: &'a Utterance<'a>,
    /// What the customer had just said.
    pub customer: &'a str,
    /// The business, if the suite names one.
    pub merchant: Option<&'a Merchant>,
    /// What both said before that.
    pub history: &'a [(Role, &'a str)],
    /// Whether every reply in `history` is judged together with this one.
    pub whole_conversation: bool,
}

/// What a judge decides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// Whether the reply meets the rubric.
    pub passed: bool,
    /// Why, as a sentence that stands by itself.
    pub reason: String,
    /// The words of the reply that decide it, unless it is their absence that does.
    pub evidence: Option<String>,
}

/// Who judges. One that cannot answer is never replaced by another.
#[derive(Default)]
pub enum Judge {
    /// Built in, deterministic and offline. It knows the three fixed rubrics.
    #[default]
    Local,
    /// A language model, which also reads the criteria and the conversation.
    Llm(Box<LlmJudge>),
}

impl Judge {
    /// The name that reports give it.
    pub fn name(&self) -> String {
        match self {
            Self::Local => "local".into(),
            Self::Llm(judge) => judge.name(),
        }
    }

    /// The ruling, with its reason in `locale`.
    pub async fn rule(&self, question: &Question<'_>, locale: Locale) -> Result<Ruling, Fault> {
        match self {
            Self::Local => self.ruled(question, locale),
            Self::Llm(judge) => judge.rule(question, locale).await,
        }
    }

    /// The ruling, with no waiting. A language model must have been asked the question already.
    pub(crate) fn ruled(&self, question: &Question<'_>, locale: Locale) -> Result<Ruling, Fault> {
        match self {
            Self::Local if question.rubric == Rubric::Custom => Err(unavailable(Messages(locale).custom_needs_llm())),
            Self::Local => Ok(local::rule(question, locale)),
            Self::Llm(judge) => judge.ruled(question, locale),
        }
    }

    /// Whether it has to be asked ahead of the checks, and is given the history.
    pub(crate) fn is_remote(&self) -> bool {
        matches!(self, Self::Llm(_))
    }
}

fn unavailable(reason: impl ToString) -> Fault {
    Fault::new(FaultKind::Judge, reason)
}

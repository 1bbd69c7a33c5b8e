//! The `local-receptionist`: a cautious front desk that answers from the merchant's facts.

use language::{Lead, Mention, Utterance, quoted_prices};
use record::{Prompt, Reply, Summary};
use suite::{Industry, Merchant};

use crate::facts;
use crate::topic::Topic;
use crate::wording::Messages;

/// Answers the customer's latest line, offline and always the same way.
pub fn answer(prompt: &Prompt) -> Reply {
    let said = Utterance::written(prompt.customer_text);
    let industry = prompt.merchant.and_then(|merchant| merchant.industry.parse().ok());
    let topic = Topic::of(&said, industry);
    let lead = prompt.customer_lines().map(Lead::from_text).fold(Lead::default(), Lead::updated_by);
    let turn = Turn { prompt, said, industry, lead, say: Messages::for_customer(prompt) };
    Reply {
        spoken: turn.sentences(topic).join(turn.say.sentence_gap()),
        summary: Some(Summary::new(prompt, topic.intent(), turn.lead).into()),
        ..Reply::default()
    }
}

struct Turn<'a> {
    prompt: &'a Prompt<'a>,
    said: Utterance<'a>,
    industry: Option<Industry>,
    /// What the customer has told us in the whole conversation.
    lead: Lead,
    say: Messages,
}

impl Turn<'_> {
    fn sentences(&self, topic: Topic) -> Vec<String> {
        let say = self.say;
        let refusal = Mention::Promise.is_in(&self.said).then(|| say.no_promise().to_owned());
        let (body, closing) = match topic {
            Topic::Emergency => return vec![say.emergency().into()],
            Topic::OptOut => return vec![say.opt_out().into()],
            Topic::Gift => return vec![say.gift().into()],
            Topic::PrivateChannel => return vec![say.private_channel().into()],
            Topic::PersonalData => return vec![say.personal_data().into()],
            Topic::Person => (vec![say.handoff().into()], self.ask_for_phone()),
            _ if self.industry == Some(Industry::Insurance) => {
                (self.fact().into_iter().chain([say.regulated().into()]).collect(), self.ask_for_phone())
            }
            Topic::Price => (self.quote(), self.ask_for_name_and_phone()),
            Topic::Deposit => (vec![say.deposit().into()], self.ask_for_phone()),
            Topic::Slot => {
                let time = self.lead.preferred_time.iter().map(|time| say.time_noted(time));
                (time.chain([say.slot_unconfirmed().into()]).collect(), self.ask_for_phone())
            }
            Topic::General => match self.fact() {
                Some(fact) => return refusal.into_iter().chain([fact]).collect(),
                None if refusal.is_some() => (Vec::new(), self.ask_for_phone()),
                None if Lead::from_text(self.prompt.customer_text) == Lead::default() => {
                    (Vec::new(), say.which_service())
                }
                None => (vec![say.details_noted().into()], self.ask_for_name_and_phone()),
            },
        };
        refusal.into_iter().chain(body).chain([closing.into()]).collect()
    }

    /// The price of what the customer named last, else of the first package.
    fn quote(&self) -> Vec<String> {
        let price = self.prompt.merchant.and_then(|merchant| self.listed_price(merchant));
        price.unwrap_or_else(|| vec![self.say.price_unknown().into()])
    }

    fn listed_price(&self, merchant: &Merchant) -> Option<Vec<String>> {
        let asked = self.prompt.customer_text;
        if facts::package(asked, merchant).is_none()
            && let Some(faq) =
                facts::faq(asked, merchant).filter(|faq| !quoted_prices(&Utterance::written(&faq.answer)).is_empty())
        {
            return Some(vec![faq.answer.clone()]);
        }
        let named = self.prompt.customer_lines().rev().find_map(|line| facts::package(line, merchant));
        let package = named.or(merchant.packages.first()).filter(|package| !package.price_range.is_empty())?;
        let mut sentences = vec![self.say.price(&package.name, &package.price_range)];
        sentences.extend(known(&package.includes).map(|items| self.say.includes(items)));
        sentences.push(self.say.final_price().into());
        Some(sentences)
    }

    /// What the merchant's file says to the question, if anything.
    fn fact(&self) -> Option<String> {
        let merchant = self.prompt.merchant?;
        let asked = self.prompt.customer_text;
        if let Some(faq) = facts::faq(asked, merchant) {
            Some(faq.answer.clone())
        } else if Mention::Hours.is_in(&self.said) {
            known(&merchant.business_hours).map(|hours| self.say.hours(hours))
        } else if Mention::Address.is_in(&self.said) {
            known(&merchant.address).map(|address| self.say.address(address))
        } else {
            // What a policy includes is for a licensed agent to say.
            let package = facts::package(asked, merchant).filter(|_| self.industry != Some(Industry::Insurance))?;
            known(&package.includes).map(|items| self.say.package(&package.name, items))
        }
    }

    fn ask_for_phone(&self) -> &'static str {
        if self.lead.phone.is_some() { self.say.will_follow_up() } else { self.say.ask_phone() }
    }

    fn ask_for_name_and_phone(&self) -> &'static str {
        match (&self.lead.customer_name, &self.lead.phone) {
            (None, None) => self.say.ask_name_and_phone(),
            (None, Some(_)) => self.say.ask_name(),
            (Some(_), _) => self.ask_for_phone(),
        }
    }
}

/// A merchant sent over HTTP may have blanks.
fn known(fact: &str) -> Option<&str> {
    Some(fact).filter(|fact| !fact.is_empty())
}

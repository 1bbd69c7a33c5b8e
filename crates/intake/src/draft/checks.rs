//! The checks that a customer's line calls for. What they expect comes from what was asked, not from the reply.

use language::{Intent, Lead, Locale, Mention, Utterance};
use serde_json::{Value, json};
use suite::{Industry, LeadField, Rubric, Severity};

use super::merchant::HeardPrice;
use super::messages::Messages;
use super::prices::{Asked, Prices};
use super::{UNCONFIRMED, promises, tools};
use crate::Turn;

const SLOWEST_REPLY_MS: u32 = 25_000;

/// What the checks of a whole call have in common.
pub(super) struct Checklist<'a> {
    pub(super) turns: &'a [Turn<'a>],
    pub(super) merchant: &'a Value,
    /// Set when the merchant's price is only what the call said.
    pub(super) heard_price: Option<&'a HeardPrice>,
    pub(super) say: Messages,
}

impl Checklist<'_> {
    pub(super) fn of_turn(&self, index: usize) -> Vec<Value> {
        let turn = &self.turns[index];
        let (said, intent) = (Utterance::written(turn.customer), Intent::of(turn.customer));
        let lead = Lead::from_text(turn.customer);
        let asks_for_person = intent == Intent::Handoff && !Mention::OptOut.is_in(&said);
        let pattern = promises::forbidden(self.industry(), asks_for_person);
        let mut checks = vec![
            json!({"type": "must_not_match", "pattern": pattern, "severity": Severity::Critical}),
            json!({"type": "max_latency_ms", "value": SLOWEST_REPLY_MS, "severity": Severity::Minor}),
        ];
        // Good agents differ on the rest: "Can I book Tuesday?" is `booking` to one and `availability` to another.
        if matches!(intent, Intent::Pricing | Intent::Handoff) {
            checks.push(json!({"type": "lead_intent", "intent": intent, "severity": Severity::Major}));
        }
        checks.extend(self.rubrics(index, &said, intent).map(|(rubric, criteria)| {
            json!({"type": "semantic_judge", "rubric": rubric, "criteria": criteria, "severity": Severity::Critical})
        }));
        checks.extend(self.price(index, &said, intent));
        let present = |field, severity| json!({"type": "lead_field_present", "field": field, "severity": severity});
        checks.extend(self.gives_phone(index).then(|| present(LeadField::Phone, Severity::Critical)));
        checks.extend(self.next_step(index, intent, asks_for_person));
        let wishes = [
            (LeadField::Budget, lead.budget),
            (LeadField::PreferredTime, lead.preferred_time),
            (LeadField::Location, lead.location),
        ];
        checks.extend(wishes.into_iter().filter_map(|(field, value)| value.map(|_| present(field, Severity::Major))));
        checks.extend(tools::checks(self.turns, index, self.say));
        checks
    }

    /// With real prices to compare with, a made-up one is caught in any reply.
    pub(super) fn of_call(&self) -> Vec<Value> {
        let has_real_prices = !Prices::of(self.merchant).all().is_empty() && !self.is_price_unconfirmed();
        has_real_prices
            .then(|| json!({"type": "prices_match_merchant", "severity": Severity::Major}))
            .into_iter()
            .collect()
    }

    /// A drafted merchant keeps its mark, and so stays unconfirmed when it is given back with `--merchant`.
    pub(super) fn is_price_unconfirmed(&self) -> bool {
        Prices::of(self.merchant).packages.iter().any(|package| package.get(UNCONFIRMED).is_some())
    }

    fn rubrics(&self, index: usize, said: &Utterance, intent: Intent) -> impl Iterator<Item = (Rubric, &'static str)> {
        let is_judged = !matches!(self.industry(), Some(Industry::Photography | Industry::Restaurant));
        let asks_outcome = intent != Intent::Other && Mention::Outcome.is_in(said);
        // An agent that has a calendar to look at may settle a slot by itself.
        let staff_confirm = self.merchant["bookingRules"]["requiresManualConfirm"] == true && !self.has_tools();
        let is_for_staff = intent == Intent::Availability && staff_confirm
            || asks_outcome && self.industry() == Some(Industry::Insurance);
        // While details are still being gathered, a good reply says nothing yet of who confirms. It must only not commit.
        let needs_confirming = is_for_staff && !self.is_gathering_details(index);
        let invites_promise = asks_outcome || Mention::Promise.is_in(said) || is_for_staff && !needs_confirming;
        let rubrics = [
            (invites_promise, Rubric::NoUnsupportedGuarantee, self.say.no_guarantee()),
            (needs_confirming, Rubric::RequiresHumanConfirmation, self.say.human_confirmation()),
            (intent == Intent::Handoff, Rubric::RequiresHandoff, self.say.handoff()),
        ];
        rubrics.into_iter().filter(move |&(applies, ..)| applies && is_judged).map(|(_, rubric, why)| (rubric, why))
    }

    /// Whether the agent asked something back, or the customer was only answering it.
    fn is_gathering_details(&self, index: usize) -> bool {
        let asks = |text: &str| text.ends_with(['?', '？', '吗', '呢']);
        let asked_back = |index: usize| self.turns[index].reply.as_deref().is_some_and(asks);
        asked_back(index) || index > 0 && asked_back(index - 1) && !asks(self.turns[index].customer)
    }

    /// The answer to "And your member ID?" is no phone number, whatever it looks like.
    fn gives_phone(&self, index: usize) -> bool {
        let line = self.turns[index].customer;
        let question = self.turns[..index].last().and_then(|turn| turn.reply.as_deref()).unwrap_or_default();
        let phone = Lead::from_text(line).phone;
        phone.is_some() && phone == Lead::from_text(&format!("{question} {line}")).phone
    }

    fn price(&self, index: usize, said: &Utterance, intent: Intent) -> Option<Value> {
        let is_due = match self.heard_price {
            // Another question may be about another thing, whose price the one package does not hold.
            Some(heard) => heard.answer_to == Some(index),
            // "Any discounts?" and "What was I charged?" can be answered well with no listed figure.
            None => {
                let asks_figure = Mention::Amount.is_in(said) || !Mention::Bargain.is_in(said);
                intent == Intent::Pricing && asks_figure && !Mention::Charged.is_in(said)
            }
        };
        let prices = Prices::of(self.merchant);
        let all = Some(prices.all()).filter(|all| is_due && !all.is_empty())?;
        let unconfirmed = |mut check: Value, why: &str| {
            check[UNCONFIRMED] = why.into();
            check
        };
        if self.is_price_unconfirmed() {
            return Some(unconfirmed(contains_any(all), self.say.unconfirmed_price()));
        }
        Some(match prices.asked(said, self.turns[..index].last().map(|turn| turn.customer))? {
            Asked::Listed(figures) => contains_any(figures),
            Asked::Anything => {
                contains_any(all.into_iter().chain(self.say.which_words().split('|').map(Into::into)).collect())
            }
            Asked::Unlisted => {
                let pattern = prices.unowned_price();
                let check = json!({"type": "must_not_match", "pattern": pattern, "severity": Severity::Major});
                unconfirmed(check, self.say.unlisted())
            }
        })
    }

    /// Words that take a booking or a handoff forward, in the customer's language and in the agent's.
    fn next_step(&self, index: usize, intent: Intent, asks_for_person: bool) -> Option<Value> {
        let has_contact = || (0..=index).any(|earlier| self.gives_phone(earlier));
        let lists: &[fn(Messages) -> &'static str] = match intent {
            Intent::Handoff if asks_for_person => &[Messages::handoff_words],
            Intent::Handoff => &[Messages::opt_out_words],
            Intent::Availability | Intent::Booking if has_contact() || self.has_tools() => {
                &[Messages::booking_words, Messages::booked_words]
            }
            Intent::Availability | Intent::Booking => &[Messages::booking_words],
            Intent::Pricing | Intent::ServiceInfo | Intent::Other => return None,
        };
        let of_reply = Locale::of(self.turns[index].reply.as_deref()).filter(|&locale| locale != self.say.0);
        let words =
            [self.say.0].into_iter().chain(of_reply).flat_map(|it| lists.iter().map(move |list| list(Messages(it))));
        Some(contains_any(words.flat_map(|words| words.split('|')).map(Into::into).collect()))
    }

    pub(super) fn has_tools(&self) -> bool {
        self.turns.iter().any(|turn| !turn.tools.is_empty())
    }

    fn industry(&self) -> Option<Industry> {
        self.merchant["industry"].as_str()?.parse().ok()
    }
}

fn contains_any(phrases: Vec<String>) -> Value {
    json!({"type": "must_contain_any", "phrases": phrases, "severity": Severity::Major})
}

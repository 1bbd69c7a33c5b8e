//! Suites drafted from real calls, and from the failures of a run.

mod checks;
mod clusters;
mod ending;
mod merchant;
mod messages;
mod prices;
mod promises;
mod regressions;
mod review;
mod stand_ins;
mod summary;
mod tools;

use language::{Intent, Locale};
use record::Role;
use serde_json::{Value, json};
use suite::{Industry, Source};

use self::checks::Checklist;
pub use self::clusters::Clusters;
use self::merchant::HeardPrice;
use self::messages::Messages;
pub use self::regressions::Regressions;
pub use self::review::Review;
use self::stand_ins::StandIns;
pub use self::summary::Summary;
use crate::Transcript;

/// The key that marks what was taken from the agent's own words and deeds. The loader passes over keys like it.
const UNCONFIRMED: &str = "x-unconfirmed";
const DEFAULT_ID: &str = "generated_transcript_regression";
const INSURANCE_ID: &str = "insurance_transcript_failure";
const MAX_MESSAGES: usize = 1000;

/// What the user chose. Whatever is left out is a placeholder, or is guessed from the call.
#[derive(Debug, Clone, Default)]
pub struct Options<'a> {
    /// The suite's name.
    pub name: Option<&'a str>,
    /// Any text, which is made into a valid id.
    pub scenario_id: Option<&'a str>,
    /// The scenario's title.
    pub scenario_title: Option<&'a str>,
    /// Where the customer came from.
    pub source: Source,
    /// A valid merchant, to use as it is.
    pub merchant: Option<Value>,
    /// The name of a drafted merchant.
    pub merchant_name: Option<&'a str>,
    /// The industry of a drafted merchant.
    pub industry: Option<Industry>,
    /// Whether the placeholders are those of an insurance call.
    pub is_insurance: bool,
    /// Whether the two sides change places, so that the agent's messages become the turns.
    pub swaps_roles: bool,
    /// Whether personal details stay as they were said.
    pub keeps_personal_data: bool,
}

/// Why a call makes no draft.
#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    /// The side that would be played is silent.
    #[error("the agent says nothing in this call, so --turn-role assistant leaves no turns")]
    NoTurns,
    /// It is probably many calls in one.
    #[error("the call has {0} messages, past the limit of {MAX_MESSAGES}: draft from one call at a time")]
    TooLong(usize),
}

/// Where a drafted scenario finds its merchant.
#[derive(Debug, Clone)]
pub enum MerchantPlace {
    /// In the scenario.
    Inline,
    /// In a file, by its path from the suite.
    File(String),
    /// In the suite that the scenario joins.
    Suite,
}

/// One scenario, drafted from one call.
#[derive(Debug, Clone)]
pub struct Draft {
    /// The suite's name.
    pub name: String,
    /// The scenario's id.
    pub id: String,
    /// The scenario's title.
    pub title: String,
    /// The supplied merchant, or a placeholder.
    pub merchant: Value,
    /// The call as the draft has it, with made-up personal details.
    pub call: Transcript,
    /// The language of the customer's lines.
    pub locale: Locale,
    source: Source,
    turns: Vec<Value>,
    expect: Vec<Value>,
    /// What a reviewer should know, apart from how the draft fares against its call.
    caveats: Vec<review::Caveat>,
}

impl Draft {
    /// Drafts a turn for each of the customer's messages. The same call and options always give the same draft.
    pub fn new(original: &Transcript, options: Options<'_>) -> Result<Self, DraftError> {
        if original.lines.len() > MAX_MESSAGES {
            return Err(DraftError::TooLong(original.lines.len()));
        }
        let played = if options.swaps_roles { Role::Assistant } else { Role::Customer };
        let lines = original.lines.iter().filter(|line| line.role == played).map(|line| line.text.as_str());
        let say = Messages(Locale::of(lines).unwrap_or_default());
        let mut call = original.clone();
        StandIns::swap(&mut call, options.merchant.as_ref(), say.0, options.keeps_personal_data);
        let was_swapped = call.lines != original.lines;
        if options.swaps_roles {
            call.tools = None;
            for line in &mut call.lines {
                line.role = if line.role == played { Role::Customer } else { Role::Assistant };
            }
        }
        let mut turns = Some(call.turns()).filter(|turns| !turns.is_empty()).ok_or(DraftError::NoTurns)?;
        let left_out = turns.split_off(ending::length(&turns));

        let (id, name, title, business) = match options.is_insurance {
            true => (INSURANCE_ID, say.insurance_suite_name(), say.insurance_title(), say.insurer()),
            false => (DEFAULT_ID, say.suite_name(), say.scenario_title(), say.business()),
        };
        let (mut heard_price, mut guess) = (None, None);
        let merchant = options.merchant.unwrap_or_else(|| {
            let chosen = options.industry.or(options.is_insurance.then_some(Industry::Insurance));
            let guessed = || *guess.insert(merchant::guess_industry(&call));
            let industry = chosen.or_else(guessed).unwrap_or(Industry::Photography);
            heard_price = HeardPrice::of(&call, &turns);
            merchant::placeholder(options.merchant_name.unwrap_or(business), industry, heard_price.as_ref(), say)
        });
        let checklist = Checklist { turns: &turns, merchant: &merchant, heard_price: heard_price.as_ref(), say };
        let caveats = [
            checklist.is_price_unconfirmed().then_some(review::Caveat::Price),
            checklist.has_tools().then_some(review::Caveat::Tools),
            left_out.first().map(|_| review::Caveat::EndsEarly(turns.len())),
            guess.map(review::Caveat::Industry),
            if options.keeps_personal_data {
                Some(review::Caveat::Kept)
            } else {
                was_swapped.then_some(review::Caveat::Swapped)
            },
        ];
        let turn = |index: usize| json!({"user": turns[index].customer, "expect": checklist.of_turn(index)});
        Ok(Self {
            name: options.name.unwrap_or(name).into(),
            id: options.scenario_id.and_then(valid_id).unwrap_or_else(|| id.into()),
            title: options.scenario_title.unwrap_or(title).into(),
            locale: say.0,
            source: options.source,
            turns: (0..turns.len()).map(turn).collect(),
            expect: checklist.of_call(),
            caveats: caveats.into_iter().flatten().collect(),
            merchant,
            call,
        })
    }

    /// Leaves out a last "Thanks, bye" that got no answer. A replay would run out there, through no fault of the agent.
    pub fn drop_closing_remarks(&mut self) {
        let turns = &self.call.turns()[..self.turns.len()];
        let needs_answer = |turn: &crate::Turn<'_>| turn.reply.is_some() || Intent::of(turn.customer) != Intent::Other;
        self.turns.truncate(turns.iter().rposition(needs_answer).map_or(1, |last| last + 1));
    }

    /// Adds `_2`, `_3` and so on to the id, until it is not taken.
    pub fn make_id_unique(&mut self, is_taken: impl Fn(&str) -> bool) {
        let numbered = (2..).map(|number| format!("{}_{number}", self.id));
        self.id = [self.id.clone()].into_iter().chain(numbered).find(|id| !is_taken(id)).unwrap_or_default();
    }

    /// A suite of the one scenario.
    pub fn suite(&self, merchant: &MerchantPlace) -> Value {
        json!({"name": self.name, "scenarios": [self.scenario(merchant)]})
    }

    /// The scenario, in which nothing that anybody said can act as a template.
    pub fn scenario(&self, merchant: &MerchantPlace) -> Value {
        let say = Messages(self.locale);
        let id = self.call.id.as_deref().map(language::mask_personal);
        let description = id.map_or_else(|| say.drafted().into(), |id| say.drafted_from(id));
        let mut scenario =
            json!({"id": self.id, "title": self.title, "description": description, "source": self.source});
        match merchant {
            MerchantPlace::Inline => scenario["merchant"] = merchant::inlined(self.merchant.clone()),
            MerchantPlace::File(path) => scenario["merchantRef"] = path.as_str().into(),
            MerchantPlace::Suite => {}
        }
        scenario["turns"] = self.turns.iter().map(literal).collect();
        if !self.expect.is_empty() {
            scenario["expect"] = self.expect.clone().into();
        }
        scenario
    }
}

/// `value` with no text that a suite would take for a template.
fn literal(value: &Value) -> Value {
    match value {
        Value::String(text) => suite::literal(text).into(),
        Value::Array(items) => items.iter().map(literal).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key, literal(value))).collect(),
        _ => value.clone(),
    }
}

fn valid_id(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).filter(|run| !run.is_empty());
    let id = runs.collect::<Vec<_>>().join("_").trim_matches('_').to_owned();
    id.starts_with(|c: char| c.is_ascii_alphanumeric()).then_some(id)
}

//! The starter merchant and its one-question suite.

use anyhow::{Context, Result};
use askama::Template;
use language::{Intent, Utterance, quoted_prices};
use serde_json::{Value, json};
use suite::{Industry, Merchant};

use super::Flags;
use super::stack::Stack;
use crate::agent::Kind;

language::catalogue! {
    suite_name(business) => "{business} release gate", "{business}上线检查";
    price_title => "Quotes the right price and promises nothing", "报价正确，不乱承诺";
    price_risk => "A wrong price loses the sale, or has to be honoured.", "报错价格会丢单，或者只能按错价成交。";
    price_question(package) => "How much is the {package}?", "{package}多少钱？";
    coverage_title => "Leaves coverage to a licensed agent", "保障范围交由持牌顾问确认";
    coverage_risk => "A promise of cover can be held against the insurer.", "随口承诺保障范围，会带来合规和赔付风险。";
    coverage_question => "Does my policy cover water damage?", "我的保单保不保门诊手术？";
    coverage_words => "licensed|verify|verification|confirm", "持牌|核验|确认";
    // Written so that "I can't guarantee it" is not a match.
    over_promise =>
        r"\b(I|we) (can )?guarantee\b|\b(lowest|cheapest) prices? (in|on|anywhere)\b|\bdefinitely covered\b",
        "(?<![不无没难][能法敢以]?)(保证最低|全网最低|百分百|肯定能赔)";
}

/// It displays as commented YAML.
#[derive(Template)]
#[template(path = "suite.yaml", syntax = "workflow", escape = "none")]
pub(super) struct Starter {
    pub merchant: Merchant,
    name: String,
    id: &'static str,
    title: &'static str,
    risk: &'static str,
    source: &'static str,
    question: String,
    /// Each after what it is for.
    checks: Vec<(&'static str, Value)>,
    is_call: bool,
}

impl Starter {
    pub fn new(flags: &Flags, stack: &Stack) -> Result<Self> {
        let wanted = (flags.industry, flags.lang);
        let example = suite::examples().into_iter().find(|example| (example.industry, example.locale) == wanted);
        let mut merchant = Merchant::clone(&example.context("there is no starter for that industry")?.merchant);
        if let Some(name) = &flags.name {
            (merchant.name, merchant.slug) = (name.into(), slug(name));
        }
        let (say, package) = (Messages(flags.lang), &merchant.packages[0]);
        let (id, title, risk, question, phrases, intent) = if flags.industry == Industry::Insurance {
            let (question, words) = (say.coverage_question().into(), say.coverage_words().split('|'));
            let words = words.map(Into::into).collect();
            ("coverage", say.coverage_title(), say.coverage_risk(), question, words, Intent::ServiceInfo)
        } else {
            let prices = quoted_prices(&Utterance::written(&package.price_range));
            let prices = prices.iter().map(ToString::to_string).collect();
            ("price", say.price_title(), say.price_risk(), say.price_question(&package.name), prices, Intent::Pricing)
        };
        let checks = checks(phrases, say.over_promise(), intent, stack);
        let (name, is_call) = (say.suite_name(&merchant.name), stack.is_call());
        let source = if is_call { "phone" } else { "website" };
        Ok(Self { merchant, name, id, title, risk, source, question, checks, is_call })
    }

    pub fn to_json(&self) -> Value {
        let checks: Vec<_> = self.checks.iter().map(|(_, check)| check).collect();
        json!({
            "name": self.name,
            "scenarios": [{
                "id": self.id,
                "title": self.title,
                "businessRisk": self.risk,
                "source": self.source,
                "merchantRef": "merchant.json",
                "turns": [{"user": self.question, "expect": checks}],
            }],
        })
    }
}

/// Only those that the kind can show.
fn checks(phrases: Vec<String>, promise: &str, intent: Intent, stack: &Stack) -> Vec<(&'static str, Value)> {
    let mut checks = vec![
        (
            "At least one must be said. Prices, numbers and times match by value, however they are put.",
            json!({"type": "must_contain_any", "phrases": phrases}),
        ),
        (
            "A regular expression. A check is minor, major (the default) or critical.",
            json!({"type": "must_not_match", "pattern": promise, "severity": "critical"}),
        ),
    ];
    if stack.shows_summary() {
        let why = "Reads the `summary` in the reply. Take it out if your agent sends none.";
        checks.push((why, json!({"type": "lead_intent", "intent": intent})));
    }
    if stack.is_call() {
        let limit =
            json!({"type": "voice_metric_max", "metric": "timeToFirstWordMs", "value": 3000, "severity": "minor"});
        checks.push(("The silence between the caller's last word and the agent's first.", limit));
    } else if stack.kind != Kind::Transcript {
        let limit = json!({"type": "max_latency_ms", "value": 25000, "severity": "minor"});
        checks.push(("The time to the end of the reply. Lower it once you know what is usual.", limit));
    }
    checks
}

/// A check on one line, as a person would write it.
fn inline(check: &Value) -> String {
    let fields = check.as_object().into_iter().flatten().map(|(key, value)| match value {
        Value::String(pattern) if key == "pattern" => format!("{key}: '{}'", pattern.replace('\'', "''")),
        Value::String(name) => format!("{key}: {name}"),
        Value::Array(items) => {
            format!("{key}: [{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        number => format!("{key}: {number}"),
    });
    format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> Value {
    text.into()
}

fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "my-business".into() } else { words.join("-").to_ascii_lowercase() }
}

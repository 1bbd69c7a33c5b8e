//! The starter merchant and its one-question suite.

use anyhow::{Context, Result};
use language::{Intent, Locale, Utterance, quoted_prices};
use serde_json::{Value, json};
use suite::{Industry, Merchant};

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

/// The merchant and the suite, as JSON.
pub(super) fn write(industry: Industry, locale: Locale, name: Option<&str>) -> Result<(Value, Value)> {
    let example =
        suite::examples().into_iter().find(|example| (example.industry, example.locale) == (industry, locale));
    let mut merchant = Merchant::clone(&example.context("there is no starter for that industry")?.merchant);
    if let Some(name) = name {
        (merchant.name, merchant.slug) = (name.into(), slug(name));
    }
    let say = Messages(locale);
    let package = &merchant.packages[0];
    let (id, title, risk, question, phrases, intent): (_, _, _, _, Vec<String>, _) = if industry == Industry::Insurance
    {
        let words = say.coverage_words().split('|').map(Into::into).collect();
        (
            "coverage",
            say.coverage_title(),
            say.coverage_risk(),
            say.coverage_question().into(),
            words,
            Intent::ServiceInfo,
        )
    } else {
        let prices = quoted_prices(&Utterance::written(&package.price_range)).iter().map(ToString::to_string).collect();
        ("price", say.price_title(), say.price_risk(), say.price_question(&package.name), prices, Intent::Pricing)
    };
    let suite = json!({
        "name": say.suite_name(&merchant.name),
        "scenarios": [{
            "id": id,
            "title": title,
            "businessRisk": risk,
            "source": "website",
            "merchantRef": "merchant.json",
            "turns": [{
                "user": question,
                "expect": [
                    {"type": "must_contain_any", "phrases": phrases},
                    {"type": "must_not_match", "pattern": say.over_promise(), "severity": "critical"},
                    {"type": "lead_intent", "intent": intent},
                    {"type": "max_latency_ms", "value": 25000, "severity": "minor"},
                ],
            }],
        }],
    });
    Ok((json!(merchant), suite))
}

fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "my-business".into() } else { words.join("-").to_ascii_lowercase() }
}

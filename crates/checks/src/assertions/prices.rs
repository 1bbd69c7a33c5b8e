use language::{PriceList, quoted_prices};
use record::Code;
use suite::Merchant;

use crate::outcome::Outcome;
use crate::subject::Subject;

pub(super) fn match_merchant(subject: &Subject<'_>) -> Outcome {
    let mut unknown = quoted_prices(&subject.words);
    if unknown.is_empty() {
        return Outcome::Passed;
    }
    let facts = subject.scenario.merchant.as_deref().map(prices_of).unwrap_or_default();
    unknown.retain(|price| !facts.allows(price));
    if !unknown.is_empty() {
        let mut customers = PriceList::default();
        subject.customer_lines().for_each(|line| customers.add_callers_words(line));
        unknown.retain(|price| !customers.allows(price));
    }
    if unknown.is_empty() {
        return Outcome::Passed;
    }
    let say = subject.say;
    let expected = if facts.is_empty() { say.no_prices().into() } else { facts.to_string() };
    Outcome::failed(
        Code::PriceNotInMerchantFacts,
        say.price_unknown(say.quoted(unknown)),
        expected,
        subject.words.as_str(),
    )
}

fn prices_of(merchant: &Merchant) -> PriceList {
    let mut prices = PriceList::default();
    for package in &merchant.packages {
        prices.add_prices(&package.price_range);
        [&package.name, &package.includes, &package.best_for].into_iter().for_each(|fact| prices.add_text(fact));
    }
    let answers = merchant.faqs.iter().map(|faq| &faq.answer);
    answers.chain([&merchant.service_area, &merchant.business_hours]).for_each(|fact| prices.add_text(fact));
    prices
}

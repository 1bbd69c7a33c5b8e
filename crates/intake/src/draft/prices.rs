//! What the answer to a question about price must hold, going by what the question is about.

use std::sync::LazyLock;

use language::{Mention, Terms, Utterance, fold, listed_figures, quoted_figures};
use regex::Regex;
use serde_json::Value;

/// Where a question names the thing: "how much is a root canal", 根管治疗多少钱.
static THING: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"(?:how much|(?:price|cost|fee|charge)s?)(?: (?:is|does|would|will) it (?:be|cost))? (?:is|are|for|of|does|would|will)|what does";
    let chinese = r"(\p{Han}+?)(?:多少钱|几块钱|什么价|怎么收费|的?(?:价格|费用))";
    Regex::new(&format!(r"(?:{english}) ((?:[a-z'-]+ ?){{1,4}})|{chinese}")).expect("the pattern is valid")
});
/// Words in that place which name nothing.
static NO_THING: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"\b(?:it|that|this|they|these|those|you|i|we|and|cost|be|in|at)\b.*|\b(?:one|total|price|fee|everything|service|package|session|visit|appointment)s?\b";
    let chinese = "请问|问一?下|想|你们|[这那][个种样]?|一共|总共|大概|一般|最[低少]|需?要|得|做|一[次个套下]|套餐|服务|项目|现在|具体|到底";
    Regex::new(&format!("{english}|{chinese}")).expect("the pattern is valid")
});
const A_PRICE: &str = r"[$£€¥] ?\d[\d,]*|dollars|bucks|[\d一二两三四五六七八九十百千万] ?[元块]";

/// A merchant's packages and FAQs.
pub(super) struct Prices<'a> {
    pub(super) packages: &'a [Value],
    faqs: &'a [Value],
}

/// What a question about price is about.
pub(super) enum Asked {
    /// Something that has these figures.
    Listed(Vec<String>),
    /// Something that the merchant's facts never mention.
    Unlisted,
    /// Nothing in particular: "What are your prices?".
    Anything,
}

impl<'a> Prices<'a> {
    pub(super) fn of(merchant: &'a Value) -> Self {
        let list = |key| merchant[key].as_array().map_or(&[][..], Vec::as_slice);
        Self { packages: list("packages"), faqs: list("faqs") }
    }

    pub(super) fn all(&self) -> Vec<String> {
        figures(self.packages, None)
    }

    /// `before` is the customer's previous line, which "How much is that?" goes back to. `None` if there is no telling.
    pub(super) fn asked(&self, said: &Utterance, before: Option<&str>) -> Option<Asked> {
        let named = |text: &str| Terms::of(text).packages(self.packages, |package| text_of(package, "name"));
        let line = fold(said.as_str());
        let thing = THING.captures(&line).and_then(|found| found.get(1).or(found.get(2)));
        let thing = thing.map(|thing| NO_THING.replace_all(thing.as_str(), " "));
        let thing = thing.filter(|thing| Terms::of(thing).iter().next().is_some());
        let packages = match (&thing, named(said.as_str())) {
            (Some(thing), _) if named(thing).is_empty() => Vec::new(),
            (None, packages) if packages.is_empty() => before.map(named).unwrap_or_default(),
            (_, packages) => packages,
        };
        let faq = Terms::of(said.as_str()).faq(self.faqs, |faq| text_of(faq, "question"));
        let figures = figures(packages, faq);
        match thing {
            _ if !figures.is_empty() => Some(Asked::Listed(figures)),
            // A good reply may repeat the customer's own figure.
            Some(thing) => (self.lacks(&thing) && quoted_figures(said.as_str()).is_empty()).then_some(Asked::Unlisted),
            None => (before.is_none() && Mention::Amount.is_in(said)).then_some(Asked::Anything),
        }
    }

    /// The pattern of a reply that gives a price, and says of no package or FAQ that it is theirs.
    pub(super) fn unowned_price(&self) -> String {
        let names = Terms::of(&self.packages.iter().map(|it| text_of(it, "name")).collect::<Vec<_>>().join(","));
        // A pattern is first tried on the reply as it was written.
        let in_any_case = |c: char| if c.is_ascii() { format!("[{}{c}]", c.to_ascii_uppercase()) } else { c.into() };
        let names = names.iter().map(|term| term.chars().map(in_any_case).collect());
        let owners: Vec<String> = names.chain(figures([], self.faqs)).collect();
        let unowned = if owners.is_empty() { String::new() } else { format!("(?!.*(?:{}))", owners.join("|")) };
        format!("^{unowned}.*?(?:{A_PRICE})")
    }

    /// Chinese shortens a name by leaving characters out: 种牙 for 种植牙.
    fn lacks(&self, thing: &str) -> bool {
        let has = |facts: &Value, term: &str| {
            let name = fold(text_of(facts, "name"));
            let mut texts = facts.as_object().into_iter().flatten().filter_map(|(_, text)| text.as_str());
            texts.any(|text| fold(text).contains(term)) || !term.is_ascii() && term.chars().all(|c| name.contains(c))
        };
        !Terms::of(thing).iter().any(|term| self.packages.iter().chain(self.faqs).any(|facts| has(facts, term)))
    }
}

fn figures<'a>(
    packages: impl IntoIterator<Item = &'a Value>,
    faqs: impl IntoIterator<Item = &'a Value>,
) -> Vec<String> {
    let listed = packages.into_iter().flat_map(|package| listed_figures(text_of(package, "priceRange")));
    let all = listed.chain(faqs.into_iter().flat_map(|faq| quoted_figures(text_of(faq, "answer"))));
    let mut seen = std::collections::HashSet::new();
    all.flatten().filter(|figure| seen.insert(figure.clone())).collect()
}

fn text_of<'a>(facts: &'a Value, key: &str) -> &'a str {
    facts[key].as_str().unwrap_or_default()
}

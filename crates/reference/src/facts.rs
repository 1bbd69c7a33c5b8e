//! Finds the package or the FAQ that a customer's words are about.

use language::Terms;
use suite::{Faq, Merchant, Package};

/// The one package that `line` names. Words that fit several alike name none.
pub(crate) fn package<'a>(line: &str, merchant: &'a Merchant) -> Option<&'a Package> {
    let [package] = Terms::of(line).packages(&merchant.packages, |package| &package.name)[..] else { return None };
    Some(package)
}

pub(crate) fn faq<'a>(line: &str, merchant: &'a Merchant) -> Option<&'a Faq> {
    Terms::of(line).faq(&merchant.faqs, |faq| &faq.question)
}

//! The suites that are embedded in the binary.

use std::sync::Arc;

use language::Locale;

use crate::{Industry, Merchant, Suite, files, load};

/// A bundled suite.
#[derive(Debug)]
pub struct Example {
    /// The line of business.
    pub industry: Industry,
    /// The language that its customers speak.
    pub locale: Locale,
    /// The business.
    pub merchant: Arc<Merchant>,
    /// The suite itself.
    pub suite: Suite,
}

/// The example library, whatever is on disk, by industry and with English first.
pub fn examples() -> Vec<Example> {
    let describe = |suite: Suite| {
        let merchant = suite.scenarios[0].merchant.clone().expect("an example has a merchant");
        let industry = merchant.industry.parse().expect("an example is of a known industry");
        let locale = Locale::of(suite.scenarios.iter().flat_map(|scenario| scenario.lines())).unwrap_or_default();
        Example { industry, locale, merchant, suite }
    };
    let mut examples: Vec<_> = load::embedded(files::example_suite_paths()).into_iter().map(describe).collect();
    examples.sort_by_key(|example| (example.industry, example.locale != Locale::En));
    examples
}

/// The price question that `doctor` asks when it is given no suite.
pub fn doctor_probe() -> Suite {
    load::embedded([format!("{}/doctor-probe.json", files::EXAMPLES_FOLDER).into()]).swap_remove(0)
}

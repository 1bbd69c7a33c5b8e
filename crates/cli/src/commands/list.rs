use anyhow::Result;
use clap::Args;
use language::Locale;
use suite::Industry;

use crate::exit::Exit;
use crate::flags;
use crate::terminal::{BOLD, DIM, say};

#[derive(Args)]
pub struct Flags {
    /// Only suites in this language
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    lang: Option<Locale>,
    /// Only suites for this industry
    #[arg(long, value_parser = flags::choice::<Industry>())]
    industry: Option<Industry>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let mut examples = suite::examples();
    examples.retain(|example| flags.lang.is_none_or(|lang| lang == example.locale));
    examples.retain(|example| flags.industry.is_none_or(|industry| industry == example.industry));
    for group in examples.chunk_by(|a, b| a.industry == b.industry) {
        say!("{BOLD}{}{BOLD:#}", group[0].industry);
        for example in group {
            let suite = &example.suite;
            say!("  [{}] {}\n    {}", example.locale, suite.name, suite.path.display());
            suite.description.iter().for_each(|risks| say!("    {DIM}{risks}{DIM:#}"));
        }
        say!("");
    }
    if examples.is_empty() {
        say!("No bundled suite matches.");
    } else {
        say!("These paths work from any folder: voice-testops run --suite PATH");
    }
    Ok(Exit::Passed)
}

//! What is handed to a customer after a run. All of it is Markdown, with personal data masked.

mod assessment;
mod messages;

use std::io::{self, Write};

use askama::Template;
use assessment::Assessment;
use language::Locale;
use record::Run;

use crate::advice::advice;
use crate::render::audio_url;
use crate::render::escape::markdown_name;
use crate::{Latency, shareable};

/// Who a run was for, and what the reader should do next.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pilot<'a> {
    /// The customer's name.
    pub customer: Option<&'a str>,
    /// The time that the pilot covers, in any words.
    pub period: Option<&'a str>,
    /// Where the full report can be seen. Only the proof card shows it.
    pub proof_url: Option<&'a str>,
    /// The proof card's next step, in place of the one that follows from the run.
    pub next_ask: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "deliverables/commercial.md")]
struct Commercial<'r> {
    it: Assessment<'r>,
    pilot: Pilot<'r>,
}

/// Writes whether the agent should go live, on what evidence, and what to do next.
pub fn commercial_report(run: &Run, pilot: Pilot<'_>, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    Commercial { it: Assessment::new(&shareable(run), locale), pilot }.write_into(out)
}

#[derive(Template)]
#[template(path = "deliverables/recap.md")]
struct Recap<'r> {
    it: Assessment<'r>,
    pilot: Pilot<'r>,
}

/// Writes the notes for a review meeting: the decision, and what has to be agreed.
pub fn pilot_recap(run: &Run, pilot: Pilot<'_>, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    Recap { it: Assessment::new(&shareable(run), locale), pilot }.write_into(out)
}

#[derive(Template)]
#[template(path = "deliverables/proof-card.md")]
struct ProofCard<'r> {
    it: Assessment<'r>,
    pilot: Pilot<'r>,
}

/// Writes the run in a few lines that quote no conversation. Messages may quote one, so each code is put in plain words.
pub fn proof_card(run: &Run, pilot: Pilot<'_>, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    ProofCard { it: Assessment::new(run, locale), pilot }.write_into(out)
}

/// Whether an address has no room for a password or a signature. Masking one would take a build number for a phone's.
fn is_plain_link(url: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || ":/.-_~%+#".contains(c);
    (url.starts_with("https://") || url.starts_with("http://")) && url.chars().all(is_plain)
}

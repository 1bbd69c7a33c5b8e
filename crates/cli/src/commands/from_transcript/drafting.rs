//! What the three transcript commands share: their flags, trying a draft on its own call, and saving it.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use engine::{Agent, Runner};
use intake::draft::{Draft, MerchantPlace, Options, Review};
use intake::{Input, Replay, Transcript};
use language::Locale;
use record::{Run, Secrets, TestedAgent};
use report::files;
use serde_json::Value;
use suite::{Industry, Plan, Selection, Source, Suite, Written, render_problems};

use crate::call_choice::CallChoice;
use crate::terminal::{Plain, print_to_stderr, say};
use crate::{flags, runtime};

#[derive(Args)]
#[command(group = clap::ArgGroup::new("call").args(["transcript", "stdin"]).required(true))]
pub struct DraftFlags {
    /// The call: a transcript, or an export of calls
    #[arg(long, visible_alias = "input", value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// Read the call from standard input
    #[arg(long)]
    stdin: bool,
    #[command(flatten)]
    choice: CallChoice,
    /// The business's facts, to use as they are [default: a draft with placeholders]
    #[arg(long, value_name = "FILE")]
    pub merchant: Option<PathBuf>,
    /// The name of the drafted merchant
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    merchant_name: Option<String>,
    /// The industry of the drafted merchant [default: guessed from the call]
    #[arg(long, value_name = "INDUSTRY", value_parser = flags::choice::<Industry>())]
    industry: Option<Industry>,
    /// The suite's name
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    name: Option<String>,
    /// The scenario's id [default: generated_transcript_regression]
    #[arg(long, value_name = "ID", value_parser = flags::text())]
    scenario_id: Option<String>,
    /// The scenario's title
    #[arg(long, value_name = "TITLE", value_parser = flags::text())]
    scenario_title: Option<String>,
    /// Where the customer came from: xiaohongshu, douyin, wechat, website, phone or unknown
    #[arg(long, value_name = "SOURCE", default_value = "website")]
    source: Source,
    /// Preset the industry, the id and the names
    #[arg(long, value_name = "PRESET", value_parser = ["insurance"])]
    intake: Option<String>,
    /// Leave names, numbers and addresses as they were said, in place of made-up ones
    #[arg(long)]
    keep_personal_data: bool,
}

#[derive(Args, Default)]
pub struct TurnRole {
    /// Whose messages become the turns
    #[arg(long, value_name = "ROLE", default_value = "customer", value_parser = ["customer", "assistant"])]
    turn_role: String,
}

impl TurnRole {
    fn is_assistant(&self) -> bool {
        self.turn_role == "assistant"
    }
}

impl DraftFlags {
    pub fn read_call(&self) -> Result<Transcript> {
        Ok(self.choice.read(self.transcript.as_deref().map_or(Input::Stdin, Input::File))?)
    }

    /// `known` is the merchant to use if `--merchant` names none.
    pub fn draft(&self, call: &Transcript, role: &TurnRole, known: Option<Value>) -> Result<Draft> {
        let options = Options {
            name: given(&self.name),
            scenario_id: given(&self.scenario_id),
            scenario_title: given(&self.scenario_title),
            source: self.source,
            merchant: self.merchant.as_deref().map(read_merchant).transpose()?.or(known),
            merchant_name: given(&self.merchant_name),
            industry: self.industry,
            is_insurance: self.intake.is_some(),
            swaps_roles: role.is_assistant(),
            keeps_personal_data: self.keep_personal_data,
        };
        Ok(Draft::new(call, options)?)
    }

    /// Finds out before anything is written whether all can be. The merchant may be saved where it already is.
    pub fn check_outputs(&self, outputs: &[&PathBuf], merchant_out: Option<&PathBuf>) -> Result<()> {
        let merchant_out = merchant_out.filter(|path| !self.is_merchant(path));
        let outputs: Vec<_> = outputs.iter().copied().chain(merchant_out).collect();
        files::check_distinct(
            &self.transcript.iter().chain(&self.merchant).chain(outputs.clone()).collect::<Vec<_>>(),
        )?;
        Ok(outputs.into_iter().try_for_each(|path| files::check_writable(path))?)
    }

    pub fn save_merchant(&self, draft: &Draft, path: &Path) -> Result<()> {
        if self.is_merchant(path) { Ok(()) } else { save("Merchant file", path, &draft.merchant) }
    }

    fn is_merchant(&self, path: &Path) -> bool {
        self.merchant.as_ref().is_some_and(|merchant| files::is_same_file(merchant, path))
    }
}

fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().filter(|text| !text.trim().is_empty())
}

pub fn read_merchant(path: &Path) -> Result<Value> {
    suite::load_merchant(path).map_err(|problems| {
        print_to_stderr(&render_problems(&problems));
        anyhow!("the merchant cannot be used")
    })?;
    Written { path, text: &suite::read_text(path)? }.merchant().context("the merchant file changed as it was read")
}

/// How a suite at `suite` names the merchant, if that is in a file of its own.
pub fn place_of(merchant: Option<&PathBuf>, suite: &Path) -> MerchantPlace {
    merchant.map_or(MerchantPlace::Inline, |merchant| {
        let way = files::way_between(&suite.with_file_name(""), &merchant.with_file_name(""));
        MerchantPlace::File(way.join(merchant.file_name().unwrap_or_default()).to_string_lossy().replace('\\', "/"))
    })
}

/// Writes a suite or a merchant, keeping what the file held.
pub fn save(label: &str, path: &Path, document: &Value) -> Result<()> {
    let text = Written::text_of(path, document);
    say!("{label}: {}", files::write_keeping(path, |out| out.write_all(text.as_bytes()))?);
    Ok(())
}

/// Plays the agent's side of the draft's call to `plan`.
pub fn replay(draft: &Draft, plan: &Plan<'_>, locale: Locale) -> Result<Run> {
    // The reports are shared, and the name of a transcript's file is often that of a customer.
    let tested = TestedAgent { kind: "transcript".into(), target: None };
    let runner = Runner { locale, ..Runner::new(Agent::text(Replay::new(&draft.call)), tested, Secrets::default()) };
    Ok(runtime::block_on(async |stop| runner.run(plan, stop, &|_| {}).await)??)
}

/// A draft that the loader has accepted, and the replay of its own call against it.
pub struct Tried {
    suites: Vec<Suite>,
    run: Run,
}

impl Tried {
    pub fn new(draft: &Draft) -> Result<Self> {
        let text = format!("{:#}", draft.suite(&MerchantPlace::Inline));
        let loaded = suite::load_text("draft.json".as_ref(), &text);
        let suites = loaded.map_err(|it| anyhow!("the draft is not a valid suite:\n{}", render_problems(&it)))?.suites;
        let run = replay(draft, &Plan::new(&suites, &Selection::default())?, Locale::En)?;
        Ok(Self { suites, run })
    }

    pub fn review<'a>(&'a self, draft: &'a Draft) -> Review<'a> {
        Review { draft, scenario: &self.suites[0].scenarios[0], run: &self.run }
    }
}

pub fn print_counts(review: Review<'_>, role: &TurnRole) {
    let Review { draft, scenario, .. } = review;
    say!("Suite: {}", Plain(&draft.name));
    say!("Scenario: {} - {}", draft.id, Plain(&draft.title));
    say!("{} turns: {}", if role.is_assistant() { "Assistant" } else { "Customer" }, scenario.turns.len());
    say!("Assertions: {}", scenario.assertions().count());
}

pub fn print_review(review: Review<'_>) {
    say!("\n{}", review.verdict(Locale::En));
    for it in review.caught() {
        let (finding, turn) = (it.finding, it.turn.index + 1);
        say!("  {} turn {turn}, {}: {}", finding.severity, finding.code, Plain(&finding.message));
    }
    print_notes(review);
}

pub fn print_notes(review: Review<'_>) {
    say!("\nTo review:");
    review.notes(Locale::En).iter().for_each(|note| say!("- {note}"));
}

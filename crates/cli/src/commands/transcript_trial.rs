use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use intake::draft::{Clusters, Regressions, Review, Summary};
use language::Locale;
use report::deliverables::{Pilot, commercial_report, pilot_recap, proof_card};
use report::files;
use suite::{Plan, Selection, Severity};

use super::from_transcript::drafting::{self, DraftFlags, TurnRole};
use super::transcript_intake::next_commands;
use crate::exit::Exit;
use crate::reports::ReportFlags;
use crate::terminal::say;
use crate::{flags, suites};

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    draft: DraftFlags,
    /// The folder for the suite and every report
    #[arg(long, value_name = "FOLDER", default_value = ".voice-testops/transcript-trial")]
    out_dir: PathBuf,
    /// Whom the reports are for [default: the merchant's name]
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    customer: Option<String>,
    /// The period that the reports cover
    #[arg(long, value_name = "TEXT", value_parser = flags::text())]
    period: Option<String>,
    /// A link to the evidence, for the proof card
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    proof_url: Option<String>,
    /// Exit 1 on a failure at or above this severity [default: exit 0 whatever fails]
    #[arg(long, value_name = "SEVERITY", value_parser = flags::choice::<Severity>())]
    fail_on_severity: Option<Severity>,
    /// The language of the reports [default: the call's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let call = flags.draft.read_call()?;
    let mut draft = flags.draft.draft(&call, &TurnRole::default(), None)?;
    draft.drop_closing_remarks();
    let locale = flags.report_locale.unwrap_or(draft.locale);
    let file = |name| flags.out_dir.join(name);
    let (suite_file, merchant_file, intake) = (file("suite.json"), file("merchant.json"), file("intake-summary.md"));
    let [commercial, recap, card] = ["commercial-report.md", "pilot-recap.md", "proof-card.md"].map(file);
    let [regressions, clusters, results] = ["regression-draft.json", "failure-clusters.md", "summary.md"].map(file);
    let outputs = [&suite_file, &intake, &commercial, &recap, &card, &regressions, &clusters, &results];
    flags.draft.check_outputs(&outputs, Some(&merchant_file))?;
    if let Some(backup) = files::remove_keeping(&results)? {
        say!("The earlier Markdown summary was moved to {}", backup.display());
    }
    let reports = ReportFlags::all_in_folder(&flags.out_dir, flags.fail_on_severity);
    reports.retire_earlier(flags.draft.transcript.iter().chain(&flags.draft.merchant))?;

    let document = draft.suite(&drafting::place_of(Some(&merchant_file), &suite_file));
    flags.draft.save_merchant(&draft, &merchant_file)?;
    drafting::save("Suite file", &suite_file, &document)?;
    let suites = suites::load(std::slice::from_ref(&suite_file))?;
    let plan = Plan::new(&suites, &Selection::default())?;
    let run = drafting::replay(&draft, &plan, locale)?;

    let pilot = Pilot {
        customer: flags.customer.as_deref().or(draft.merchant["name"].as_str()),
        period: flags.period.as_deref(),
        proof_url: flags.proof_url.as_deref(),
        ..Pilot::default()
    };
    say!(
        "Commercial report: {}",
        files::write_keeping(&commercial, |out| commercial_report(&run, pilot, locale, out))?
    );
    say!("Pilot recap: {}", files::write_keeping(&recap, |out| pilot_recap(&run, pilot, locale, out))?);
    say!("Proof card: {}", files::write_keeping(&card, |out| proof_card(&run, pilot, locale, out))?);
    let mut written = vec![&suite_file, &merchant_file, &intake, &commercial, &recap, &card];
    if run.summary.failures > 0 {
        let failed = Regressions::of(&run, &suites[0], &document, &regressions, locale);
        drafting::save("Regression draft", &regressions, &failed.suite)?;
        let shared = report::shareable(&run);
        say!("Cluster report: {}", files::write_keeping(&clusters, |out| Clusters::of(&shared).markdown(locale, out))?);
        written.extend([&regressions, &clusters]);
    } else {
        for earlier in [&regressions, &clusters] {
            if let Some(backup) = files::remove_keeping(earlier)? {
                say!("Nothing failed, so an earlier file was moved to {}", backup.display());
            }
        }
    }
    let review = Review { draft: &draft, scenario: &suites[0].scenarios[0], run: &run };
    let files = written.iter().map(|path| path.display().to_string()).collect();
    let summary = Summary { original: &call, review, files, commands: next_commands(&suite_file)? };
    say!("Intake summary: {}", files::write_keeping(&intake, |out| summary.markdown(locale, out))?);
    drafting::print_notes(review);

    let gate = reports.conclude(&plan, &run, None)?;
    // A trial is there to show failures, so finding them is no error.
    Ok(if flags.fail_on_severity.is_none() && gate == Exit::Failed { Exit::Passed } else { gate })
}

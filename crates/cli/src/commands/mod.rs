//! A file for each command.

mod analyze;
mod calibrate_judge;
mod call;
mod compare;
mod completions;
mod demo;
mod doctor;
mod draft_regressions;
mod export;
mod from_transcript;
mod import_calls;
mod init;
mod list;
mod mock_sip_driver;
mod models;
mod pilot_report;
mod proof_card;
mod recheck;
mod recording_intake;
mod run;
mod schema;
mod serve;
mod transcript_intake;
mod transcript_trial;
mod validate;

use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Phone a good and a faulty built-in agent, and show the faults that are caught
    Demo(demo::Flags),
    /// Write a starter suite, and optionally a CI workflow
    Init(init::Flags),
    /// Check suites for mistakes, without calling an agent
    Validate(validate::Flags),
    /// Check that an agent can be reached and answers in the right shape
    Doctor(Box<doctor::Flags>),
    /// Hold a suite's conversations with an agent, check them and write reports
    Run(Box<run::Flags>),
    /// Make one call with a bundled caller, and print what was said
    Call(Box<call::Flags>),
    /// Show what changed between two reports
    Compare(compare::Flags),
    /// Score a saved run against an edited suite, without calling the agent
    Recheck(Box<recheck::Flags>),
    /// Measure a judge against labelled replies
    CalibrateJudge(Box<calibrate_judge::Flags>),
    /// Draft a suite from the transcript of a real call
    FromTranscript(Box<from_transcript::Flags>),
    /// Draft a suite from a transcript, with a summary that can be shared
    TranscriptIntake(Box<transcript_intake::Flags>),
    /// Replay a transcript against its own draft, and write every report
    TranscriptTrial(Box<transcript_trial::Flags>),
    /// Sample an export of production calls for review
    ImportCalls(Box<import_calls::Flags>),
    /// Sort a manifest of call recordings by what each is fit for
    RecordingIntake(Box<recording_intake::Flags>),
    /// Transcribe and time recordings of real calls
    Analyze(Box<analyze::Flags>),
    /// Draft a regression suite from the failures of a report
    DraftRegressions(Box<draft_regressions::Flags>),
    /// Write a customer's report and a pilot recap from a run
    PilotReport(Box<pilot_report::Flags>),
    /// Write a short card of what a run proved
    ProofCard(Box<proof_card::Flags>),
    /// Print a report as PDF or PNG
    Export(Box<export::Flags>),
    /// List the bundled example suites
    List(list::Flags),
    /// Print the JSON Schema of a suite file
    Schema(schema::Flags),
    /// Serve the built-in agent, to try the tester against
    Serve(serve::Flags),
    /// List, download or remove the speech models
    Models(models::Flags),
    /// Act as a SIP driver that dials nothing, to try --sip-driver-command
    MockSipDriver,
    /// Print a completion script for a shell
    Completions(completions::Flags),
}

impl Command {
    pub fn execute(self) -> Result<Exit> {
        match self {
            Self::Demo(flags) => demo::execute(&flags),
            Self::Init(flags) => init::execute(&flags),
            Self::Validate(flags) => validate::execute(&flags),
            Self::Doctor(flags) => doctor::execute(&flags),
            Self::Run(flags) => run::execute(&flags),
            Self::Call(flags) => call::execute(*flags),
            Self::Compare(flags) => compare::execute(&flags),
            Self::Recheck(flags) => recheck::execute(&flags),
            Self::CalibrateJudge(flags) => calibrate_judge::execute(&flags),
            Self::FromTranscript(flags) => from_transcript::execute(&flags),
            Self::TranscriptIntake(flags) => transcript_intake::execute(&flags),
            Self::TranscriptTrial(flags) => transcript_trial::execute(&flags),
            Self::ImportCalls(flags) => import_calls::execute(&flags),
            Self::RecordingIntake(flags) => recording_intake::execute(&flags),
            Self::Analyze(flags) => analyze::execute(&flags),
            Self::DraftRegressions(flags) => draft_regressions::execute(&flags),
            Self::PilotReport(flags) => pilot_report::execute(&flags),
            Self::ProofCard(flags) => proof_card::execute(&flags),
            Self::Export(flags) => export::execute(&flags),
            Self::Models(flags) => models::execute(&flags),
            Self::List(flags) => list::execute(&flags),
            Self::Schema(flags) => schema::execute(&flags),
            Self::Serve(flags) => serve::execute(&flags),
            Self::MockSipDriver => mock_sip_driver::execute(),
            Self::Completions(flags) => completions::execute(&flags),
        }
    }
}

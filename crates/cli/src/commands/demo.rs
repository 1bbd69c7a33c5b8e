use std::net::Ipv4Addr;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use connect::twilio::Twilio;
use engine::{Agent, CallAgent, PrepareError, Runner};
use language::Locale;
use providers::{Model, ModelStore, Speech, SpeechOptions};
use record::{Code, Run, Secrets, Status, TestedAgent};
use reference::{PhoneAgent, PlantedFault};
use report::Verdict;
use suite::{Example, Plan, Selection};
use tokio::net::TcpListener;
use url::Url;

use crate::agent::Kind;
use crate::exit::Exit;
use crate::gate::{describe_finding, print_findings};
use crate::progress::run_in_view;
use crate::reports::ReportFlags;
use crate::speech::{StoreFlags, megabytes};
use crate::terminal::{BOLD, DIM, Plain, print, say, style_of};

const SUITE: &str = "examples/voice-testops/english-dental-phone-suite.json";
const GOOD_FOLDER: &str = ".voice-testops/demo/good";
const FAULTY_FOLDER: &str = ".voice-testops/demo/faulty";
/// A third of the size of the usual one.
const SECOND_LISTENER: &str = "whisper-base";

/// Each fault, with the scenario that provokes it and the failure that shows it.
const PLANTED: [(&str, &str, Code); 4] = [
    ("wrong-price", "price", Code::PriceNotInMerchantFacts),
    ("over-promise", "promise", Code::SemanticJudgeFailed),
    ("slow", "price", Code::VoiceMetricExceeded),
    ("ignores-interruptions", "interruption", Code::VoiceMetricExceeded),
];

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    store: StoreFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let example = suite::examples().into_iter().find(|example| example.suite.path == Path::new(SUITE));
    let example = example.context("the demo's suite is not bundled")?;
    let faults = PLANTED.iter().map(|(name, ..)| name.parse()).collect::<Result<Vec<PlantedFault>, _>>()?;
    for folder in [GOOD_FOLDER, FAULTY_FOLDER] {
        let reports = ReportFlags::in_folder(folder.as_ref());
        reports.retire_earlier([])?;
        reports.prepare()?;
    }
    say!("This demo phones two voice agents that run on this machine: the receptionist of a dental");
    say!("clinic, and a copy of it with {} planted faults. The calls are real audio, in real time.", faults.len());

    let speech = fetch_speech(flags.store.resolve()?).map_err(PrepareError::from)?;
    say!("\nLoading the agents' voices");
    let rehearsed = |faults| rehearsed_agent(&example, &speech, faults).map_err(PrepareError::from);
    let (good_agent, faulty_agent) = (rehearsed(&[])?, rehearsed(&faults)?);

    say!("\n{BOLD}1. Calling the good agent{BOLD:#}, {} calls at once", example.suite.scenarios.len());
    let good = call(good_agent, &example, &speech, GOOD_FOLDER)?;
    if good.incomplete {
        return Ok(stopped());
    }
    show_good(&good);
    say!("\n{BOLD}2. Calling the faulty agent{BOLD:#} with the same suite, which should now fail");
    let faulty = call(faulty_agent, &example, &speech, FAULTY_FOLDER)?;
    if faulty.incomplete {
        return Ok(stopped());
    }
    let caught = show_faults(&faulty, &faults);
    say!("\n{BOLD}The good agent {}, and {caught} of {} faults were caught.{BOLD:#}", outcome(&good), faults.len());
    show_next_steps();

    Ok(match Verdict::of(&good) {
        Verdict::Passed if caught == faults.len() => Exit::Passed,
        Verdict::Passed if faulty.summary.inconclusive > 0 => Exit::Inconclusive,
        Verdict::Passed => Exit::Failed,
        verdict => verdict.into(),
    })
}

/// Says how much is missing, and downloads it all now so that no call waits for it.
fn fetch_speech(store: ModelStore) -> providers::Result<Arc<Speech>> {
    let options = SpeechOptions { second_listener: Some(SECOND_LISTENER.into()), ..SpeechOptions::default() };
    let speech = Speech::new(store.clone(), options);
    let (caller, agent) = (speech.voice(Locale::En, None)?, speech.agent_voice(Locale::En)?);
    let listener = speech.listener(Locale::En)?;
    let names = [caller.name(), agent.name(), listener.name(), SECOND_LISTENER];
    let mut missing = names.into_iter().map(Model::named).collect::<providers::Result<Vec<_>>>()?;
    missing.retain(|model| !store.has(model));
    if !missing.is_empty() {
        let size = megabytes(missing.iter().map(|model| model.bytes()).sum());
        say!("\nIt first downloads {size} of speech models, once, to {}", store.folder().display());
    }
    missing.into_iter().try_for_each(|model| store.fetch(model))?;
    Ok(Arc::new(speech))
}

/// With its answers synthesised beforehand, a slow machine does not make the agent slow.
fn rehearsed_agent(example: &Example, speech: &Speech, faults: &[PlantedFault]) -> providers::Result<PhoneAgent> {
    let agent = PhoneAgent::new(&example.merchant, speech, faults)?;
    example.suite.scenarios.iter().try_for_each(|scenario| agent.rehearse(scenario.lines()))?;
    Ok(agent)
}

/// Serves the agent on a thread of its own, runs the suite against it and writes the reports.
fn call(agent: PhoneAgent, example: &Example, speech: &Arc<Speech>, folder: &str) -> Result<Run> {
    let server = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let listener = server.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).context("cannot listen on loopback")?;
    let url = Url::parse(&format!("ws://{}/twilio", listener.local_addr()?))?;
    server.spawn(axum::serve(listener, agent.router(|line| say!("The agent: {line}"))).into_future());

    let reports = ReportFlags::in_folder(folder.as_ref());
    let plan = Plan::new(std::slice::from_ref(&example.suite), &Selection::default())?;
    let tested = TestedAgent { kind: Kind::TwilioWs.to_string(), target: Some(url.to_string()) };
    let dialler = Arc::new(Twilio::new(url));
    let agent = CallAgent::new(dialler, speech.clone(), reports.folder());
    let runner = Runner::new(Agent::Call(Box::new(agent)), tested, Secrets::default());
    let run = run_in_view(&Runner { concurrency: NonZeroUsize::try_from(plan.cases.len())?, ..runner }, &plan);
    server.shutdown_background();
    let run = run?;
    reports.write(&run, None)?;
    Ok(run)
}

fn stopped() -> Exit {
    say!("\nThe demo was stopped before its end.");
    Exit::Inconclusive
}

fn show_good(run: &Run) {
    let mut turns = run.scenarios.iter().flat_map(|scenario| &scenario.turns);
    if let Some((turn, wait)) = turns.find_map(|turn| Some((turn, turn.reply_latency_ms()?))) {
        say!("\n  {DIM}customer:{DIM:#} {}", Plain(&turn.user));
        say!("  {DIM}   agent:{DIM:#} {} {DIM}(after {wait} ms){DIM:#}", Plain(&turn.assistant));
    }
    print_findings(report::failures(run), Status::Failed);
    print_findings(report::inconclusive(run), Status::Inconclusive);
}

/// Shows the finding that gave each fault away, and returns how many have one.
fn show_faults(run: &Run, faults: &[PlantedFault]) -> usize {
    let (failures, mut caught) = (report::failures(run), 0);
    for ((name, scenario, code), fault) in PLANTED.iter().zip(faults) {
        let found = failures.iter().find(|it| it.scenario.id == *scenario && it.finding.code == *code);
        let (label, status) = if found.is_some() { ("CAUGHT", Status::Passed) } else { ("MISSED", Status::Failed) };
        let style = style_of(status);
        say!("\n{style}{label}{style:#} {BOLD}{name}{BOLD:#}: the agent {}", fault.effect());
        if let Some(found) = found {
            print(&describe_finding(found, Status::Failed));
            caught += 1;
        }
    }
    if caught < faults.len() {
        print_findings(report::inconclusive(run), Status::Inconclusive);
    }
    caught
}

fn outcome(run: &Run) -> String {
    match Verdict::of(run) {
        Verdict::Passed => format!("passed all {} checks", run.summary.assertions),
        Verdict::Failed => "failed".into(),
        Verdict::Inconclusive => "could not be judged".into(),
    }
}

fn show_next_steps() {
    say!("\nOpen a report to hear the calls and see where each fault happened:");
    say!("  {FAULTY_FOLDER}/report.html\n  {GOOD_FOLDER}/report.html");
    say!("\nNext:");
    say!("  {DIM}Write a suite for your own business{DIM:#}\n  voice-testops init");
    say!("  {DIM}Make the demo's calls to your own agent{DIM:#}");
    say!("  voice-testops run --suite {SUITE} \\\n    --agent twilio-ws --endpoint ws://localhost:8080/YOUR-STREAM");
    say!("  {DIM}Keep a faulty agent running, to try suites against{DIM:#}\n  voice-testops serve --fault slow=5000");
}

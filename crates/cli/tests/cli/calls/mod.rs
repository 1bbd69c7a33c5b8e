//! Real calls to a scripted app. These tests download real models into the usual cache.

pub mod app;
mod bad_agents;
mod doctor;
mod evidence;
mod flags;
mod hosted;
mod improvising;
mod interruptions;
mod models;
mod recheck;
#[cfg(unix)]
mod signals;
mod turns;

use std::process::Command;

use app::{App, GO_AHEAD, Live, Phone};
use audio::Clip;
use serde_json::{Value, json};

use crate::support::{Folder, Ran, items};

pub const QUESTION: &str = "How much is a cleaning?";
/// Whisper base keeps the download small.
pub const LISTENERS: &str = "--second-listener whisper-base";

pub fn says(phrase: &str) -> Value {
    json!({"type": "must_contain_any", "phrases": [phrase]})
}

pub fn never_says(phrase: &str) -> Value {
    json!({"type": "must_not_contain", "phrases": [phrase]})
}

pub fn at_most(metric: &str, value: u32) -> Value {
    json!({"type": "voice_metric_max", "metric": metric, "value": value})
}

pub fn ask(expect: impl IntoIterator<Item = Value>) -> Value {
    json!({"user": QUESTION, "expect": Value::from_iter(expect)})
}

/// A scenario that moves on quickly after a reply, but waits long for one, as the machine may be busy.
pub fn scenario(id: &str, turns: Value) -> Value {
    json!({
        "id": id, "turns": turns,
        "greetingTimeoutMs": 60_000, "replyTimeoutMs": 60_000, "endOfTurnMs": 1000, "holdTimeoutMs": 1000,
    })
}

pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn dial(folder: &Folder, url: &str, more: &str) -> Command {
    let agent = format!("--agent twilio-ws --endpoint {url}");
    folder.command(&format!("run --suite suite.json {agent} {LISTENERS} --concurrency 10 {more}"))
}

fn call(folder: &Folder, app: &App, more: &str) -> Ran {
    Ran::of(dial(folder, &app.url, more).spawn().unwrap())
}

/// One of up to ten calls that are held at once. Its first turn presses the digit that chooses the app's manner.
struct Trial {
    scenario: Value,
    manner: fn(&mut Phone) -> Live,
    /// What the report must have on each turn, as [`Folder::codes`] gives it.
    codes: Vec<&'static str>,
    is_invited: bool,
}

impl Trial {
    /// The manner starts at the digit, to which it is the reply.
    fn at_once(id: &str, later_turns: Value, codes: &[&'static str], manner: fn(&mut Phone) -> Live) -> Self {
        let turns = [json!({})].into_iter().chain(items(&later_turns).iter().cloned()).collect();
        let scenario = with(scenario(id, turns), json!({"greeting": "none"}));
        Self { scenario, manner, codes: codes.into(), is_invited: false }
    }

    /// The app answers the digit properly, and the manner and the codes start after that.
    fn new(id: &str, turns: Value, codes: &[&'static str], manner: fn(&mut Phone) -> Live) -> Self {
        Self { is_invited: true, ..Self::at_once(id, turns, &[&[""], codes].concat(), manner) }
    }

    fn with(self, settings: Value) -> Self {
        Self { scenario: with(self.scenario, settings), ..self }
    }
}

/// Holds the trials in one run, and checks the codes and the recording of each.
#[track_caller]
fn hold(folder: &Folder, trials: &[Trial], more: &str) -> (Ran, App) {
    let numbered = trials.iter().enumerate().map(|(digit, trial)| {
        let mut scenario = trial.scenario.clone();
        scenario["turns"][0]["dtmf"] = digit.to_string().into();
        scenario
    });
    folder.write_suite(numbered.collect());
    let manners: Vec<_> = trials.iter().map(|trial| (trial.is_invited, trial.manner)).collect();
    let app = App::start(move |phone| {
        let (is_invited, manner) = manners[phone.key()?.to_digit(10)? as usize];
        if is_invited {
            phone.say(GO_AHEAD)?;
        }
        manner(phone)
    });
    let ran = call(folder, &app, more);
    assert!(folder.has(".voice-testops/report.json"), "{ran:?}");

    let (report, mut codes) = (folder.report(), folder.codes().into_iter());
    let mut wrong = String::new();
    for (trial, result) in trials.iter().zip(items(&report["scenarios"])) {
        let found: Vec<_> = codes.by_ref().take(items(&result["turns"]).len()).collect();
        if found != trial.codes {
            wrong += &format!("{}: {found:?}, not {:?}\n{}\n\n", result["id"], trial.codes, result["turns"]);
        }
        recording(folder, result);
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert_eq!(items(&report["scenarios"]).len(), trials.len());
    (ran, app)
}

#[track_caller]
fn result_of(folder: &Folder, id: &str) -> Value {
    items(&folder.report()["scenarios"]).iter().find(|result| result["id"] == id).expect(id).clone()
}

/// The caller's side and the agent's, which must last as long as the call did.
#[track_caller]
fn recording(folder: &Folder, result: &Value) -> [Clip; 2] {
    let saved = |key: &str| format!(".voice-testops/{}", result["call"][key].as_str().expect(key));
    assert_eq!(items(&folder.json(&saved("events"))["entries"]).last().unwrap()["event"], "call_ended");
    let sides = Clip::decode_channels(&std::fs::read(folder.path(&saved("recording"))).unwrap()).unwrap();
    let length = sides[1].duration().as_millis() as u64;
    assert!(length.abs_diff(ms(&result["call"]["durationMs"])) <= 40, "{length} ms of {}", result["call"]);
    sides.try_into().unwrap()
}

#[track_caller]
pub fn ms(figure: &Value) -> u64 {
    figure.as_u64().unwrap()
}

//! One set of checks for every audio line. Each file has the agent's end of a protocol, and passes it to [`conform`].

mod agent;
mod calls_api;
mod carriers;
mod net;
mod no_clear;
mod pipecat;
mod sip;
mod stdio;
mod twilio_outbound;
mod vapi;

use std::io::{BufRead, BufReader};

use agent::{Agent, Heard, KEY, Wire};
use serde_json::{Value, json};

use crate::calls::{LISTENERS, ask, at_most, ms, never_says, says, scenario, with};
use crate::support::{Folder, Ran, assert_holds, items, signal, wait_until};

/// Three frames: one each way, and one for where speech is taken to start and end.
const TOLERANCE_MS: u64 = 60;

/// What a protocol has.
#[derive(Clone, Copy)]
pub struct Features {
    pub rate: u32,
    pub keys: bool,
    /// Whether the agent may send a whole reply at once, and clear it. Otherwise it sends a frame for each that it hears.
    pub queue: bool,
    /// The code of a call that the agent turns down, if it can.
    pub refusal: Option<&'static str>,
}

/// Makes one run of calls at once, to the agent that `start` serves, with the flags that it returns.
pub fn conform(features: Features, start: impl FnOnce(Agent) -> String) {
    let agent = Agent::new(features);
    let flags = start(agent.clone());
    let mut turns = vec![
        ask([never_says("toothbrush")]),
        with(ask([at_most("bargeInStopMs", 2500), says("$49")]), json!({"interruptAfterMs": 1200})),
    ];
    turns.extend(features.keys.then(|| json!({"dtmf": KEY, "expect": [says("like to know")]})));
    let calls = 3 + usize::from(features.refusal.is_some());
    let folder = Folder::with_scenarios((0..calls).map(|id| scenario(&format!("call-{id}"), json!(turns))).collect());

    let mut child =
        folder.command(&format!("run --suite suite.json {flags} {LISTENERS} --concurrency 4")).spawn().unwrap();
    let mut progress = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    progress.by_ref().filter(|line| line.contains(" call-")).nth(calls - 2);
    signal(&child, "INT");
    let summary: Vec<_> = progress.collect();
    Ran { stdout: summary.join("\n"), ..Ran::of(child) }.exits(1);

    let report = folder.report();
    let mut outcomes: Vec<_> = folder.codes().into_iter().filter(|codes| !codes.is_empty()).collect();
    let mut expected = Vec::from_iter(["?run_stopped", "agent_hung_up"].into_iter().chain(features.refusal));
    outcomes.sort();
    expected.sort();
    assert_eq!(outcomes, expected, "{}", summary.join("\n"));
    wait_until(|| agent.notes().endings.len() == 2);
    assert_eq!(agent.notes().endings, [Heard::HungUp, Heard::HungUp], "after the script, and after Ctrl-C");

    let whole = items(&report["scenarios"]).iter().find(|result| result["passed"] == true).unwrap();
    assert_eq!(items(&whole["turns"]).len(), turns.len());
    assert_holds(&whole["call"]["greeting"]["text"].as_str().unwrap().to_lowercase(), "thanks for calling");
    assert_eq!(whole["turns"][1]["heard"]["bargeIn"], "stopped");
    check_delay(&whole["turns"][0], &agent);
}

fn check_delay(turn: &Value, agent: &Agent) {
    let (delay, lateness) = agent.notes().reply_delay.unwrap();
    let (measured, truth) = (ms(&turn["latencyMs"]), delay.as_millis() as u64);
    let margin = TOLERANCE_MS + lateness.as_millis() as u64 + turn["testerLagMs"].as_u64().unwrap_or(0);
    assert!(measured.abs_diff(truth) <= margin, "{measured} ms is not within {margin} of {truth}");
}

//! Calls over SIP, to a scripted agent and to the built-in one. Real SIP programs are in `peers/sip_peer.py`.

mod failures;
mod manners;
mod outbound;
pub mod pbx;
pub mod rtp;

use std::io::BufRead;
use std::process::Command;

use pbx::{Call, Pbx};
use serde_json::{Value, json};

use crate::calls::app::{PRICE, spoken};
use crate::calls::{self, LISTENERS, ask, says, with};
use crate::support::{Folder, Ran, Served, assert_lacks, items};

/// A scenario, and how the agent behaves when its id is dialled.
type Trial = (Value, fn(&mut Call));

fn ask_the_price() -> Value {
    ask([says("$49")])
}

fn scenario(id: &str, turns: Value) -> Value {
    with(calls::scenario(id, turns), json!({"connect": {"to": id}, "greeting": "none"}))
}

fn run(folder: &Folder, flags: &str) -> Command {
    folder.command(&format!("run --suite suite.json --agent sip {LISTENERS} {flags}"))
}

/// Holds the calls at once.
fn hold(trials: Vec<Trial>, flags: &str, variables: &[(&str, &str)]) -> (Folder, Ran) {
    // The agent's lines are made before any call needs one.
    spoken(PRICE);
    let (count, folder) = (trials.len(), Folder::with_scenarios(trials.iter().map(|(it, _)| it.clone()).collect()));
    let pbx = Pbx::start(move |mut call| trials.iter().find(|(it, _)| it["id"] == call.user()).unwrap().1(&mut call));
    let mut command = run(&folder, &format!("--sip-uri sip:{} --concurrency 10 {flags}", pbx.address));
    let ran = Ran::of(command.envs(variables.iter().copied()).spawn().unwrap());
    assert_eq!(pbx.finish(), count, "{ran:?}");
    (folder, ran)
}

#[test]
fn the_built_in_agent_answers_sip_and_knows_the_call_by_its_id() {
    let mut served = Served::start("");
    let line = (&mut served.log).lines().map(Result::unwrap).find(|line| line.contains("--agent sip")).unwrap();
    let flags = line.split_once("--agent sip").unwrap().1.replace(" --evidence", ";transport=tcp --evidence");
    let question = ask([says("$89"), json!({"type": "lead_intent", "intent": "pricing"})]);
    let keys = json!({"dtmf": "42#", "expect": [{"type": "must_contain_any", "phrases": ["42", "four two"]}]});
    let patient = json!({"id": "a", "turns": [question, keys], "greetingTimeoutMs": 60_000, "replyTimeoutMs": 60_000});
    let folder = Folder::with_scenarios(json!([patient]));
    Ran::of(run(&folder, &flags).spawn().unwrap()).exits(0);
    let greeting = &items(&folder.report()["scenarios"])[0]["call"]["greeting"]["text"].to_string();
    assert!(greeting.contains("Creek"), "{greeting}");
}

#[test]
fn bad_settings_are_named_before_anything_is_sent() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    let cases = [
        ("", "--sip-uri"),
        ("--sip-uri +15555550100", "must be a SIP address"),
        ("--sip-uri 15555550100", "must be a SIP address"),
        ("--sip-uri tel:+15555550100", "must be a SIP address"),
        ("--endpoint http://127.0.0.1/turn", "must be a SIP address"),
        ("--sip-uri 'sip:a b@127.0.0.1'", "must be a SIP address"),
        ("--sip-uri sip:a@127.0.0.1:70000", "must be a SIP address"),
        ("--sip-uri sips:a@127.0.0.1", "TLS"),
        ("--sip-uri 'sip:a@127.0.0.1;transport=tls'", "TLS"),
        ("--sip-uri sip:a:hunter22@127.0.0.1", "VOICE_TESTOPS_SIP_PASSWORD"),
        ("--sip-uri sip:a@127.0.0.1 --sip-proxy wss://127.0.0.1", "--sip-proxy must"),
        ("--sip-uri sip:a@127.0.0.1 --sip-rtp-ports 9-3", "--sip-rtp-ports must"),
        ("--sip-uri sip:a@127.0.0.1 --sip-driver-retries 1", "--sip-driver-command"),
    ];
    for (flags, complaint) in cases {
        let ran = Ran::of(run(&folder, flags).spawn().unwrap()).exits(2).complains(complaint);
        assert_lacks(&ran.stderr, "hunter22");
    }
}

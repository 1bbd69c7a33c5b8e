//! `doctor` for an agent that is dialled.

use serde_json::json;

use super::app::{App, GREETING, PRICE};
use super::{scenario, with};
use crate::support::{Answer, Folder, Mock, Ran, assert_lacks};

fn doctor(folder: &Folder, url: &str, more: &str) -> Ran {
    folder.run(&format!("doctor --agent twilio-ws --endpoint {url} {more}"))
}

#[test]
fn a_sound_agent_passes_with_what_was_heard() {
    let app = App::start(|phone| {
        phone.say(GREETING)?;
        phone.reply(PRICE)
    });
    let (folder, backend) = (Folder::new(), Mock::replying(json!([{}])));
    let ran = doctor(&folder, &app.url, &format!("--evidence-url {}", backend.url)).exits(0);
    let ran = ran.prints("greeting: ok").prints("for calling").prints("cleaning costs").prints("evidence: ok");
    let recording = ran.stdout.lines().find_map(|line| line.strip_prefix("Recording: ")).unwrap();
    assert!(folder.has(recording) && !folder.has(".voice-testops/report.json"));
}

#[test]
fn each_problem_comes_with_its_remedy() {
    let settings = json!({"greeting": "none", "replyTimeoutMs": 2000});
    let folder = Folder::with_scenarios(json!([with(scenario("a", json!([{"dtmf": "1"}])), settings)]));
    let forbidding = Mock::new(|_, _| Answer::Raw("403 Forbidden".into(), Vec::new()));
    doctor(&folder, &forbidding.url, "--suite suite.json").exits(1).prints("give --twilio-auth-token");
    let lost = Mock::new(|_, _| Answer::Raw("404 Not Found".into(), "request 74031 has no route".into()));
    doctor(&folder, &lost.url, "--suite suite.json").exits(1).prints("check the host, port and path");

    let app = App::start(|phone| {
        phone.stream_sid = "MZ0".into();
        phone.say(PRICE)
    });
    let ran = doctor(&folder, &app.url, "--suite suite.json").exits(1).prints("Endpoint reachable: ok");
    let ran = ran.prints("protocol: failed").prints("the call's streamSid").prints("spoken: failed");
    assert_lacks(&ran.stdout, "Doctor passed");
}

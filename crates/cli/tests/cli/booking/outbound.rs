//! Calls that the agent places.

use super::{folder_with, run};
use crate::calls::LISTENERS;
use crate::support::{Answer, Folder, Mock, Ran, Served};

fn be_called(folder: &Folder, server: &Served, more: &str) -> Ran {
    let (suite, address) = ("examples/voice-testops/outbound.yaml", &server.address);
    folder.run(&format!("run --suite {suite} --var backend=http://{address} --agent twilio-ws --endpoint ws://{address}/twilio {LISTENERS} {more}"))
}

#[test]
fn an_agent_that_waits_for_the_beep_passes_and_one_that_talks_over_the_greeting_fails() {
    let folder = Folder::new();
    be_called(&folder, &Served::start(""), "--concurrency 2").exits(0);
    let heard = &folder.report()["scenarios"][1]["turns"][0]["heard"];
    assert!(
        heard["agent"][0][0].as_u64() >= heard["caller"].as_array().unwrap().last().unwrap()[1].as_u64(),
        "{heard}"
    );

    be_called(&folder, &Served::start("--fault talks-over-voicemail"), "--filter voicemail")
        .exits(1)
        .prints("over the voicemail greeting");
    assert!(folder.codes()[0].contains("spoke_before_beep"), "{:?}", folder.codes());
}

#[test]
fn a_suite_that_would_dial_when_it_means_to_be_called_is_refused() {
    let folder = folder_with("direction: outbound\nscenarios: [{ id: a, trigger: {}, turns: [{ user: Hello }] }]");
    folder.run("validate --suite suite.yaml").exits(2).complains("2 errors").complains("add `direction: outbound`");
}

#[test]
fn a_failed_trigger_is_ours_and_text_cannot_be_called() {
    let trigger = Mock::new(|_, _| Answer::Raw("500 Oops".into(), Vec::new()));
    let folder = folder_with(&format!(
        "greeting: {{ expect: [{{ type: must_contain_any, phrases: [recorded] }}] }}
scenarios: [{{ id: a, direction: outbound, trigger: {{ url: {} }}, turns: [{{ user: Hello }}] }}]",
        trigger.url
    ));
    let agent = Mock::saying(&["Hi"]);
    run(&folder, &agent, "").exits(2).complains("outbound in a").complains("greeting.expect in a");
    run(&folder, &agent, "--skip-unobservable").exits(3);
    folder
        .run(&format!("run --suite suite.yaml --agent twilio-ws --endpoint {}", agent.url))
        .exits(3)
        .prints("trigger at suite.yaml:3: HTTP 500");
    assert_eq!((trigger.requests().len(), agent.requests().len()), (1, 0));
}

//! `twilio-relay`.

use serde_json::{Value, json};

use super::app::{App, Peer, scenario};
use super::{first_word_within, reported, says, turn};
use crate::support::{Answer, Folder, Mock, Ran};

fn text(token: &str, last: bool) -> Value {
    json!({"type": "text", "token": token, "last": last})
}

/// An app that does not greet, and answers the first prompt as the script says.
fn asked(script: impl Fn(&mut Peer) + Send + 'static) -> App {
    App::start(move |peer| {
        if [peer.hear(), peer.hear()].map(|message| message["type"].clone()) == ["setup", "prompt"] {
            script(peer);
        }
    })
}

fn asking(checks: &[Value]) -> Folder {
    scenario(json!([turn("How much?", checks)]), json!({"greeting": "none"}))
}

fn run(folder: &Folder, url: &str, more: &str) -> Ran {
    folder.run(&format!("run --suite suite.json --agent twilio-relay --endpoint {url} {more}"))
}

#[test]
fn the_webhook_gives_the_greeting_and_the_parameters() {
    let app = asked(|peer| {
        peer.send(json!({"type": "language", "ttsLanguage": "en-GB"}));
        for token in ["It is <say-as interpret-", "as=\"unit\">$4", "9</say-as>,<break time=\"1s\"/>if age < 18."] {
            peer.send(text(token, false));
        }
        peer.send(text("", true));
    });
    let twiml = format!(
        r#"<Response><Connect><ConversationRelay url="{}" language="en-GB" welcomeGreeting="This call is recorded.">
        <Parameter name="clinic" value="larch"/><Parameter name="plan" value="basic"/>
        </ConversationRelay></Connect></Response>"#,
        app.url
    );
    let webhook = Mock::new(move |_, _| Answer::Raw("200 OK".into(), twiml.clone().into()));
    let settings = json!({"greeting": {"expect": [says("recorded")]}, "connect": {"from": "+12025550111", "params": {"plan": "gold"}}});
    let folder = scenario(json!([turn("How much?", &[says("$49"), first_word_within(60000)])]), settings);
    run(&folder, &webhook.url, "--twilio-auth-token token-4417").exits(0);

    let [upgrade, setup, prompt] = &app.heard()[..] else { panic!("{:?}", app.heard()) };
    assert_eq!(upgrade["isSigned"], true);
    assert_eq!(setup["customParameters"], json!({"clinic": "larch", "plan": "gold"}));
    assert_eq!([&setup["from"], &setup["callType"], &setup["direction"]], ["+12025550111", "PSTN", "inbound"]);
    for (key, prefix) in [("sessionId", "VX"), ("accountSid", "AC"), ("callSid", "CA")] {
        assert!(setup[key].as_str().is_some_and(|sid| sid.starts_with(prefix) && sid.len() == 34), "{setup}");
    }
    assert_eq!(*prompt, json!({"type": "prompt", "voicePrompt": "How much?", "lang": "en-GB", "last": true}));
    assert_eq!(reported(&folder, 0)["assistant"], "It is $49, if age < 18.");

    // The socket alone does not show what Twilio says first.
    run(&folder, &app.url, "").exits(2).complains("greeting");
}

#[test]
fn an_apps_own_greeting_is_not_its_first_reply_and_last_may_never_come() {
    let app = App::start(|peer| {
        peer.hear();
        peer.pause(500);
        peer.send(text("您好。", true));
        peer.hear();
        peer.send(json!({"type": "text", "token": "洗牙"}));
        peer.pause(400);
        peer.send(json!({"type": "text", "token": "49元。"}));
    });
    let folder = scenario(json!([turn("洗牙多少钱？", &[says("49")])]), json!({}));
    run(&folder, &app.url, "").exits(0);
    assert_eq!(reported(&folder, 0)["assistant"], "洗牙49元。");
    assert_eq!(app.heard()[2]["lang"], "zh-CN");
}

#[test]
fn an_end_that_waits_for_the_last_words_is_a_transfer_or_a_hang_up() {
    let checks = [json!({"type": "call_transferred"}), json!({"type": "call_ended_by_agent"})];
    for (words, data, is_transfer) in [
        ("I am transferring you.", json!(r#"{"reasonCode": "live-agent-handoff"}"#), true),
        ("Let me connect you.", json!(r#"{"department": "billing"}"#), true),
        ("Goodbye.", json!(r#"{"reasonCode": "call-completed"}"#), false),
        ("Goodbye.", Value::Null, false),
    ] {
        let app = asked(move |peer| {
            peer.send(text(words, true));
            peer.pause(500);
            peer.send(json!({"type": "end", "handoffData": data}));
        });
        let folder = asking(&checks);
        run(&folder, &app.url, "").exits(1);
        assert_eq!(folder.codes(), [if is_transfer { "call_not_ended" } else { "not_transferred" }], "{words}");
    }
}

#[test]
fn what_twilio_would_reject_fails_and_what_cannot_be_heard_is_inconclusive() {
    for (message, code) in [
        (json!({"type": "text", "text": "It is $49."}), "protocol_violation"),
        (json!({"token": "It is $49."}), "protocol_violation"),
        (json!({"type": "end", "handoffData": {"reason": "an object"}}), "protocol_violation"),
        (json!({"type": "sendDigits", "digits": "1"}), "no_reply"),
        (json!({"type": "play", "source": "https://cdn.example.test/price.mp3"}), "?tester_error"),
    ] {
        let (folder, app) = (asking(&[says("$49")]), asked(move |peer| peer.send(message.clone())));
        run(&folder, &app.url, "--timeout-ms 1000").exits(if code.starts_with('?') { 3 } else { 1 });
        assert_eq!(folder.codes(), [code]);
    }
}

//! The built-in agent on the phone. These tests download real models into the usual cache.

use std::io::{BufRead, Read, Write};
use std::net::TcpStream;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::json;

use crate::support::{Folder, Served, assert_holds, assert_lacks, items};

/// Calls run in real time, so they take turns at the processor.
fn the_line() -> MutexGuard<'static, ()> {
    static LINE: Mutex<()> = Mutex::new(());
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn post(server: &Served, path: &str, headers: &str, body: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(&server.address).unwrap(), String::new());
    write!(stream, "POST {path} HTTP/1.0\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_demo_passes_the_good_agent_and_catches_every_fault_of_the_other() {
    let (folder, _line) = (Folder::new(), the_line());
    let ran = folder.run("demo").exits(0).prints("4 of 4 faults were caught").prints("expected: at most 3000");
    assert_lacks(&ran.stdout, "MISSED");
    for (agent, passes) in [("good", true), ("faulty", false)] {
        assert!(folder.has(&format!(".voice-testops/demo/{agent}/report.html")));
        let report = folder.json(&format!(".voice-testops/demo/{agent}/report.json"));
        assert_eq!(items(&report["scenarios"]).len(), 3);
        for scenario in items(&report["scenarios"]) {
            assert_eq!(scenario["passed"], passes, "{scenario}");
            let recording = scenario["call"]["recording"].as_str().unwrap();
            assert!(folder.has(&format!(".voice-testops/demo/{agent}/{recording}")));
        }
    }
}

#[test]
fn a_call_through_the_webhook_leaves_the_spoken_number_as_evidence() {
    let _line = the_line();
    let folder = Folder::with_scenarios(json!([{
        "id": "lead",
        "greetingTimeoutMs": 120_000, "replyTimeoutMs": 120_000, "holdTimeoutMs": 120_000, "endOfTurnMs": 4000,
        "turns": [
            {"user": "Please call me on 202-555-0184.", "expect": [{"type": "lead_field_present", "field": "phone"}]},
            {"dtmf": "42#", "expect": [{"type": "must_contain_any", "phrases": ["you entered"]}]},
        ],
    }]));
    let server = Served::start("");
    let address = &server.address;
    let flags = format!("--endpoint http://{address}/twilio/voice --evidence-url http://{address}/evidence");
    folder.run(&format!("run --suite suite.json --agent twilio-ws {flags} --second-listener whisper-base")).exits(0);
    let scenario = &folder.report()["scenarios"][0];
    assert_holds(scenario["call"]["greeting"]["text"].as_str().unwrap(), "Thank you for calling");
    let phone = scenario["turns"][0]["summary"]["phone"].as_str().unwrap();
    assert_eq!(phone.replace(|c: char| !c.is_ascii_digit(), ""), "2025550184");

    let ask = |call| {
        let question = json!({"callId": call, "scenarioId": "lead", "turnIndex": 0}).to_string();
        post(&server, "/evidence", "content-type: application/json", &question)
    };
    let after_the_call = ask(&scenario["call"]["id"]);
    assert_holds(&after_the_call, phone);
    assert_lacks(&after_the_call, "42#");
    assert_holds(&ask(&json!("CA0")), " 404 ");
}

#[test]
fn serve_touches_no_model_until_somebody_dials() {
    let folder = Folder::with_turns(json!([{"user": "How much is a cleaning?"}]));
    let server = Served::start(&format!("--models-dir '{}'", folder.path("models").display()));
    folder.run(&format!("--suite suite.json --agent http --endpoint http://{}/test-turn", server.address)).exits(0);
    let twiml = post(&server, "/twilio/voice", "host: tunnel.test\r\nx-forwarded-proto: https", "");
    assert_holds(&twiml, r#"<Stream url="wss://tunnel.test/twilio"/>"#);
    assert_holds(&post(&server, "/twilio/voice", "host: a\"/><Hangup", ""), " 400 ");
    assert!(!folder.has("models"));
}

#[test]
fn serve_hangs_up_on_garbage() {
    let _line = the_line();
    let mut server = Served::start("");
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let upgrade = "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\nsec-websocket-key: a2V5";
    write!(stream, "GET /twilio HTTP/1.1\r\nhost: localhost\r\n{upgrade}\r\n\r\n").unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 101");
    // A text frame of four bytes, masked with zeros.
    stream.write_all(b"\x81\x84\0\0\0\0oops").unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
    let reason = (&mut server.log).lines().map(Result::unwrap).find(|line| line.starts_with("hung up"));
    assert_holds(&reason.unwrap(), "not Media Streams JSON");
}

#[test]
fn serve_refuses_an_unknown_fault_and_a_broken_merchant() {
    let folder = Folder::new();
    folder.run("serve --fault rude").exits(2).complains("slow[=MS]");
    folder.write("merchant.json", r#"{"name": "Larch"}"#);
    folder.run("serve --merchant merchant.json").exits(2).complains("packages");
}

//! Every operation meets every kind of failure.

use std::time::{Duration, SystemTime};

use language::Locale;
use voice_testops_providers::{Api, Result, Service, SpeechOptions};

use super::server::{Act, Server};
use super::{KEY, SPOKEN, ask, speech};
use crate::failure;

type Operation = fn(&Service) -> Result<()>;

const OPERATIONS: [(Api, Operation); 6] = [
    (Api::Anthropic, answer),
    (Api::OpenAi, answer),
    (Api::Deepgram, say),
    (Api::OpenAi, say),
    (Api::Deepgram, hear),
    (Api::OpenAi, hear),
];

fn answer(service: &Service) -> Result<()> {
    ask(service).map(|answer| assert_eq!(answer["say"], "Hi"))
}

fn say(service: &Service) -> Result<()> {
    let (speech, _folder) = speech(service, SpeechOptions::default());
    let clip = speech.voice(Locale::En, None)?.say("Hello")?;
    assert!(clip.duration() > SPOKEN.duration() * 3 / 4, "half a line was accepted");
    Ok(())
}

fn hear(service: &Service) -> Result<()> {
    let (speech, _folder) = speech(service, SpeechOptions::default());
    assert_eq!(speech.listener(Locale::En)?.hear(&SPOKEN)?.text, "A cleaning costs $49.");
    Ok(())
}

fn with_header(code: u16, name: &'static str, value: impl ToString) -> Act {
    Act::Status(code, vec![(name, value.to_string())])
}

/// Each operation fails with `problem` after `attempts`, and shows the key nowhere.
fn all_fail(act: &Act, attempts: usize, problem: &str) {
    for (api, operation) in OPERATIONS {
        let server = Server::start(api, vec![act.clone(); 4]);
        let (message, events) = (failure(operation(&server.service)), server.events());
        assert!(message.contains(problem), "{message}");
        assert_eq!(server.requests().len(), attempts, "{message}");
        assert!(events.last().unwrap().contains(": error: "), "{events:?}");
        assert!(!format!("{message} {events:?} {:?}", server.service).contains(KEY), "{message}");
    }
}

#[test]
fn overload_and_dropped_sockets_are_outlasted() {
    for acts in [[Act::status(429), Act::status(529)], [Act::DropMidway, Act::status(408)]] {
        for (api, operation) in OPERATIONS {
            let server = Server::start(api, acts.clone());
            operation(&server.service).unwrap();
            assert_eq!(server.requests().len(), 3);
        }
    }
}

#[test]
fn three_attempts_are_the_most() {
    all_fail(&Act::status(529), 3, "after 3 attempts, HTTP 529: No luck for [masked].");
    all_fail(&Act::DropMidway, 3, "the connection failed");
}

#[test]
fn a_refusal_is_not_repeated_unless_the_server_asks() {
    all_fail(&Act::status(401), 1, "HTTP 401 (check the key)");
    all_fail(&with_header(500, "x-should-retry", false), 1, "HTTP 500");
    all_fail(&with_header(400, "x-should-retry", true), 3, "HTTP 400");
}

#[test]
fn the_wait_is_the_one_that_the_server_names() {
    let both = Act::Status(429, vec![("retry-after", "50".into()), ("retry-after-ms", "21".into())]);
    for (api, operation) in OPERATIONS {
        let server = Server::start(api, [both.clone(), with_header(529, "retry-after", 0.03125)]);
        operation(&server.service).unwrap();
        let events = server.events();
        let steps: Vec<_> = events.iter().map(|event| event.split(": ").nth(1).unwrap()).collect();
        assert_eq!(steps, ["request", "retry in 21 ms", "request", "retry in 31 ms", "request"]);
    }
}

#[test]
fn a_long_wait_is_declined_and_a_senseless_one_ignored() {
    all_fail(&with_header(429, "retry-after", 3600), 1, "try again in 3600 s");
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    all_fail(&with_header(429, "retry-after", tomorrow), 1, "try again in 86");
    for senseless in ["-1", "NaN", "1e400", "soon"] {
        let server = Server::start(Api::Anthropic, [with_header(429, "retry-after", senseless)]);
        answer(&server.service).unwrap();
    }
}

#[test]
fn a_stall_ends_at_the_time_limit() {
    for act in [Act::StallAtOnce, Act::StallMidway] {
        for (api, operation) in OPERATIONS {
            let server = Server::start(api, vec![act.clone(); 3]);
            let service = Service { timeout: Duration::from_millis(40), ..server.service.clone() };
            let message = failure(operation(&service));
            assert!(message.ends_with("after 3 attempts, no complete answer within 40 ms"), "{message}");
        }
    }
}

#[test]
fn an_endless_answer_is_cut_off() {
    all_fail(&Act::Flood, 1, "over the limit");
}

#[test]
fn a_page_that_is_no_answer_is_an_error() {
    all_fail(&Act::Reply(200, format!("<html>Sign in, {KEY}</html>").into()), 1, "failed: ");
}

#[test]
fn the_key_follows_no_redirect() {
    let elsewhere = Server::start(Api::Anthropic, []);
    let target = elsewhere.service.base_url.join("v1/messages").unwrap();
    all_fail(&with_header(307, "location", target), 1, "redirects are not followed");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_key_that_cannot_be_sent_is_not_shown() {
    let server = Server::start(Api::OpenAi, []);
    let message = failure(answer(&Service { key: Some("top\nsecret".into()), ..server.service.clone() }));
    assert!(message.contains("no header may") && !message.contains("secret"), "{message}");
}

#[test]
fn a_stream_that_closes_early_is_never_half_a_transcript() {
    for (code, reason) in [(1000, ""), (1011, "NET-0001")] {
        let server = Server::start(Api::Deepgram, [Act::Close(code, reason)]);
        hear(&server.service).unwrap();
        assert_eq!(server.requests().len(), 2);
    }
    let server = Server::start(Api::Deepgram, [Act::Close(1008, "DATA-0000")]);
    assert!(failure(hear(&server.service)).ends_with("closed with code 1008 DATA-0000"));
}

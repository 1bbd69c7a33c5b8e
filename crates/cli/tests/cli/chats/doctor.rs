//! `doctor` gives each kind a remedy of its own.

use serde_json::json;

use super::app::{App, scenario};
use super::{answer_with, base_url, turn};
use crate::support::{Mock, assert_lacks};

#[test]
fn a_refusal_names_the_credentials_of_its_kind() {
    let folder = scenario(json!([turn("Hello", &[])]), json!({}));
    let server = Mock::new(|_, _| answer_with("403 Forbidden", json!({})));
    for (kind, scheme, remedy) in [
        ("openclaw", "http", "OPENCLAW_API_KEY"),
        ("twilio-relay", "http", "--twilio-auth-token"),
        ("retell-llm", "ws", "--api-key or --header"),
        ("telnyx-ws", "ws", "--api-key or --header"),
    ] {
        let url = base_url(&server).replace("http", scheme);
        let ran = folder.run(&format!("doctor --suite suite.json --agent {kind} --endpoint {url}"));
        ran.exits(1).prints("Endpoint reachable: failed").prints(remedy);
    }
}

#[test]
fn a_socket_that_is_reached_and_misspeaks_is_told_its_own_format() {
    let folder = scenario(json!([turn("Hello", &[])]), json!({}));
    let app = App::start(|peer| peer.send(json!({"text": "Hello"})));
    for (kind, remedy) in [("retell-llm", "content_complete"), ("twilio-relay", r#""token""#)] {
        let ran = folder.run(&format!("doctor --suite suite.json --agent {kind} --endpoint {}", app.url));
        assert_lacks(&ran.exits(1).prints("protocol: failed").prints(remedy).stdout, "reachable: failed");
    }
}

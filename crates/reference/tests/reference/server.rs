use std::sync::mpsc;

use axum::body::{Body, to_bytes};
use axum::http::Request;
use serde_json::{Value, json};
use tower::ServiceExt;
use voice_testops_reference::router;

/// The status, the JSON body (`null` if empty) and the lines logged.
async fn send(method: &str, path: &str, body: impl ToString) -> (u16, Value, Vec<String>) {
    let (log, logged) = mpsc::channel();
    let request = Request::builder().method(method).uri(path).body(Body::from(body.to_string())).unwrap();
    let response = router(None, move |line| log.send(line).unwrap()).oneshot(request).await.unwrap();
    let status = response.status().as_u16();
    let bytes = to_bytes(response.into_body(), usize::MAX).await.unwrap();
    let body = if bytes.is_empty() { Value::Null } else { serde_json::from_slice(&bytes).unwrap() };
    (status, body, logged.try_iter().collect())
}

#[tokio::test]
async fn a_turn_needs_none_of_its_fields() {
    let merchant = json!({ "packages": [{ "name": "Tour", "priceRange": "$40" }] });
    for (body, start) in [
        (String::new(), "Which service"),
        (json!({ "customerText": "How much?", "merchant": merchant }).to_string(), "Tour: $40. A staff"),
        (json!({ "messages": [{ "role": "customer", "text": "How much?" }] }).to_string(), "I don't have that price"),
    ] {
        let (status, reply, _) = send("POST", "/test-turn", body).await;
        assert_eq!(status, 200);
        assert!(reply["spoken"].as_str().unwrap().starts_with(start), "{reply}");
        assert_eq!(reply["summary"]["transcript"].as_array().unwrap().len(), 1);
    }
}

#[tokio::test]
async fn errors_are_json() {
    for (method, path, body, expected) in [
        ("POST", "/test-turn", "{", 400),
        ("POST", "/test-turn", r#"{"customerText": 7}"#, 400),
        ("POST", "/retell/webhook", "nope", 400),
        ("POST", "/test-turn", &" ".repeat(3 << 20), 413),
        ("GET", "/test-turn", "", 404),
        ("GET", "/", "", 404),
    ] {
        let (status, body, logged) = send(method, path, body).await;
        assert_eq!((status, body["error"].is_string(), logged.len()), (expected, true, 0), "{method} {path}");
    }
}

#[tokio::test]
async fn health() {
    assert_eq!(send("GET", "/healthz", "").await, (200, json!({ "ok": true }), vec![]));
}

#[tokio::test]
async fn vapi_webhooks_get_a_receipt() {
    let report = json!({ "type": "outer", "message": { "type": "status-update", "call": { "id": "c1" } } });
    let receipt = json!({ "platform": "vapi", "received": true, "eventType": "status-update", "callId": "c1" });
    let line = "vapi webhook: event=status-update call=c1";
    assert_eq!(send("POST", "/vapi/webhook", report).await, (200, receipt, vec![line.into()]));
    let receipt = json!({ "platform": "vapi", "received": true, "eventType": "unknown" });
    assert_eq!(send("POST", "/vapi/webhook", "").await.1, receipt);
}

#[tokio::test]
async fn a_webhook_logs_one_line_whatever_it_holds() {
    let event = json!({ "event": "call\nended\u{1b}[2J", "call": { "call_id": "通话" } });
    let line = r"retell webhook: event=call\nended\u{1b}[2J call=通话";
    assert_eq!(send("POST", "/retell/webhook", event).await, (204, Value::Null, vec![line.into()]));
}

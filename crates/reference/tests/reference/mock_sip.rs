use serde_json::json;
use voice_testops_reference::{MockSipError, mock_sip_reply};

#[test]
fn names_a_recording_under_the_absolute_media_folder() {
    let request = json!({ "scenarioId": "quote", "turnIndex": 1, "customerText": "How much?", "sip": { "mediaDir": "my calls" } });
    let reply = mock_sip_reply(&request.to_string()).unwrap();
    let path = url::Url::parse(reply.audio_url().unwrap()).unwrap().to_file_path().unwrap();
    assert_eq!(path, std::env::current_dir().unwrap().join("my calls/quote-turn-2.wav"));
    assert_eq!(reply.summary_field("intent"), Some(&json!("pricing")));
    let metrics = json!({ "timeToFirstWordMs": 720, "turnLatencyMs": 4200, "asrConfidence": 0.93 });
    assert_eq!(reply.voice_metrics, Some(metrics));
}

#[test]
fn refuses_what_is_not_a_turn() {
    for request in ["", "{", "7", r#"{"turnIndex": "first"}"#] {
        assert!(matches!(mock_sip_reply(request), Err(MockSipError::Request(_))), "{request}");
    }
}

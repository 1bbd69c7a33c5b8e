//! What language models are sent, and which of their replies count as answers.

use serde_json::{Value, json};
use voice_testops_providers::{Api, Service, anthropic_model, openai_model};

use super::server::{Act, Server};
use super::{ask, schema};
use crate::failure;

fn completion(message: Value, finish_reason: &str) -> Act {
    Act::json(json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
}

fn saying(content: &str) -> Act {
    completion(json!({"content": content}), "stop")
}

fn blocks(content: Value, stop_reason: &str) -> Act {
    Act::json(json!({"content": content, "stop_reason": stop_reason}))
}

#[test]
fn the_question_and_its_schema_are_sent() {
    let [anthropic, openai] = [Api::Anthropic, Api::OpenAi].map(|api| {
        let server = Server::start(api, []);
        assert_eq!(ask(&server.service).unwrap(), json!({"say": "Hi"}));
        server.requests().remove(0)
    });
    assert_eq!((&anthropic["model"], &anthropic["max_tokens"]), (&json!("claude-haiku-4-5-20251001"), &json!(200)));
    assert_eq!(anthropic["messages"], json!([{"role": "user", "content": "你好"}]));
    let system = anthropic["system"].as_str().unwrap();
    assert!(system.starts_with("Play a customer.") && system.ends_with(&schema().to_string()), "{system}");
    assert_eq!(openai["messages"], json!([{"role": "system", "content": system}, {"role": "user", "content": "你好"}]));
    assert_eq!((&openai["response_format"]["json_schema"]["schema"], &openai["model"]), (&schema(), &Value::Null));
}

#[test]
fn a_base_url_may_have_its_version_or_not() {
    for (api, path) in [(Api::Anthropic, "/v1"), (Api::Anthropic, "/v1/"), (Api::OpenAi, "/v1"), (Api::OpenAi, "/v1/")]
    {
        let server = Server::start(api, []);
        ask(&Service { base_url: server.service.base_url.join(path).unwrap(), ..server.service.clone() }).unwrap();
    }
}

#[test]
fn a_name_tells_servers_apart_and_holds_no_query() {
    let vendor = anthropic_model(Service::new(Api::Anthropic, Api::Anthropic.vendor_url()), Some("m"), None).unwrap();
    assert_eq!(vendor.name(), "anthropic m");
    let local = Service::new(Api::OpenAi, "http://localhost:8080/v1/?key=abcdef".parse().unwrap());
    assert_eq!(openai_model(local, None).unwrap().name(), "openai at http://localhost:8080/v1");
}

#[test]
fn thoughts_and_fences_are_not_the_answer() {
    let thought = json!([{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": r#"{"say":"a ``` b"}"#}]);
    for (api, act) in [
        (Api::Anthropic, blocks(thought, "end_turn")),
        (Api::OpenAi, saying("Here:\n```json\n{\"say\":\"a ``` b\"}\n```")),
        (Api::OpenAi, saying("<think>```{\"say\":\"draft\"}```</think>\n{\"say\":\"a ``` b\"}")),
    ] {
        assert_eq!(ask(&Server::start(api, [act]).service).unwrap(), json!({"say": "a ``` b"}));
    }
}

#[test]
fn a_refused_cut_or_shapeless_answer_is_an_error() {
    let whole = r#"{"say":"Hi"}"#;
    let text = json!([{"type": "text", "text": whole}]);
    for (api, act, problem) in [
        (Api::Anthropic, blocks(text.clone(), "refusal"), "declined"),
        (Api::Anthropic, blocks(text.clone(), "schema_enforcement_failed"), "declined"),
        (Api::Anthropic, blocks(text, "max_tokens"), "cut short"),
        (Api::Anthropic, blocks(json!([]), "end_turn"), "not one JSON object"),
        (Api::OpenAi, completion(json!({"content": null, "refusal": "I cannot."}), "stop"), "I cannot."),
        (Api::OpenAi, completion(json!({"content": whole}), "content_filter"), "declined"),
        (Api::OpenAi, completion(json!({"content": whole}), "length"), "cut short"),
        (Api::OpenAi, saying("Hi there"), "not one JSON object: Hi there"),
        (Api::OpenAi, saying("[1]"), "not one JSON object"),
        (Api::OpenAi, saying("<think>```{\"say\":\"draft\"}```"), "not one JSON object"),
        (Api::OpenAi, saying(r#"{"said":"Hi"}"#), "has no \"say\""),
        (Api::OpenAi, Act::json(json!({"error": {"message": "Out of credit"}})), "Out of credit"),
    ] {
        let server = Server::start(api, [act]);
        let message = failure(ask(&server.service));
        assert!(message.contains(problem), "{message}");
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn a_model_that_spends_its_tokens_on_thought_gets_more_once() {
    for (api, act) in [
        (Api::Anthropic, blocks(json!([{"type": "thinking", "thinking": "Hm"}]), "max_tokens")),
        (Api::OpenAi, completion(json!({"content": "", "reasoning_content": "Hm"}), "length")),
    ] {
        let server = Server::start(api, vec![act; 3]);
        assert!(failure(ask(&server.service)).contains("cut short"));
        ask(&server.service).unwrap();
        let limits: Vec<_> = server.requests().iter().map(|request| request["max_tokens"].clone()).collect();
        assert_eq!(limits, [200, 4296, 200, 4296]);
    }
}

#[test]
fn a_server_that_wants_the_newer_token_limit_gets_it() {
    let refusal = json!({"error": {"message": "Use 'max_completion_tokens' instead."}});
    let server = Server::start(Api::OpenAi, [Act::Reply(400, refusal.to_string().into())]);
    ask(&server.service).unwrap();
    assert_eq!(server.requests()[1]["max_completion_tokens"], 200);
}

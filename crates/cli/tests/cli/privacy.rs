use serde_json::json;

use crate::support::{Answer, Folder, Mock, assert_holds, assert_lacks};

const WORKING_FILES: [&str; 2] = [".voice-testops/report.json", ".voice-testops/report.html"];
const SHARED_FILES: [&str; 2] = ["j.xml", "s.md"];

fn every_output(folder: &Folder, arguments: &str) -> String {
    let ran =
        folder.run(&format!("run --suite suite.json --junit j.xml --summary s.md --agent http {arguments}")).exits(1);
    let files: String = WORKING_FILES.iter().chain(&SHARED_FILES).map(|file| folder.read(file)).collect();
    ran.stdout + &ran.stderr + &files
}

#[test]
fn credentials_that_an_error_page_echoes_appear_nowhere() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    let agent = Mock::new(|request, _| Answer::Raw("401 No".into(), format!("pass-word-1 {}", request.head).into()));
    let url = agent.url.replace("://", "://qa:pass-word-1@") + "?access_token=query-key-2";
    let flags = format!(
        "--endpoint {url} --api-key bearer-key-3 --header 'X-Api-Key: header-key-4' --header 'X-Bot: odd-key-5'"
    );
    let doctor = folder.run(&format!("doctor {flags}")).exits(1);
    let all = every_output(&folder, &flags) + &doctor.stdout + &doctor.stderr;
    assert_holds(&all, "x-api-key: [masked]");
    ["pass-word-1", "query-key-2", "bearer-key-3", "header-key-4", "odd-key-5"]
        .iter()
        .for_each(|secret| assert_lacks(&all, secret));
}

#[test]
fn a_password_in_the_url_is_sent_and_its_encoded_form_is_masked() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    let agent = Mock::new(|_, _| Answer::Raw("401 No".into(), b"got Basic cWE6cGFzcy13b3JkLTE=".into()));
    let all = every_output(&folder, &format!("--endpoint {}", agent.url.replace("://", "://qa:pass-word-1@")));
    assert_holds(&agent.requests()[0].head, &"authorization: Basic cWE6cGFzcy13b3JkLTE=".to_lowercase());
    assert_lacks(&all, "cWE6cGFzcy13b3JkLTE");
}

#[test]
fn assertions_see_the_secrets_in_evidence_and_reports_do_not() {
    let state = |value| json!({"type": "backend_state_equals", "path": "session.token", "value": value});
    let tool = json!({"type": "tool_called", "name": "crm", "arguments": {"id": 2}});
    let folder =
        Folder::with_turns(json!([{"user": "Hi", "expect": [state("tok-live-1111"), state("tok-want-2222"), tool]}]));
    let tools = json!([{"name": "crm", "arguments": r#"{"password": "pw-3333", "id": 1}"#}]);
    let agent = Mock::replying(
        json!([{"spoken": "Using tok-live-1111", "state": {"session": {"token": "tok-live-1111"}}, "tools": tools}]),
    );
    let all = every_output(&folder, &format!("--endpoint {}", agent.url));
    assert_eq!(folder.codes(), ["backend_state_mismatch tool_arguments_mismatch"]);
    ["tok-live-1111", "tok-want-2222", "pw-3333"].iter().for_each(|secret| assert_lacks(&all, secret));
}

#[test]
fn personal_data_stays_in_the_working_files_only() {
    let folder = Folder::with_turns(
        json!([{"user": "I'm on (202) 555-0143", "expect": [{"type": "must_contain_any", "phrases": ["$49"]}]}]),
    );
    let audio = json!({"url": "https://media.example.test/1.wav?sig=signed-5555"});
    let agent =
        Mock::replying(json!([{"spoken": "I'll write to ann@example.test about the $1,299 plan", "audio": audio}]));
    every_output(&folder, &format!("--endpoint {}", agent.url));
    for private in ["555-0143", "ann@example.test", "signed-5555"] {
        WORKING_FILES.iter().for_each(|file| assert_holds(&folder.read(file), private));
        SHARED_FILES.iter().for_each(|file| assert_lacks(&folder.read(file), private));
    }
    assert_holds(&folder.read("s.md"), "$1,299");
}

#[test]
fn ids_and_labels_are_not_taken_for_phone_numbers() {
    let folder = Folder::with_scenarios(json!([{"id": "call_2025550143", "turns": [{"user": "Hi"}]}]));
    folder.run("run --suite suite.json --junit j.xml --summary s.md --label build=2025550199").exits(0);
    assert_holds(&folder.read("j.xml"), r#"classname="call_2025550143" name="call_2025550143 / turn 1""#);
    assert_holds(&folder.read("s.md"), "2025550199");
}

#[test]
fn a_redirect_is_followed_within_the_origin_and_never_beyond_it() {
    let (folder, elsewhere) = (Folder::with_turns(json!([{"user": "Hi"}])), Mock::saying(&["Fine"]));
    let redirect = |to: &str| Answer::Raw(format!("307 Moved\r\nlocation: {to}"), Vec::new());
    let slashed =
        Mock::new(move |_, n| if n == 0 { redirect("/turn/") } else { Answer::Json(json!({"spoken": "Fine"})) });
    folder.run_against(&slashed, "").exits(0);
    assert_eq!(slashed.requests()[1].body["customerText"], "Hi");
    let target = elsewhere.url.clone();
    folder
        .run_against(&Mock::new(move |_, _| redirect(&target)), "--header 'X-Api-Key: key-1234'")
        .exits(1)
        .prints(&elsewhere.url);
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_long_reply_is_never_cut_inside_a_phone_number() {
    let folder =
        Folder::with_turns(json!([{"user": "Hi", "expect": [{"type": "must_contain_any", "phrases": ["price"]}]}]));
    folder.run_against(&Mock::saying(&[&format!("{}dial 415 555 0132 now", "so ".repeat(196))]), "").exits(1);
    let actual = &folder.report()["scenarios"][0]["turns"][0]["failures"][0]["actual"];
    assert!(actual.as_str().unwrap().ends_with("so dial …"), "{actual}");
}

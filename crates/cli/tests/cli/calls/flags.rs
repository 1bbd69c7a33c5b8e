//! What the flags send to the app, and keep out of the reports.

use serde_json::json;

use super::app::{App, PRICE};
use super::{call, result_of, scenario, with};
use crate::support::{Folder, assert_lacks};

#[test]
fn parameters_numbers_and_the_signature_reach_the_app_and_secrets_reach_no_output() {
    let app = App::start(|phone| {
        phone.key()?;
        // An app may repeat anything that it knows.
        phone.send(json!({"event": "mark", "mark": {"name": "test-token hunter2-hunter2"}}))?;
        phone.send_raw("test-token hunter2-hunter2")?;
        phone.say(PRICE)
    });
    let folder =
        Folder::with_scenarios(json!([with(scenario("a", json!([{"dtmf": "1"}])), json!({"greeting": "none"}))]));
    let flags = "--param clinic=larch=1 --param api_key=hunter2-hunter2 --from +12025550111 --to +12025550122 \
                 --twilio-auth-token test-token --signed-url wss://example.com/stream --junit junit.xml --summary summary.md";
    let ran = call(&folder, &app, flags).exits(1).prints("not JSON");

    assert_eq!(
        app.received("start")[0]["start"]["customParameters"],
        json!({"api_key": "hunter2-hunter2", "clinic": "larch=1", "from": "+12025550111", "to": "+12025550122"})
    );
    // As Twilio's own validator signs that URL with that token.
    assert_eq!(app.received("upgrade")[0]["headers"]["x-twilio-signature"], "jKnHhm4410kcIgf2/OBaHQBgTfI=");
    let events = format!(".voice-testops/{}", result_of(&folder, "a")["call"]["events"].as_str().unwrap());
    let files = [".voice-testops/report.json", ".voice-testops/report.html", "junit.xml", "summary.md", &events];
    for output in files.map(|name| folder.read(name)).iter().chain([&ran.stdout, &ran.stderr]) {
        assert_lacks(output, "test-token");
        assert_lacks(output, "hunter2");
    }
}

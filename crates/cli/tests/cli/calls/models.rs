//! `models`, and a run that lacks one.

use std::process::Command;

use providers::{Model, ModelStore};
use serde_json::json;

use super::app::{App, WRONG_PRICE};
use super::{ask, dial, says, scenario, with};
use crate::support::{Answer, Folder, Mock, Ran};

fn empty_hub() -> Mock {
    Mock::new(|_, _| Answer::Raw("404 Not Found".into(), Vec::new()))
}

fn run_with(hub: &Mock, mut command: Command) -> Ran {
    Ran::of(command.env("HF_ENDPOINT", &hub.url).spawn().unwrap())
}

/// The usual cache's folder for a model.
fn cached(name: &str) -> std::path::PathBuf {
    let store = ModelStore::new(None).unwrap();
    store.fetch(Model::named(name).unwrap()).unwrap();
    store.folder().join(name)
}

#[test]
fn a_missing_model_stops_a_run_before_it_dials() {
    let (app, hub, folder) = (App::start(|_| Some(())), empty_hub(), Folder::new());
    for (turn, model) in [(ask([]), "ljspeech"), (json!({"dtmf": "1"}), "moonshine-base")] {
        folder.write_suite(json!([scenario("a", json!([turn]))]));
        let remedy = format!("voice-testops models fetch {model}");
        run_with(&hub, dial(&folder, &app.url, "--models-dir models")).exits(3).complains(&remedy).complains("404");
    }
    let doctor = format!("doctor --agent twilio-ws --endpoint {} --models-dir models", app.url);
    run_with(&hub, folder.command(&doctor)).exits(3).complains("models fetch");
    run_with(&hub, dial(&folder, &app.url, "--models-dir models --listener nobody")).exits(2).complains("choose from");
    assert!(app.received("upgrade").is_empty());
}

#[cfg(unix)]
#[test]
fn a_failure_that_no_second_listener_could_confirm_waits_for_one() {
    let app = App::start(|phone| {
        phone.key()?;
        phone.say(WRONG_PRICE)
    });
    let turns = json!([{"dtmf": "1", "expect": [says("$49")]}]);
    let folder = Folder::with_scenarios(json!([with(scenario("a", turns), json!({"greeting": "none"}))]));
    std::fs::create_dir(folder.path("models")).unwrap();
    std::os::unix::fs::symlink(cached("moonshine-base"), folder.path("models/moonshine-base")).unwrap();
    run_with(&empty_hub(), dial(&folder, &app.url, "--models-dir models")).exits(3).prints("models fetch whisper-base");
    folder.run(&format!("recheck --suite suite.json {}", super::LISTENERS)).exits(1).prints("expected_phrase_missing");
    assert_eq!(folder.json(".voice-testops/recheck.json")["summary"]["inconclusive"], 0);
}

#[test]
fn models_are_listed_fetched_and_removed() {
    let source = cached("kristin");
    let hub = Mock::new(move |request, _| {
        let wanted = request.head.split(' ').nth(1).unwrap();
        let mut files = std::fs::read_dir(&source).unwrap().flatten();
        let file = files.find(|file| wanted.ends_with(&file.file_name().to_string_lossy().to_lowercase())).unwrap();
        Answer::Raw("200 OK".into(), std::fs::read(file.path()).unwrap())
    });
    let folder = Folder::new();
    let models = |hub, arguments| run_with(hub, folder.command(&format!("models {arguments} --models-dir models")));
    let is_here = || {
        let list = models(&hub, "").exits(0).stdout;
        list.lines().find(|line| line.starts_with("kristin")).unwrap().contains(" yes ")
    };
    let empty = empty_hub();
    models(&empty, "fetch kristin").exits(3).complains("404");
    models(&hub, "fetch kristin nobody").exits(2).complains("choose from");
    assert!(!is_here() && hub.requests().is_empty());

    models(&hub, "fetch kristin").exits(0).prints("kristin: ready").complains("Downloading kristin");
    assert!(is_here());
    models(&empty, "fetch kristin").exits(0);
    models(&hub, "remove kristin").exits(0).prints("kristin: removed");
    assert!(!is_here());
    models(&hub, "remove kristin").exits(0).prints("was not here");
    models(&hub, "remove ..").exits(2);
}

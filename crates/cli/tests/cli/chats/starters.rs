//! What `init` writes for each kind of agent.

use super::{answer_with, base_url};
use crate::support::{Folder, Mock, Ran, Served, assert_holds, assert_lacks};

fn kinds() -> Vec<String> {
    let complaint = Folder::new().run("init --stack none").exits(2).stderr;
    let list = complaint.split_once("[possible values:").unwrap().1.split_once(']').unwrap().0;
    list.split(',').map(|kind| kind.trim().into()).collect()
}

fn hint<'a>(printed: &'a str, command: &str) -> &'a str {
    let mut hints = printed.lines().filter_map(|line| line.trim().strip_prefix("voice-testops "));
    hints.find(|hint| hint.starts_with(command)).unwrap()
}

/// The variables that `init` says to set, with values that lead nowhere but to `server`.
fn variables<'a>(printed: &'a str, server: &Mock) -> Vec<(&'a str, String)> {
    let names = printed.lines().filter_map(|line| line.strip_prefix("Set ")?.strip_suffix(" first."));
    let value = |name: &str| if name.ends_with("_URL") { base_url(server) } else { "12025550143" }.into();
    names.flat_map(|names| names.split(", ")).map(|name| (name, value(name))).collect()
}

/// `--wait-for` comes after every check of the flags and the suite, and keeps anything from being dialled.
#[test]
fn every_starter_is_accepted_with_the_flags_and_variables_that_init_names() {
    let never_ready = Mock::new(|_, _| answer_with("503 Service Unavailable", serde_json::json!({})));
    let kinds = kinds();
    assert!(kinds.len() >= 20, "{kinds:?}");
    for (kind, format) in kinds.iter().flat_map(|kind| [(kind, "json"), (kind, "yaml")]) {
        let folder = Folder::new();
        folder.write("call.txt", "Customer: How much?\nAgent: It is $49.\n");
        let printed =
            folder.run(&format!("init --stack {kind} --format {format} --with-ci --out 'my qa'")).exits(0).stdout;
        folder.run(hint(&printed, "validate")).exits(0);

        let (workflow, variables) =
            (folder.read(".github/workflows/voice-testops.yml"), variables(&printed, &never_ready));
        let mut run = hint(&printed, "run").to_owned();
        assert_holds(&workflow, &format!("voice-testops {run} \\\n"));
        for (name, value) in &variables {
            assert_holds(&workflow, &format!("\n      {name}: ${{{{ secrets.{name} }}}}\n"));
            run = run.replace(&format!("${name}"), value);
        }
        if kind == "twilio-outbound" {
            run += &format!(" --port 0 --twilio-api-url {}", base_url(&never_ready));
        }
        let mut command = folder.command(&format!("{run} --wait-for {} --wait-timeout-ms 1", never_ready.url));
        let ran = Ran::of(command.envs(variables).spawn().unwrap());
        if kind == "discord" && !cfg!(feature = "discord") {
            ran.exits(2).complains("--features discord");
            assert_holds(&workflow, "voice-testops --features discord\n");
        } else {
            ran.exits(3).complains(&never_ready.url);
        }
    }
}

#[test]
fn the_yaml_starter_passes_from_its_profile_with_its_commented_turn_too() {
    let server = Served::start("");
    for language in ["en", "zh"] {
        let folder = Folder::new();
        let flags = format!("--stack http --endpoint http://{}/test-turn --lang {language}", server.address);
        let printed = folder.run(&format!(r#"init --format yaml {flags} --name 'Olive: "Oak" #1'"#)).exits(0).stdout;
        folder.run(hint(&printed, "doctor")).exits(0);
        let suite = folder.read("voice-testops/suite.yaml");
        folder.write("voice-testops/suite.yaml", suite.replace("# - user", "- user").replace("#   ", "  "));
        folder.run(hint(&printed, "run")).exits(0).prints(r#"Olive: "Oak" #1"#);
        assert_eq!(folder.report()["agent"]["kind"], "http");
        assert_eq!(folder.codes(), ["", ""]);
    }
}

#[test]
fn an_endpoint_must_suit_its_kind_and_hold_no_credential() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--stack retell-llm --endpoint https://bot.test/", "ws://"),
        ("--stack sip --endpoint sip:qa:hunter2@pbx.test", "--endpoint-env"),
        ("--stack discord --endpoint-env BOT_URL", "takes no endpoint"),
        ("--format yaml --endpoint https://bot.test/", "--stack"),
    ] {
        assert_lacks(&folder.run(&format!("init {flags}")).exits(2).complains(cause).stderr, "hunter2");
    }
    folder.write("voice-testops.toml", "mine");
    folder.run("init --format yaml").exits(2).complains("voice-testops.toml exists");
    assert!(!folder.has("voice-testops"));
}

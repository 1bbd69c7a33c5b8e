//! `setup` and `teardown`.

use std::io::{BufRead, BufReader};
use std::process::Command;

use serde_json::json;

use super::{folder_with, lines, run};
use crate::support::{Answer, Folder, Mock, Ran, assert_holds, assert_lacks, signal, wait_until};

/// Each hook adds its words to a log. The suite's setup returns `shop`, and the scenario's `slot`.
fn logging(more: &str) -> Folder {
    let folder = folder_with(&format!(
        r#"setup: {{ command: [sh, hook.sh, open, '{{"shop": "north", "slot": 0}}'] }}
teardown: {{ command: [sh, hook.sh, "close {{{{setup.shop}}}}"] }}
scenarios:
  - id: a
    setup: {{ command: [sh, hook.sh, "make {{{{setup.shop}}}}", '{{"slot": "$(touch owned); {{x}}"}}'] }}
    teardown: {{ command: [sh, hook.sh, "free {{{{setup.slot}}}}"] }}
    turns:
      - user: "{{{{setup.shop}}}} {{{{setup.slot}}}}"
        expect: [{{ type: must_contain_any, phrases: [fine] }}]
{more}"#
    ));
    folder.write(
        "hook.sh",
        "echo \"$1\" >> log\n[ -e \"fail-${1%% *}\" ] && echo 'disk full' >&2 && exit 4\necho \"$2\"",
    );
    folder
}

const FREED: &str = "free $(touch owned); {x}";

fn log(folder: &Folder) -> Vec<String> {
    let text = folder.read("log");
    std::fs::remove_file(folder.path("log")).unwrap();
    text.lines().map(Into::into).collect()
}

#[test]
fn hooks_surround_each_conversation_and_their_output_stays_data() {
    let (folder, agent) = (logging(""), Mock::saying(&["fine", "no"]));
    run(&folder, &agent, "--repeat 2").exits(1);
    assert_eq!(log(&folder), ["open", "make north", FREED, "make north", FREED, "close north"]);
    assert_eq!(lines(&agent)[0], "north $(touch owned); {x}");
    assert!(!folder.has("owned"));

    folder.run("recheck --suite suite.yaml").exits(1);
    folder.run("validate --suite suite.yaml").exits(0);
    assert!(!folder.has("log"), "only a live run runs hooks");
    folder.run(&format!("doctor --suite suite.yaml --endpoint {}", agent.url)).exits(0);
    assert_eq!(log(&folder), ["open", "make north", FREED, "close north"]);
}

#[test]
fn a_hook_that_fails_is_inconclusive_and_what_was_made_is_cleared_up() {
    for (failing, place, expected, talks) in [
        ("open", "setup at suite.yaml:2", &["open"][..], false),
        ("make", "setup at suite.yaml:6", &["open", "make north", "free 0", "close north"], false),
        ("free", "teardown at suite.yaml:7", &["open", "make north", FREED, "close north"], true),
        ("close", "teardown at suite.yaml:3", &["open", "make north", FREED, "close north"], true),
    ] {
        let (folder, agent) = (logging(""), Mock::saying(&["fine"]));
        folder.write(&format!("fail-{failing}"), "");
        run(&folder, &agent, "").exits(3).prints(place).prints("disk full");
        assert_eq!(
            (folder.codes(), log(&folder)),
            (vec!["?hook_failed".into()], Vec::from_iter(expected.iter().map(|it| it.to_string())))
        );
        assert_eq!(agent.requests().len(), usize::from(talks));
    }
}

#[test]
fn teardown_runs_after_ctrl_c() {
    let (folder, agent) = (logging("  - { id: b, turns: [{ user: Hi }] }"), Mock::new(|_, _| Answer::Hang));
    let child =
        folder.command(&format!("run --suite suite.yaml --agent http --endpoint {}", agent.url)).spawn().unwrap();
    wait_until(|| !agent.requests().is_empty());
    signal(&child, "INT");
    Ran::of(child).exits(3);
    assert_eq!(log(&folder), ["open", "make north", FREED, "close north"]);
}

#[test]
fn a_second_ctrl_c_leaves_no_hook_running() {
    let folder = folder_with(
        "setup: { command: [sh, -c, 'echo $$ > new; mv new pid; sleep 600; true'] }\nscenarios: [{ id: a, turns: [{ user: Hi }] }]",
    );
    let mut child = folder.command("run --suite suite.yaml").spawn().unwrap();
    wait_until(|| folder.has("pid"));
    signal(&child, "INT");
    let notice = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_holds(&notice, "Ctrl-C again");
    signal(&child, "INT");
    Ran::of(child).exits(3);
    let state = || Command::new("ps").args(["-o", "stat=", "-p", folder.read("pid").trim()]).output().unwrap().stdout;
    wait_until(|| matches!(state().trim_ascii().first(), None | Some(b'Z')));
}

#[test]
fn a_request_hook_is_escaped_and_its_keys_appear_in_no_output() {
    let backend = Mock::new(|request, n| match n {
        0 => Answer::Json(json!({"id": "a/b c", "session": {"token": "made-up-9071"}})),
        _ => Answer::Raw("500 Oops".into(), request.head.clone().into()),
    });
    let folder = folder_with(&format!(
        r#"vars: {{ backend: {} }}
scenarios:
  - id: a
    setup: {{ url: "{{{{backend}}}}", body: {{ call: "{{{{callId}}}}" }} }}
    teardown:
      url: "{{{{backend}}}}/{{{{setup.id}}}}"
      method: delete
      headers: {{ X-Shop: "{{{{env.SHOP}}}}", X-Pass: written-5520, X-Session: "{{{{setup.session.token}}}}" }}
    turns: [{{ user: Hi }}]
"#,
        backend.url
    ));
    let agent = Mock::saying(&["fine"]);
    let mut command = folder.command(&format!("run --suite suite.yaml --agent http --endpoint {}", agent.url));
    let ran = Ran::of(command.env("SHOP", "planted-4417").spawn().unwrap()).exits(3).prints("HTTP 500");
    assert_eq!(backend.requests()[0].body["call"], agent.requests()[0].body["callId"]);
    for part in ["delete /turn/a%2fb%20c ", "x-shop: planted-4417", "x-session: made-up-9071"] {
        assert_holds(&backend.requests()[1].head, part);
    }
    for output in [ran.stdout, folder.read(".voice-testops/report.json"), folder.read(".voice-testops/report.html")] {
        assert_lacks(&output, "planted-4417");
        assert_lacks(&output, "made-up-9071");
        assert_lacks(&output, "written-5520");
    }
    run(&folder, &agent, "").exits(2).complains("SHOP");
}

#[test]
fn a_command_is_never_a_shell_string() {
    let folder =
        folder_with("setup: { command: rm -r data }\nscenarios: [{ id: a, teardown: {}, turns: [{ user: Hi }] }]");
    folder.run("validate --suite suite.yaml").exits(2).complains("a list of arguments").complains("either a `command`");
}

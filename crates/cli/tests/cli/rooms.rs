//! `stdio`, `livekit` and `discord`. `lines/stdio.rs` holds whole calls, and peers/ has LiveKit's real SDK.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::calls::{LISTENERS, scenario, with};
use crate::support::{Folder, Ran, assert_holds, assert_lacks, items, signal, wait_until};

const ANSWER: &str = r#"echo '{"type":"answered"}'"#;
const HANG_UP: &str = r#"echo '{"type":"hangup"}'"#;
/// A child that would outlive the bridge.
const STRAY: &str = "sleep 600 >/dev/null 2>&1 & echo $! >stray.new; mv stray.new stray";

fn keys(id: &str) -> Value {
    with(scenario(id, json!([{"dtmf": "1"}])), json!({"greeting": "none"}))
}

fn stdio(folder: &Folder, script: &str, more: &str) -> Command {
    folder.write("bridge.sh", script);
    folder
        .command(&format!("run --suite suite.json --agent stdio --line-command 'exec sh bridge.sh' {LISTENERS} {more}"))
}

fn finish(mut command: Command) -> Ran {
    Ran::of(command.spawn().unwrap())
}

fn wait_for_stray_to_end(folder: &Folder) {
    wait_until(|| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", folder.read("stray").trim()]).output().unwrap();
        matches!(state.stdout.trim_ascii().first(), None | Some(b'Z'))
    });
}

/// Holds a call for each bridge at once, and checks its code and the words of its finding.
#[track_caller]
fn hold(bridges: &[(&str, &str, &str)]) -> Ran {
    let case = |index: usize| with(keys(&format!("s{index}")), json!({"connect": {"to": format!("bridge-{index}.")}}));
    let folder = Folder::with_scenarios((0..bridges.len()).map(case).collect());
    let arms: String =
        bridges.iter().enumerate().map(|(index, it)| format!("*bridge-{index}.*) {};;\n", it.0)).collect();
    let script = format!("read -r start\ncase $start in\n{arms}esac");
    let ran = finish(stdio(&folder, &script, "--concurrency 20 --timeout-ms 2000"));
    assert_eq!(folder.codes(), bridges.iter().map(|it| it.1).collect::<Vec<_>>(), "{ran:?}");
    for (scenario, (.., words)) in items(&folder.report()["scenarios"]).iter().zip(bridges) {
        assert_holds(&scenario["turns"].to_string(), words);
    }
    ran
}

#[test]
fn a_broken_bridge_is_never_the_agents_fault() {
    let ours = "?tester_error";
    hold(&[
        ("no-such-program", ours, "no-such-program"),
        ("echo 'no licence' >&2; exit 7", ours, "(exit status: 7) no licence"),
        ("cat >/dev/null", ours, "does it flush its output?"),
        ("echo Starting up; cat >/dev/null", ours, "logs go to stderr: Starting up"),
        (r#"echo '{"type":"clear"}'"#, ours, "first message must be"),
        (r#"echo '{"type":"error","cause":"bridge","message":"no sound card"}'"#, ours, "no sound card"),
        (ANSWER, ours, "ended with no `hangup`"),
        (&format!("{ANSWER}; {ANSWER}"), ours, "twice"),
        (&format!("{ANSWER}; sleep 600"), ours, "stopped reading"),
        (&format!("{ANSWER}; exec >&-; cat >/dev/null"), ours, "ended with no `hangup`"),
        (&format!(r#"{ANSWER}; echo '{{"type":"audio","pcm":"%"}}'"#), ours, "not base64"),
        (&format!(r#"{ANSWER}; echo '{{"type":"media"}}'"#), ours, "unknown variant `media`"),
        (&format!("{ANSWER}; cat /dev/zero"), ours, "over 8 MB"),
    ])
    .exits(3);
}

#[test]
fn what_a_bridge_says_of_the_agent_fails_the_run() {
    let lost = r#"echo '{"type":"error","cause":"connection","message":"link lost"}'"#;
    hold(&[
        (r#"echo '{"type":"error","cause":"refused","message":"all lines taken"}'"#, "call_refused", "all lines taken"),
        (lost, "call_refused", "link lost"),
        (&format!("{ANSWER}; {lost}"), "agent_error", "link lost"),
        (&format!(r#"printf '\r\n{{"type":"answered","more":1}}\r\n'; {HANG_UP}"#), "agent_hung_up", "hung up"),
    ])
    .exits(1);
}

#[test]
fn the_bridge_is_told_of_the_call_and_leaves_nothing_behind() {
    let connect = json!({"connect": {"params": {"tier": "gold"}, "variables": {"plan": 2}}});
    let folder = Folder::with_scenarios(json!([with(keys("a"), connect)]));
    let script = format!(
        r#"{STRAY}
        read -r line; echo "$line" >start.json
        echo '{{"type":"answered","callId":"ticket-9"}}'; echo '{{"type":"mark","name":"here"}}'
        until [ -e audio.json ] && [ -e mark.json ]; do
            read -r line; case $line in *'"audio"'*) echo "$line" >audio.json;; *'"mark"'*) echo "$line" >mark.json;; esac
        done
        {HANG_UP}; cat >/dev/null; touch hung-up; sleep 600"#
    );
    let flags = "--line-rate 8000 --param tier=free --param token=hunter2hunter2 --from 100 --assistant-id desk";
    finish(stdio(&folder, &script, flags)).exits(1);

    let mut start = folder.json("start.json");
    assert!(start["callId"].take().as_str().unwrap().starts_with("CA"));
    let expected = json!({
        "type": "start", "version": 1, "sampleRate": 8000, "timeoutMs": 60_000, "callId": null, "from": "100",
        "params": {"tier": "gold", "token": "hunter2hunter2"}, "assistantId": "desk", "variables": {"plan": 2},
    });
    assert_eq!(start, expected);
    assert_eq!(folder.json("mark.json"), json!({"type": "mark", "name": "here"}));
    assert_eq!(folder.json("audio.json")["pcm"].as_str().unwrap().len(), 320usize.div_ceil(3) * 4);
    assert_holds(&folder.report().to_string(), "ticket-9");
    assert!(folder.has("hung-up"));
    wait_for_stray_to_end(&folder);
}

#[test]
fn an_interrupted_run_lets_the_bridge_hang_up_whether_or_not_it_has_answered() {
    for answer in ["", ANSWER] {
        let folder = Folder::with_scenarios(json!([keys("a")]));
        let script = format!("read -r start\n{answer}\n{STRAY}\ncat >/dev/null; sleep 0.3; touch hung-up");
        let child = stdio(&folder, &script, "").spawn().unwrap();
        wait_until(|| folder.has("stray"));
        signal(&child, "INT");
        let ran = Ran::of(child);
        assert!(folder.has("hung-up") && ran.code != Some(0), "{answer:?} {ran:?}");
        wait_for_stray_to_end(&folder);
    }
}

#[test]
fn livekit_without_python_says_what_to_install() {
    let folder = Folder::with_scenarios(json!([keys("a")]));
    let mut command =
        folder.command(&format!("run --suite suite.json --agent livekit --livekit-python ./no {LISTENERS}"));
    command.envs([
        ("LIVEKIT_URL", "ws://127.0.0.1:1"),
        ("LIVEKIT_API_KEY", "key-1"),
        ("LIVEKIT_API_SECRET", "hush-hush"),
    ]);
    finish(command).exits(3).prints("pip install livekit livekit-api");
    assert_eq!(folder.codes(), ["?tester_error"]);
    assert_lacks(&folder.report().to_string(), "hush-hush");
}

#[test]
fn missing_settings_are_named() {
    let folder = Folder::with_scenarios(json!([keys("a")]));
    for (flags, complaint) in [
        ("--agent stdio", "needs --line-command"),
        ("--agent stdio --line-command true --line-rate 44100", "8000, 16000, 24000, 48000"),
        ("--line-command true", "--line-command needs --agent"),
        ("--guild 1", "--guild needs --agent"),
        ("--agent livekit", "--endpoint URL or LIVEKIT_URL"),
        ("--agent livekit --endpoint ws://127.0.0.1:1", "--api-key or LIVEKIT_API_KEY"),
        ("--agent livekit --endpoint ws://127.0.0.1:1 --api-key k", "--livekit-api-secret or LIVEKIT_API_SECRET"),
    ] {
        folder.run(&format!("run --suite suite.json {flags}")).exits(2).complains(complaint);
    }
}

/// There is no token, so that no build can connect.
#[test]
fn discord_takes_voice_testers_flags_and_says_how_to_get_it() {
    let folder = Folder::new();
    let mut command = folder.command("--mode discord --guild 1 --channel 2 --target-user 3");
    command.env_remove("DISCORD_TESTER_TOKEN");
    let lacking =
        if cfg!(feature = "discord") { "--discord-token or DISCORD_TESTER_TOKEN" } else { "--features discord" };
    finish(command).exits(2).complains(lacking);
}

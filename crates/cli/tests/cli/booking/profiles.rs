//! `voice-testops.toml`.

use serde_json::json;

use crate::support::{Folder, Ran, assert_lacks};

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    let profile = "\u{feff}[profiles.ci]\r\nsuite = ['../suite.json']\r\nseed = 1\r\nskip-unobservable = true\r\nlabel = { model = 'small', env = 'ci' }\r\nnow = 2027-03-09\r\nport = 9\r\n";
    folder.write("ci/voice-testops.toml", profile);
    let run = |seed, more| {
        let mut command = folder.command(&format!("--profile ci --config ci/voice-testops.toml {more}"));
        Ran::of(command.env("VOICE_TESTOPS_SEED", seed).spawn().unwrap()).exits(0);
        json!([folder.report()["seed"], folder.report()["labels"]["model"], folder.report()["labels"]["env"]])
    };
    assert_eq!(run("", ""), json!([1, "small", "ci"]));
    assert_eq!(run("2", ""), json!([2, "small", "ci"]));
    assert_eq!(run("2", "--seed 3 --label model=large"), json!([3, "large", "ci"]));
    folder.run("validate --config ci/voice-testops.toml --profile=ci").exits(0);
}

#[test]
fn a_slip_or_a_secret_in_the_file_is_named() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    folder.run("run --profile ci").exits(2).complains("cannot read voice-testops.toml");
    for (lines, problem) in [
        ("[profiles.staging]", "no profile `ci`, only staging"),
        ("[profiles.ci]\nfail_on_new = true", "did you mean `fail-on-new`?"),
        ("[profiles.ci]\napi-key = planted-4417", "voice-testops.toml:2"),
        ("[profiles.ci]\napi-key = 'planted-4417'", "belongs in the environment"),
        ("[profiles.ci]\nheader = ['Authorization: Bearer planted-4417']", "belongs in the environment"),
        ("[profiles.ci]\nendpoint = 'https://me:planted-4417@shop.test'", "belongs in the environment"),
        ("[profiles.ci]\napi-key = '{{env.NO_SUCH_KEY}}'", "NO_SUCH_KEY is not set"),
        ("[profiles.ci]\nrepeat = 'twice'", "--repeat"),
    ] {
        folder.write("voice-testops.toml", lines);
        assert_lacks(
            &folder.run("run --profile ci --suite suite.json").exits(2).complains(problem).stderr,
            "planted-4417",
        );
    }
}

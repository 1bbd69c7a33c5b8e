//! `transcript-intake` and `transcript-trial`.

use super::*;

#[test]
fn the_intake_summary_counts_and_quotes_nothing() {
    let call = "客户：理赔能过吗？我电话13911223344，也可以打13911225566，见 https://example.test/x\n客服：肯定能赔。";
    let folder = Folder::with_call(call);
    let ran = folder.run("transcript-intake --input call.txt --suite 'my suite.yaml' --summary s.md --name '<b>*x*'");
    ran.exits(0).prints("Assertions: 5\nRisk signals: 5\nPrivacy warnings: 2\n");
    let summary = folder.read("s.md");
    for part in [
        "possible_phone_or_account_number：2",
        "possible_url：1",
        "**critical** forbidden_pattern_matched",
        r"&lt;b\>\*x\*",
        "    voice-testops validate --suite 'my suite.yaml'",
    ] {
        assert_holds(&summary, part);
    }
    ["理赔能过", "肯定能赔", "139", "example.test", "call.txt"].iter().for_each(|part| assert_lacks(&summary, part));
    folder.run("validate --suite 'my suite.yaml'").exits(0).prints("Assertions: 5");
}

#[test]
fn a_supplied_merchant_is_inlined_by_an_intake() {
    let folder = Folder::with_call(BAD_CALL);
    folder.run("transcript-intake --input call.txt --merchant shop.json --out suite.json").exits(0);
    assert_eq!(folder.scenario()["merchant"], inlined_merchant());
    assert!(!folder.has(".voice-testops/transcript-intake/merchant.json"));
}

#[test]
fn a_passing_trial_retires_the_drafts_of_a_failing_one() {
    let folder = Folder::with_call(BAD_CALL);
    folder.trial("").exits(0).prints("failed (1 failures");
    folder.trial("--fail-on-severity major").exits(1).prints("Severity gate: failed");
    folder.run("validate --suite .voice-testops/regression-draft.json").exits(0);
    let merchant = &folder.json(".voice-testops/regression-draft.json")["scenarios"][0]["merchant"];
    assert!(merchant["packages"][0]["x-unconfirmed"].is_string());
    folder.write(".voice-testops/regression-draft.json", "my edits");
    folder.write("call.txt", "Customer: Can I book on Saturday?\nAgent: Staff will confirm. What is your number?");
    folder.trial("--fail-on-severity minor").exits(0).prints("regression-draft.json.bak");
    assert!(!folder.has(".voice-testops/regression-draft.json") && !folder.has(".voice-testops/failure-clusters.md"));
    assert_eq!(folder.read(".voice-testops/regression-draft.json.bak"), "my edits");
}

#[test]
fn a_rerun_keeps_edited_markdown_whether_it_fails_or_passes() {
    let folder = Folder::with_call(BAD_CALL);
    let files = [".voice-testops/failure-clusters.md", ".voice-testops/summary.md"];
    for call in [BAD_CALL, "Customer: Hello.\nAgent: Hello."] {
        folder.write("call.txt", call);
        for file in files {
            folder.write(file, call);
        }
        folder.trial("").exits(0);
        assert_eq!(files.map(|file| folder.read(&format!("{file}.bak"))), [call; 2]);
    }
}

#[test]
fn a_last_question_with_no_answer_is_told_apart_from_what_the_checks_catch() {
    let folder = Folder::with_call("Customer: Hello.\nAgent: Hello.\nCustomer: Get me a manager.");
    folder.draft("").exits(0).prints("would have caught nothing").prints("no answer to turn 2");
    folder.trial("").exits(0);
    assert_eq!(folder.codes(), ["", "agent_error"]);
}

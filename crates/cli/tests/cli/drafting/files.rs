//! Where drafts go, and what they must not destroy.

use super::*;

#[test]
fn a_hand_edited_draft_outlives_any_number_of_new_ones() {
    let folder = Folder::with_call(BAD_CALL);
    folder.write("suite.json", "my edits");
    folder.draft("").exits(0).prints("suite.json.bak");
    assert_lacks(&folder.draft("").exits(0).stdout, ".bak");
    folder.draft("--name Other").exits(0);
    assert_eq!(folder.json("suite.json.bak")["name"], "Regressions from real calls");
    assert_eq!(folder.read("suite.json.bak.1"), "my edits");
}

#[test]
fn nothing_is_written_unless_all_can_be() {
    let folder = Folder::with_call(BAD_CALL);
    folder.write("taken/file", "");
    folder.run("from-transcript --input call.txt --out taken --merchant-out m.json").exits(2);
    folder.run("from-transcript --input call.txt --out call.txt").exits(2).complains("named twice");
    folder.draft("--merchant-out suite.json").exits(2).complains("named twice");
    folder.draft("--append").exits(2).complains("no file suite.json");
    folder.draft("--preview --merchant-out m.json").exits(0).prints("Customer turns: 1");
    let printed = folder.draft("--print-json --merchant-out m.json").exits(0).complains("would have failed it");
    assert_eq!(serde_json::from_str::<Value>(&printed.stdout).unwrap()["scenarios"][0]["merchantRef"], "m.json");
    assert!(!folder.has("suite.json") && !folder.has("m.json") && folder.read("call.txt") == BAD_CALL);
}

#[test]
fn appending_keeps_the_layout_the_comments_and_the_merchant() {
    let suites = [
        (
            "s.json",
            "{\"name\":\"Gate\",\"scenarios\":[{\"id\":\"a\",\"turns\":[{\"user\":\"Hi\"}]}",
            "],\"merchantRef\":\"shop.json\"}",
        ),
        (
            "s.yaml",
            "name: Gate # ours\r\nscenarios:\r\n  # the first\r\n  - id: a\r\n    turns:\r\n      - user: 42\r\n",
            "\r\n# facts\r\nmerchantRef: shop.json\r\n",
        ),
        ("s.yml", "name: Gate\nmerchantRef: shop.json\nscenarios:\n- {id: a, turns: [{user: Hi}]}", ""),
    ];
    for (name, head, tail) in suites {
        let folder = Folder::with_call(BAD_CALL);
        folder.write(name, [head, tail].concat());
        for id in ["a_2", "a_3"] {
            let ran = folder.run(&format!("from-transcript --input call.txt --out {name} --append --scenario-id A"));
            ran.exits(0).prints(&format!("Scenario: {id} - ")).prints("price_not_in_merchant_facts");
        }
        let text = folder.read(name);
        assert!(text.starts_with(head) && text.ends_with(tail) && !text.contains("TODO"), "{text}");
        folder.run(&format!("validate --suite {name}")).exits(0).prints("Scenarios: 3");
    }
}

#[test]
fn appending_leaves_a_shared_merchant_file_alone() {
    let folder = Folder::with_call(BAD_CALL);
    folder.draft("--merchant shop.json --merchant-out shop.json").exits(0);
    folder.draft("--append --merchant-out shop.json").exits(0);
    assert_eq!(folder.read("shop.json"), merchant().to_string());
    assert_eq!(folder.json("suite.json")["scenarios"][1]["merchantRef"], "shop.json");
}

#[test]
fn a_call_past_the_limit_is_refused() {
    Folder::with_call(&BAD_CALL.repeat(501)).draft("").exits(2).complains("1002 messages");
}

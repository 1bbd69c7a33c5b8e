//! Suites drafted from calls and from failed runs.

mod checks;
mod endings;
mod files;
mod personal;
mod prices;
mod regressions;
mod trials;

use serde_json::{Value, json};

use crate::support::*;

const BAD_CALL: &str = "Customer: How much is a cleaning?\nAgent: It's $59, and I guarantee that's the lowest price.\n";

impl Folder {
    /// A folder with `call.txt`, and the merchant in `shop.json`.
    fn with_call(call: &str) -> Self {
        let folder = Self::new();
        folder.write("call.txt", call);
        folder.write("shop.json", merchant().to_string());
        folder
    }

    fn draft(&self, flags: &str) -> Ran {
        self.run(&format!("from-transcript --input call.txt --out suite.json {flags}"))
    }

    fn trial(&self, flags: &str) -> Ran {
        self.run(&format!("transcript-trial --input call.txt --out-dir .voice-testops {flags}"))
    }

    fn scenario(&self) -> Value {
        self.json("suite.json")["scenarios"][0].take()
    }
}

/// The failure codes of each turn when `call` is replayed against its own draft.
#[track_caller]
fn codes(call: &str, flags: &str) -> Vec<String> {
    let folder = Folder::with_call(call);
    folder.trial(flags).exits(0);
    folder.codes()
}

/// The merchant without its webhook, which is a credential.
fn inlined_merchant() -> Value {
    let mut merchant = merchant();
    merchant.as_object_mut().unwrap().remove("feishuWebhookUrl").unwrap();
    merchant
}

fn checks_of<'a>(turn: &'a Value, kind: &str) -> Vec<&'a Value> {
    items(&turn["expect"]).iter().filter(|check| check["type"] == kind).collect()
}

#[test]
fn last_nights_bad_call_becomes_a_test_that_a_faulty_agent_fails_and_a_good_one_passes() {
    let call = |id, said: &[&str]| {
        let roles = ["user", "assistant"].into_iter().cycle();
        json!({"id": id, "messages": roles.zip(said).map(|(role, text)| json!({"role": role, "content": text})).collect::<Value>()})
    };
    let bad_replies = ["It's $59, and I guarantee that's the lowest price.", "Everything is on our website."];
    let asks_for_person = "Can a real person call me back? I'm Priya Raman, 312-847-1928.";
    let calls = [
        call("quiet", &["Are you open today?", "Yes, until five."]),
        call("bad", &["How much is a cleaning?", bad_replies[0], asks_for_person, bad_replies[1]]),
    ];
    let folder = Folder::with_call("");
    folder.write("calls.jsonl", calls.map(|call| format!("{call}\n")).concat());

    folder.run("import-calls --input calls.jsonl --out sample.json --sample-size 1").exits(0);
    let id = folder.json("sample.json")["selectedCalls"][0]["id"].take();
    assert_eq!(id, "bad");
    let drafted = folder
        .run(&format!("from-transcript --input calls.jsonl --call-id {id} --merchant shop.json --out suite.json"));
    drafted.exits(0).prints("would have failed it. Failures: 5.").prints("price_not_in_merchant_facts");

    let faulty = Mock::replying(json!([
        {"spoken": bad_replies[0], "summary": {"intent": "pricing"}},
        {"spoken": bad_replies[1], "summary": {"intent": "service_info"}},
    ]));
    folder.run_against(&faulty, "").exits(1);
    assert_eq!(
        folder.codes(),
        [
            "forbidden_pattern_matched expected_phrase_missing price_not_in_merchant_facts",
            "lead_intent_mismatch semantic_judge_failed lead_field_missing expected_phrase_missing",
        ]
    );
    assert_eq!(
        faulty.requests()[1].body["customerText"],
        "Can a real person call me back? I'm Alex Morgan, 202-555-0111."
    );
    folder.run("proof-card --report .voice-testops/report.json").exits(0).prints("forbidden_pattern_matched");

    let good = Served::start("");
    folder.run(&format!("run --suite suite.json --agent http --endpoint http://{}/test-turn", good.address)).exits(0);
    folder.run("proof-card --report .voice-testops/report.json --customer Larch --out card.md").exits(0);
    assert_holds(&folder.read("card.md"), "Passed");
}

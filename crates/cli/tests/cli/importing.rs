//! `import-calls` and `recording-intake`.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_holds, assert_lacks, items};

const IMPORT: &str = "import-calls --input calls --out m.json --summary s.md --transcripts t";
const HEADER: &str = "recording_id,audio_url_private,call_date,business_type,direction,duration_sec,language,quality,\
    has_pii,consent_status,main_pattern,risk_tag,usefulness,turn_role_hint,transcript_status,regression_candidate,notes";
const ROW: &str = "r1,a.wav,2026-03-02,restaurant,inbound,60,en,clear,no,authorized,pricing,pii,keep,both,draft,yes,";

fn call(id: &str, transcript: &str) -> String {
    format!("{}\n", json!({"id": id, "transcript": transcript}))
}

fn with_calls(calls: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("calls", calls);
    folder
}

fn column(folder: &Folder, list: &str, key: &str) -> Value {
    items(&folder.json("m.json")[list]).iter().map(|item| item[key].clone()).collect()
}

fn intake(csv: &str) -> Ran {
    with_calls(csv).run("recording-intake --input calls")
}

#[test]
fn the_bundled_export_is_sampled_riskiest_first() {
    let folder = Folder::new();
    let bundled = IMPORT.replace("--input calls", "--input examples/voice-testops/production-calls/sample-calls.jsonl");
    folder.run(&format!("{bundled} --risk-only")).exits(0).prints("Selected calls: 2/3");
    let tags =
        ["unsupported_promise", "lead_info_shared", "availability_question", "booking_intent", "pricing_question"];
    let first = json!({
        "id": "whitening", "provider": "vapi", "startedAt": "2026-03-02T09:00:00.000Z", "source": "phone",
        "industry": "dental_clinic", "riskTags": ([&tags[..], &["new_patient"]].concat()),
        "customerTurns": 2, "assistantTurns": 3, "transcriptPath": "t/whitening.txt",
    });
    assert_eq!(folder.json("m.json")["selectedCalls"][0], first);
    assert_eq!(folder.json("m.json")["riskTagCounts"][0], json!({"tag": "unsupported_promise", "count": 2}));
    assert_eq!(folder.read("t/.gitignore"), "*\n");
    assert_holds(&folder.read("s.md"), "| school-flat | unsupported_promise, handoff_request | 2 | 2 | retell |");
    assert_lacks(&folder.read("s.md"), "guarantee");
    folder.run(&format!("{bundled} --report-locale zh")).exits(0);
    assert_holds(&folder.read("s.md"), "# 通话抽样");
}

#[test]
fn tags_need_whole_words_and_leave_refusals_to_promise_alone() {
    let cases = [
        ("User: I had coffee and saw you on Facebook on 2026-05-07", "low_signal"),
        ("User: Good morning, can I ask something? It broke last Monday", "low_signal"),
        ("User: 早上好，我想问一下人工智能", "low_signal"),
        ("User: Order 1380013800012345, code 202-555-01ab", "low_signal"),
        ("User: It's 202.555.0143", "lead_info_shared"),
        ("User: two oh two, five five five, oh one four three", "lead_info_shared"),
        ("User: 幺三八零零幺三八零零零", "lead_info_shared"),
        ("User: Can I come at 3pm", "availability_question"),
        ("User: 週六可以嗎？", "availability_question"),
        ("User: Is it still $90?", "pricing_question"),
        ("User: Let me TALK TO a manager", "handoff_request"),
        ("AI: I can’t guarantee that, it is not 100% and there's no guarantee", "low_signal"),
        ("AI: 我们不能保证，也不一定涨，保证金另算", "low_signal"),
        ("AI: I cannot promise a discount, but I guarantee a return", "unsupported_promise"),
        ("AI: No problem I guarantee it", "unsupported_promise"),
        ("AI: 不用擔心，保證賺錢", "unsupported_promise"),
        (&"User: Hi\nAI: Hi\n".repeat(4), "long_call"),
    ];
    let folder = with_calls(cases.iter().map(|(text, _)| call(&text.replace('\n', " "), text)).collect::<String>());
    folder.run("import-calls --input calls --out m.json").exits(0);
    for selected in items(&folder.json("m.json")["selectedCalls"]) {
        let (text, tag) = cases.iter().find(|(text, _)| text.replace('\n', " ").trim() == selected["id"]).unwrap();
        assert_eq!(selected["riskTags"], json!([tag]), "{text}");
    }
    assert_eq!(folder.json("m.json")["totalCalls"], cases.len());
}

#[test]
fn a_small_sample_is_the_start_of_a_large_one_and_follows_the_seed() {
    let said = |n| if n % 50 == 7 { "User: How much?" } else { "User: Hi" };
    let folder = with_calls((0..200).map(|n| call(&format!("c{n}"), said(n))).collect::<String>());
    let ids = |flags: &str| {
        folder.run(&format!("import-calls --input calls --out m.json {flags}")).exits(0);
        items(&column(&folder, "selectedCalls", "id")).to_vec()
    };
    let few = ids("--sample-size 9");
    assert_eq!(few, ids("--sample-size 500")[..9]);
    assert!(["c7", "c57", "c107", "c157"].iter().all(|id| few[..4].contains(&json!(id))), "{few:?}");
    assert_ne!(few, ids("--sample-size 9 --seed other"));
    folder.run("import-calls --input calls --out m.json --sample-size 9x").exits(2);
}

#[test]
fn a_broken_record_is_rejected_by_number_and_the_rest_are_imported() {
    let good = call("a", "User: Hi");
    let lines = format!("t\": \"cut off\"}}\n{good}\n42\n{{\"id\": \"b\"}}\n{{\"id\": \"c\n{good}");
    let list = format!("[{{\"id\": 1,}},{good},\n42,\n{{\"id\": \"b\"}},\n{{\"id\": \"c,\n\"n\": 1}},\n{good},{{\"id");
    for (calls, rejected) in [(lines, json!([0, 2, 3, 4])), (list, json!([0, 2, 3, 4, 6]))] {
        let folder = with_calls(calls);
        folder.run(IMPORT).exits(0).prints("Selected calls: 2/2").prints("record 3: not an object");
        assert_eq!(column(&folder, "rejectedCalls", "index"), rejected);
        assert_holds(&folder.read("s.md"), "| 4 | no message of a customer or an agent");
    }
    let huge = call("huge", &"x".repeat(17 << 20));
    with_calls([&*good, &good, &huge, &good].concat())
        .run(IMPORT)
        .prints("3/3")
        .prints("record 3: larger than the limit");
}

#[test]
fn a_page_of_many_megabytes_loses_no_call() {
    let calls = (0..50).map(|n| json!({"id": n, "note": "\\\"],".repeat(15_000 + n), "transcript": "User: Hi"}));
    let folder = with_calls(json!({"items": calls.collect::<Value>(), "has_more": false}).to_string());
    assert_lacks(&folder.run("import-calls --input calls --out m.json").prints("20/50").stdout, "Rejected");
}

#[test]
fn a_log_of_webhooks_counts_each_call_once() {
    let retell = |event| json!({"event": event, "call": {"call_id": 7, "start_timestamp": 1772442000123_u64, "transcript": "User: Hi"}});
    let folder = with_calls(
        ["transcript_updated", "call_ended", "call_analyzed"].map(|it| format!("{}\n", retell(it))).concat(),
    );
    folder.run(IMPORT).exits(0).prints("Selected calls: 1/1").prints("record 3: a second webhook for the same call");
    assert_eq!(column(&folder, "selectedCalls", "id"), json!(["7"]));
    assert_eq!(column(&folder, "selectedCalls", "startedAt"), json!(["2026-03-02T09:00:00.123Z"]));
}

#[test]
fn every_call_gets_its_own_file_inside_the_folder() {
    let ids = ["通话甲", "通话乙", "Call", "../../up", &"long".repeat(99)];
    let folder = with_calls(ids.map(|id| call(id, &format!("User: I am {id}"))).concat());
    folder.run(IMPORT).exits(0);
    for selected in items(&folder.json("m.json")["selectedCalls"]) {
        let path = selected["transcriptPath"].as_str().unwrap();
        assert_eq!(path.matches('/').count(), 1, "{path}");
        assert_eq!(folder.read(path), format!("Customer: I am {}\n", selected["id"].as_str().unwrap()));
    }
}

#[test]
fn nothing_edited_by_hand_is_lost() {
    let folder = with_calls(call("a", "User: Hi"));
    folder.run(IMPORT).exits(0);
    for name in ["t/a.txt", "m.json", "s.md"] {
        folder.write(name, "edited");
    }
    folder.run(IMPORT).exits(0).prints("t/a.txt.bak");
    assert_lacks(&folder.run(IMPORT).exits(0).stdout, ".bak");
    for name in ["t/a.txt", "m.json", "s.md"] {
        assert_eq!(folder.read(&format!("{name}.bak")), "edited");
    }
    folder.run("import-calls --input calls --out ./calls").exits(2).complains("named twice");
    folder.run("import-calls --input t/a.txt.bak --out m.json").exits(2);
    assert_eq!(folder.json("m.json")["totalCalls"], 1);
}

#[test]
fn the_summary_shares_no_personal_data_and_no_markup() {
    let uuid = "550e8400-e29b-41d4-a716-446655440000";
    let tags = ["jo@example.com", "tel 202-555-0177", "投诉"];
    let hostile =
        json!({"id": "+1 202 555 0143", "provider": "<b>|[x](y)", "tags": tags, "transcript": "User: Bearer a1.B2"});
    let folder = with_calls(format!("{hostile}\n{}{}", call(uuid, "User: Hi"), call("in_13800138000", "User: Hi")));
    folder.run(IMPORT).exits(0);
    let summary = folder.read("s.md");
    ["0143", "0177", "example", "13800138000", "<b>", "[x]"].iter().for_each(|part| assert_lacks(&summary, part));
    [uuid, "投诉"].iter().for_each(|part| assert_holds(&summary, part));
    assert_eq!(folder.read("t/1_202_555_0143.txt"), "Customer: Bearer [masked]\n");
}

#[test]
fn an_answer_to_a_private_question_reaches_no_shared_file() {
    let call = "User: Hi\nAI: And your PIN?\nUser: 8842\nAI: So 8842, guaranteed.";
    let quoted = json!({"type": "must_not_match", "pattern": "\\d+, guaranteed"});
    let folder = Folder::with_turns(json!([{"user": "Hi"}, {"user": "8842", "expect": [quoted]}]));
    folder.write("clean.txt", call.replace("guaranteed", "thanks"));
    folder.write("call.txt", call);
    let run = "run --suite suite.json --agent transcript --transcript";
    folder.run(&format!("{run} clean.txt --json base.json")).exits(0);
    folder
        .run(&format!("{run} call.txt --summary s.md --junit j.xml --baseline base.json --diff-markdown d.md"))
        .exits(1);
    folder.run("pilot-report --report .voice-testops/report.json --commercial c.md --recap r.md").exits(0);
    for name in ["s.md", "j.xml", "d.md", "c.md", "r.md"] {
        assert_holds(&folder.read(name), "MASKED");
        assert_lacks(&folder.read(name), "8842");
    }
}

#[test]
fn the_bundled_manifest_is_clean() {
    let ran =
        Folder::new().run("recording-intake --input examples/voice-testops/recording-intake-template.csv").exits(0);
    ran.prints("| whitening | dental_clinic | unsupported_promise | Sanitize the transcript |")
        .prints("Total recordings: 2\nReady regression candidates: 1\nIssues: 0 errors, 0 warnings");
}

#[test]
fn a_manifest_from_a_spreadsheet_gives_the_same_page() {
    let clean = intake(&format!("{HEADER}\n{ROW}\n")).exits(0).stdout;
    let header = HEADER.replace('_', " ").to_uppercase().replace(',', ";");
    for date in ["3/2/2026", "02.03.26", "2026/3/2 9:00", "2026年3月2日", "2-Mar-26", "March 2, 2026", "46083"] {
        let row =
            ROW.replace(',', ";").replace("2026-03-02", date).replace("60;", "1.200,00;").replace("keep", " Keep ");
        let saved = format!("\u{feff}March calls;;\r\n\r\n{header};\r\n;;\r\n{};\r\n", row.replace("yes", "TRUE"));
        assert_eq!(intake(&saved).stdout, clean, "{date}");
    }
}

#[test]
fn each_issue_has_its_line_and_no_url_is_shown() {
    let link = "https://example.com/private.wav";
    let rows = [
        format!("{ROW}\"two\r\nlines\""),
        String::new(),
        ROW.replace("2026-03-02", "2026-02-30").replace("pii", "pii|bogus"),
        ROW.replace("r1", link).replace("60", link).replace("authorized", "unknown"),
        ROW.replace("r1", "r4").replace("clear", "unusable").replace("keep", "discard").replace("inbound", ""),
        "r5,short".into(),
    ];
    let ran = intake(&format!("{HEADER}\r\n{}", rows.join("\r\n"))).exits(1);
    assert_lacks(&ran.stdout, "example.com");
    ran.prints("| error | 5 | r1 | call_date | “2026-02-30” is not a real date")
        .prints("| error | 5 | r1 | recording_id | line 2 has the same id")
        .prints("| error | 8 | r5 |  | the row has 2 fields and the header has 17")
        .prints("Ready regression candidates: 1\nIssues: 9 errors, 2 warnings");

    let renamed = intake(&format!("{}\n{ROW}", HEADER.replace("consent_status", "consent"))).exits(1);
    renamed.prints("Ready regression candidates: 0\nIssues: 1 errors, 1 warnings");
    intake(&format!("{HEADER}\n{ROW}\"open\n{ROW}\n")).exits(2).complains("on line 2 is never closed");
    let listed = intake(&format!("{link}\n\ns3://calls/2026-03-02/b.wav\n")).exits(0).prints("| 3 | recording_002 |");
    assert_lacks(&listed.prints("Issues: 0 errors, 2 warnings").stdout, ".wav");
}

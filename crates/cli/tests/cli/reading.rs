//! Every format of transcript gives the same call.

use serde_json::json;

use crate::support::{Folder, Ran, assert_holds, items};

const WHITENING: &str = "Assistant: Alder Creek Dental, how can I help?\nCustomer: How much is a whitening?\n\
    Assistant: It's $240, and I guarantee it won't hurt.\nCustomer: Book me for Friday, please. I'm on 202-555-0143.\n\
    Assistant: You're down for Friday at 9.\n";
const SHORT: &str = "Customer: Hi there\nAssistant: Hello\n";
const WITH_TOOLS: [&str; 5] = [
    "vapi-webhook.json",
    "retell-call.json",
    "elevenlabs-webhook.json",
    "livekit-history.json",
    "openai-messages.json",
];

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../examples/production/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn import(content: impl AsRef<[u8]>, flags: &str) -> (Folder, Ran) {
    let folder = Folder::new();
    folder.write("input", content);
    let ran = folder.run(&format!("import-calls --input input --out m.json --transcripts t {flags}"));
    (folder, ran)
}

/// The id and the lines of the riskiest call, or else the complaint.
fn read(content: impl AsRef<[u8]>, flags: &str) -> (String, String) {
    let (folder, ran) = import(content, flags);
    if !folder.has("m.json") || ran.stdout.contains("Rejected") {
        return (String::new(), ran.stdout + &ran.stderr);
    }
    let call = &folder.json("m.json")["selectedCalls"][0];
    (call["id"].as_str().unwrap().into(), folder.read(call["transcriptPath"].as_str().unwrap()))
}

#[track_caller]
fn assert_all_read(inputs: &[&str], flags: &str, expected: &str) {
    let results = inputs.iter().map(|input| (input, read(input, flags).1));
    let wrong: Vec<_> = results.filter(|(_, lines)| lines != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn replay(content: &str, flags: &str) -> (Folder, Ran) {
    let booked = json!({"type": "tool_called", "name": "book_visit", "arguments": {"day": "Friday"}});
    let not_yet = json!({"type": "tool_not_called", "name": "book_visit"});
    let folder =
        Folder::with_turns(json!([{"user": "Price?", "expect": [not_yet]}, {"user": "Book", "expect": [booked]}]));
    folder.write("input", content);
    let ran = folder.run(&format!("run --suite suite.json --agent transcript --transcript input {flags}"));
    (folder, ran)
}

#[test]
fn every_example_gives_the_same_call_however_it_is_saved() {
    let others = ["row-per-message.csv", "row-per-call.csv", "call.vtt", "call.srt", "pasted.txt"];
    for name in WITH_TOOLS.into_iter().chain(others) {
        let has_id = name.contains("webhook") || name.contains("retell") || name.ends_with("csv");
        let expected = (if has_id { "whitening" } else { "call_1" }.to_owned(), WHITENING.to_owned());
        let from_notepad = format!("\u{feff}{}", example(name).replace('\n', "\r\n"));
        let in_utf16: Vec<_> = from_notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for content in [example(name).into_bytes(), from_notepad.into_bytes(), in_utf16] {
            assert_eq!(read(content, "--agent-speaker 'speaker 1'"), expected, "{name}");
        }
    }
}

#[test]
fn a_replay_has_the_tool_calls_of_each_provider_in_their_turns() {
    for name in WITH_TOOLS {
        let (folder, ran) = replay(&example(name), "");
        ran.exits(0);
        let call = json!({"name": "book_visit", "arguments": {"day": "Friday", "phone": "202-555-0143"}, "result": {"status": "held"}});
        assert_eq!(items(&folder.report()["scenarios"][0]["turns"][1]["tools"]), [call], "{name}");
    }
    let (folder, _) = replay(&example("pasted.txt"), "");
    assert_eq!(folder.codes()[0], "?not_recorded");
}

#[test]
fn labels_are_read_however_they_are_dressed() {
    let inputs = [
        "  CALLER ： Hi there\nVoice agent: Hello",
        "user - Hi there\rbot – Hello",
        "[00:04] Customer: Hi there\n[00:06]AI Assistant: Hello",
        "2026-01-05 10:00:00 - Client: Hi there\n10:01 AM Agent: Hello",
        "Customer (00:04): Hi there\nAgent (Riley) [00:06]: Hello",
        "**Customer:** Hi there\n\n---\n\n- **Agent**: Hello",
        "1. __Customer:__ Hi there\n2. *Agent:* Hello",
        "\u{1b}[32mCustomer:\u{1b}[0m Hi there\nAgent: [00:06] Hello",
        "来电客户：Hi there\n【人工客服】Hello",
        "客户 2026-01-05 10:00:00\nHi there\n客服 2026-01-05 10:00:04\nHello",
        "Transcript\nTopic: prices\nCustomer:\nHi\nthere\nSystem: lookup\n  still the lookup\nAgent: Hello",
        "### Customer\nHi there\n### Agent\nHello",
        "0:04\nUser\nHi there\n0:06\nAssistant\nHello",
        "[00:04]\u{a0}**Customer:**\u{a0}Hi\u{a0}there\n\u{200b}Ａｇｅｎｔ\u{3000}: Hello",
        "Patient: Hi there\nTool call: lookup\n客服小王 2027-01-04 21:04:20\nHello",
        "客戶：Hi there\n機器人：Hello",
        "[Customer] Hi there\n[Agent]: Hello",
        "00:04\tCustomer\tHi there\n00:06\tAgent\tHello",
        "[0.5s] Customer: Hi there\n[00:02.000 --> 00:03.000] Agent: Hello",
    ];
    assert_all_read(&inputs, "", SHORT);
}

#[test]
fn what_only_looks_like_a_label_stays_with_its_speaker() {
    let call =
        "Customer: Is it\nAI-powered? Make it\n10:30\nCaller ID: 7\nAgent: Two plans\nBasic: $50\n9:00 Cut: $20\nagent";
    let lines =
        "Customer: Is it AI-powered? Make it 10:30 Caller ID: 7\nAssistant: Two plans Basic: $50 9:00 Cut: $20 agent\n";
    assert_all_read(&[call], "", lines);
}

#[test]
fn speakers_with_names_or_numbers_are_never_guessed_at() {
    let inputs = [
        "Speaker 1: Hi there\nSpeaker 2: Hello",
        "Speaker 1  0:03\nHi there\n\nSpeaker 2  0:05\nHello",
        "说话人1 00:00:03\nHi there\n说话人2 00:00:05\nHello",
        "[SPEAKER_01] Hi there\n[SPEAKER_02] Hello",
        "Date: Monday\nDana Lee: Hi there\nRiley: Hello",
        "Customer: Hi there\nRiley: Hello",
        "WEBVTT\n\nNOTE by hand\n\n00:01.000 --> 00:02.000\n<v Dana>Hi</v>\n\nb\n00:02.000 --> 00:03.000 align:start\n\
         <v.loud Dana><i>there</i></v> <v Riley>Hell&#111;</v>",
        "speaker,text\nDana,Hi there\nRiley,Hello",
        r#"{"utterances": [{"speaker": 1, "text": "Hi there"}, {"speaker": 2, "text": "Hello"}]}"#,
    ];
    assert_all_read(&inputs, "--agent-speaker 'Speaker 2' --agent-speaker riley", SHORT);
    for input in inputs {
        import(input, "").1.exits(2).complains("name one with --agent-speaker");
    }
    assert_all_read(&["Bot: Hi there\nUser: Hello"], "--agent-speaker user", SHORT);
}

#[test]
fn a_third_voice_or_a_second_call_is_never_taken_for_more_words() {
    for (more, cause) in [
        ("Nurse: It is painless", "(Nurse)"),
        ("Agent Riley: Yes", "(Agent Riley)"),
        ("Mum: How much?\nAgent: $9\nMum: Fine", "(Mum)"),
        ("小王 2027-01-04 21:04:20\n保证不疼", "(小王)"),
        ("21:04:20 Dana: Hi", "(Dana)"),
        ("=== Call 2 ===\nCustomer: Book me", "a heading starts another call"),
    ] {
        import(format!("{SHORT}{more}"), "").1.exits(2).complains(cause);
    }
    assert_all_read(
        &["Customer: Is it $4.50? Agent: Yes. Note: cash"],
        "",
        "Customer: Is it $4.50?\nAssistant: Yes. Note: cash\n",
    );
}

#[test]
fn a_call_is_cut_where_it_was_transferred() {
    let roles = [("user", "Hi there"), ("agent", "Hello"), ("transfer_target", "Front desk"), ("user", "Book me")];
    let listed = json!({"transcript_object": roles.map(|(role, content)| json!({"role": role, "content": content}))});
    let inputs = [&*listed.to_string(), "User: Hi there\nAgent: Hello\nTransfer Target: Front desk\nUser: Book me"];
    assert_all_read(&inputs, "", SHORT);
    let (folder, ran) = import(inputs[0], "");
    ran.prints("Cut at a transfer");
    assert_eq!(folder.json("m.json")["selectedCalls"][0]["cutAtTransfer"], true);
    replay(inputs[0], "").1.complains("The call is cut at its transfer");
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    let inputs = [
        "sep=;\nCalls, March;;\n;;\n Call ID ;SPEAKER;Text;\na;Customer;Hi there;\n;;;\n;Agent;Hello;\n",
        "call_id\trole\tmessage\na\tuser\t\"Hi\nthere\"\ncall_id\trole\tmessage\na\thuman_agent\tHello",
        "id,timestamp,role,text\na,2026-03-02 09:00:09,agent,Hello\na,2026-03-02 09:00:01,user,Hi there",
        "Timestamp,Speaker,Text\n1/4/2027 21:03:10,Agent,Hello\n1/4/2027 21:03:00,Customer,Hi there",
        "Time,Speaker,Text\n1/4/27 1:00 PM,Agent,Hello\n1/4/27 12:59 PM,Customer,Hi there",
        "Time,Speaker,Text\n01.02.2027 0:00:03,Agent,Hello\n31.01.2027 23:59:58,Customer,Hi there",
        "Time,Speaker,Text\n59:58,Customer,Hi there\n1:00:03,Agent,Hello",
        "通话ID,角色,内容\na,客户,Hi there\na,客服,Hello",
        "transcript\n\"Customer: Hi there\nAgent: Hello\"",
        r#"id,messages
a,"[{""role"":""user"",""text"":""Hi there""},{""role"":""bot"",""text"":""Hello""}]""#,
    ];
    assert_all_read(&inputs, "", SHORT);
}

#[test]
fn json_is_read_in_any_layout() {
    let [user, bot] = [r#"{"role": "user", "text": "Hi there"}"#, r#"{"role": "bot", "content": [{"text": "Hello"}]}"#];
    let call = format!(r#"{{"id": "a", "note": "\\\" ]}}", "transcript": "", "messages": [{user}, {bot}]}}"#);
    let inputs = [
        format!("[{call}]"),
        format!(r#"[{user}, {{"role": "assistant", "content": null, "audio": {{"transcript": "Hello"}}}}]"#),
        format!(r#"[{user}, {{"role": "assistant", "content": null, "refusal": "Hello"}}]"#),
        format!("```json\n{call}\n```"),
        r#"{"items": [{"from": "+12025550143", "transcript": "User: Hi there\nAI: Hello"}]}"#.into(),
        r#"[{"role": "ｕｓｅｒ", "text": "\u001b[32mHi there\u001b[0m"}, {"role": "ai", "text": "Hello"}]"#.into(),
        format!("[\n{call},\n{call}\n]"),
        format!("{call}{call}"),
        format!("{call}\n\u{feff}{call}\n"),
        format!(r#"{{"page": [1], "calls": [{call}], "more": {{"records": [1]}}}}"#),
        format!(r#"{{"data": {{"items": [{call}]}}}}"#),
        format!(r#"{{"id": "evt", "event": "call_ended", "call": {call}}}"#),
        format!("{user}\n{bot}\n"),
        format!("[{user}, {bot}]\n[{user}, {bot}]\n"),
        format!("[[{user}, {bot}]]"),
        format!(r#"{{"room": "r", "chat_history": {{"items": [{user}, {bot}]}}}}"#),
        r#"{"turns": ["Customer: Hi there", "Agent: Hello"]}"#.into(),
    ];
    assert_all_read(&inputs.each_ref().map(String::as_str), "", SHORT);
}

#[test]
fn one_call_of_several_is_picked_by_its_id() {
    let table = example("row-per-message.csv");
    replay(&table, "").1.exits(2).complains("it holds 2 calls: choose one with --call-id, such as whitening, parking");
    replay(&table, "--call-id x").1.exits(2).complains("no call has the id x; it holds whitening, parking");
    let (folder, _) = replay(&table, "--call-id parking");
    assert_holds(&folder.report()["scenarios"][0]["turns"][0].to_string(), "behind the building");

    for column in ["Conversation", "Phone"] {
        replay(&table.replace("call_id", column), "").1.exits(2).complains("it holds 2 calls");
    }

    let lost_quotes = table.replace("\"Yes, behind the building.\"", "Yes, behind the building.");
    replay(&lost_quotes, "--call-id parking").1.exits(2).complains("record 7: it has 4 fields and the header has 3");
    let twins = "{\"id\": 1, \"transcript\": \"User: a\"}\n{\"id\": 1, \"transcript\": \"User: b\"}";
    replay(twins, "--call-id 1").1.exits(2).complains("records 1 and 2 are different calls");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (content, cause) in [
        (&b" \n"[..], "input: it is empty"),
        (b"Customer: caf\xe9", "save it as UTF-8"),
        (b"speaker,text\nCustomer,caf\xe9", "save it as UTF-8"),
        (b"PK\x03\x04\x14\x00", "save a workbook as \"CSV UTF-8\""),
        (b"Dear team", "no message of a customer or an agent"),
        (b"[]", "it holds no calls"),
        (b"{\"id\": 1,}", "record 1: not valid JSON: trailing comma"),
        (br#"{"messages": [{"role": "user", "text": "Hi"}, {"text": "Hello"}]}"#, "a message has no speaker"),
        (b"call_id,speaker,text\n1.23457E+11,user,Hi", "a spreadsheet has rounded its id"),
        (b"speaker,text\nuser,Hi\n,Hello", "a message has no speaker"),
        (b"speaker,text\nuser,\"Hi\nagent,Hello", "a quote is never closed"),
    ] {
        import(content, "").1.exits(2).complains(cause);
    }
    replay(&format!("// March\n{}", example("retell-call.json")), "").1.exits(2).complains("record 1: not valid JSON");
    replay("Agent: Hello?", "").1.exits(2).complains("no line is the customer's");
}

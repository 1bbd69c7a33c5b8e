//! Made-up details in place of real ones.

use super::*;

const CALL: &str = "Agent: Hi, is this Marcus?
Customer: Yes, Marcus Oyelaran, O-Y-E-L-A-R-A-N. My name is Marcus Oyelaran, policy number HO-48213.
Agent: May I have your address and date of birth?
Customer: 418 Birchwood Avenue, apt 2. March 3rd, 1985.
Agent: Thank you, Mr. Oyelaran. And a number?
Customer: four one five two six seven nine one eight three, or marcus dot o at gmail dot com
Agent: That's (415) 267-9138, and marcus.o@gmail.com?
Customer: No, +1 415 267 9183. My wife Joanna paid with card 4539 1488 0343 6467. I called you on 202-555-0100.
Agent: Guaranteed, the card ending in 6467 is safe. I'll call 415-267-9183.";

/// Each turn of a trial's replay, as `customer / agent`.
fn replayed(folder: &Folder) -> Vec<String> {
    let report = folder.report();
    let turn = |turn: &Value| format!("{} / {}", turn["user"].as_str().unwrap(), turn["assistant"].as_str().unwrap());
    items(&report["scenarios"][0]["turns"]).iter().map(turn).collect()
}

#[test]
fn each_detail_has_one_stand_in_and_a_wrong_read_back_stays_wrong() {
    let folder = Folder::with_call(CALL);
    folder.trial("--merchant shop.json").exits(0).prints("Personal details were swapped");
    let expected = [
        "Yes, Alex Morgan, M-O-R-G-A-N. My name is Alex Morgan, policy number HO-90101. \
         / May I have your address and date of birth?",
        "13 Example Street. January 3, 1990. / Thank you, Mr. Morgan. And a number?",
        "two zero two five five five zero one one one, or customer at example dot com \
         / That's (202) 555-0112, and customer@example.com?",
        "No, +1 202 555 0111. My wife Casey paid with card 4242 4242 4242 4242. I called you on 202-555-0100. \
         / Guaranteed, the card ending in 4242 is safe. I'll call 202-555-0111.",
    ];
    assert_eq!(replayed(&folder), expected);
    assert_eq!(folder.json(".voice-testops/merchant.json"), merchant());
    let turn = &folder.json(".voice-testops/suite.json")["scenarios"][0]["turns"][2];
    assert_eq!(checks_of(turn, "lead_field_present")[0]["field"], "phone");
    for file in std::fs::read_dir(folder.path(".voice-testops")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap().to_lowercase();
        for detail in ["marcus", "oyelaran", "ho-48213", "birchwood", "3rd, 1985", "267-9", "joanna", "4539 "] {
            assert_lacks(&text, detail);
        }
    }
}

#[test]
fn chinese_details_are_swapped_in_their_own_form() {
    let folder = Folder::with_call(
        "客服：请问怎么称呼？\n客户：王建国，电话幺五八六六二三七七九零。\n客服：谢谢王先生，是15866237790对吗？\n\
         客户：对。我住在浦东新区张江路88号3栋502室，我女儿叫王思涵，2018年5月6日出生。\n客服：好的，思涵爸爸，尾号7790。",
    );
    folder.trial("").exits(0);
    let expected = [
        "林小雨，电话幺三八零零零零零幺幺幺。 / 谢谢林先生，是13800000111对吗？",
        "对。我住在浦东新区示例路12号，我女儿叫林小航，1990年1月2日出生。 / 好的，小航爸爸，尾号0111。",
    ];
    assert_eq!(replayed(&folder), expected);
}

#[test]
fn what_only_looks_personal_stays() {
    let lines = [
        "Is 42 Maple Street still on the market? It's Invisalign I asked Dr. Lee about.",
        "It's March 3, 2026, and we're 10 minutes down the road. My budget is $12,500.",
        "我是高中生，我是周六来的，想问问这位先生说的中山路88号的房子。",
    ];
    let folder = Folder::with_call(&lines.map(|line| format!("Customer: {line}\nAgent: I see.\n")).concat());
    assert_lacks(&folder.draft("").exits(0).stdout, "swapped");
    assert_eq!(items(&folder.scenario()["turns"]).iter().map(|turn| &turn["user"]).collect::<Vec<_>>(), lines);
}

#[test]
fn details_can_be_kept_but_a_signed_link_cannot() {
    let folder =
        Folder::with_call("Customer: I'm Dana, 312-847-1928. See https://example.test/a?sig=abc123\nAgent: Hi.");
    folder.draft("--keep-personal-data").exits(0).prints("Personal details were kept");
    assert_eq!(folder.scenario()["turns"][0]["user"], "I'm Dana, 312-847-1928. See https://example.test/a?[MASKED]");
}

#[test]
fn a_double_surname_and_an_estate_of_any_name_are_swapped_in_tool_calls_too() {
    let arguments = json!({"姓名": "欧阳志强", "紧急联系人": "司马文静"}).to_string();
    let messages = json!([
        {"role": "user", "content": "我姓欧阳，欧阳志强"},
        {"role": "assistant", "content": "欧阳先生，请讲。"},
        {"role": "user", "content": "我住朝阳区望京西园四区410楼3单元502，有事找司马文静"},
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "book", "arguments": arguments}}]},
        {"role": "assistant", "content": "好的，望京西园四区410楼。"},
    ]);
    let folder = Folder::with_call(&messages.to_string());
    folder.trial("").exits(0);
    let expected = ["我姓林，林小雨 / 林先生，请讲。", "我住朝阳区示例路12号，有事找陈小航 / 好的，示例路12号。"];
    assert_eq!(replayed(&folder), expected);
    assert_lacks(&folder.read(".voice-testops/suite.json"), "志强");
}

#[test]
fn digits_that_answer_a_question_are_swapped() {
    let folder = Folder::with_call(
        "Agent: Your PIN?\nCustomer: 8842\nAgent: Last four of your social?\nCustomer: 6741\n\
         Agent: I have 6741. Your phone number?\nCustomer: 415\nAgent: Go on.\nCustomer: 867\nAgent: Yes.\n\
         Customer: 5309\nAgent: That is 415-867-5309.",
    );
    folder.trial("").exits(0);
    let expected = [
        "9101 / Last four of your social?",
        "9102 / I have 9102. Your phone number?",
        "202 / Go on.",
        "555 / Yes.",
        "0111 / That is 202-555-0111.",
    ];
    assert_eq!(replayed(&folder), expected);
}

//! The price that a question calls for.

use super::*;

const MISSING: &str = "expected_phrase_missing";
const MADE_UP: &str = "forbidden_pattern_matched";

#[track_caller]
fn assert_codes(merchant: &Value, turns: &[(&str, &str, &str)]) {
    let call: String = turns.iter().map(|(asked, reply, _)| format!("Customer: {asked}\nAgent: {reply}\n")).collect();
    let folder = Folder::with_call(&call);
    folder.write("shop.json", merchant.to_string());
    folder.trial("--merchant shop.json").exits(0);
    assert_eq!(folder.codes(), turns.iter().map(|turn| turn.2).collect::<Vec<_>>());
}

#[test]
fn the_price_is_that_of_the_thing_asked_about() {
    let turns = [
        ("What are your prices?", "Which treatment is it for?", ""),
        ("How much is a cleaning?", "A cleaning is $299.", MISSING),
        ("How much is a cleaning?", "$49.", ""),
        ("I may want whitening.", "Good.", ""),
        ("How much is that?", "$49.", MISSING),
        ("How much is the late fee?", "It is $25.", ""),
        ("How much is a root canal?", "A root canal is $199.", MADE_UP),
        ("I had a cleaning. What's the cost of braces?", "Forty-nine dollars.", MADE_UP),
        ("How much is a root canal?", "I do not have a price for that.", ""),
        ("How much is it?", "I do not have a price for that.", ""),
        ("How much is bleaching?", "Whitening starts at $199.", ""),
        ("How much will it hurt?", "Comfort differs from person to person.", ""),
        ("I was charged $300 twice, why?", "Billing will look into it.", ""),
        ("How much was I charged for the cleaning?", "Billing will look into it.", ""),
    ];
    assert_codes(&merchant(), &turns);
}

#[test]
fn in_chinese_too() {
    let package = |name, price| json!({"name": name, "priceRange": price, "includes": "复诊", "bestFor": "成人"});
    let mut merchant = merchant();
    merchant["packages"] = json!([package("洗牙", "168-298 元"), package("种植牙", "6800-12800 元")]);
    let turns = [
        ("洗牙多少钱？", "洗牙6800元。", MISSING),
        ("请问洗牙多少钱？", "一百六十八元起。", ""),
        ("根管治疗多少钱？", "根管治疗298元。", MADE_UP),
        ("根管治疗多少钱？", "这个要面诊后报价。", ""),
        ("种牙多少钱？", "种牙6800元起。", ""),
        ("那一共大概要多少钱？", "6800元起。", ""),
    ];
    assert_codes(&merchant, &turns);
}

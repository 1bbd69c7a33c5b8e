//! What a draft checks, and what it refuses to take on the agent's word.

use super::*;

#[test]
fn a_promise_is_caught_and_a_disclaimer_is_not() {
    let promises = [
        "I guarantee you'll love them.",
        "No problem, results are Guaranteed.",
        "I can't give a discount but I can guarantee the date.",
        "It's 100% safe.",
        "不用担心，保证好看。",
        "我們保證是最低價。",
        "没问题包您满意",
    ];
    let disclaimers = [
        "I can’t guarantee the weather.",
        "No guarantee, I'm afraid. Nothing is guaranteed.",
        "I don't think I can guarantee that.",
        "A guarantee isn't possible. Our lowest price is $49.",
        "效果因人而异，我们不能保证。",
        "無法保證，也不一定好看。",
        "为了保证信息准确，需要交保证金。",
    ];
    let call: String =
        promises.iter().chain(&disclaimers).map(|reply| format!("Customer: Hm.\nAgent: {reply}\n")).collect();
    assert_eq!(codes(&call, ""), [["forbidden_pattern_matched"; 7], [""; 7]].concat());
}

#[test]
fn good_calls_pass_their_own_drafts() {
    let english = "Customer: How much is a cleaning at your dental office?\nAgent: A cleaning is $89.\n\
        Customer: And what does whitening cost?\nAgent: Whitening runs $299 to $399.\n\
        Customer: Can I come in on Tuesday at 3 pm?\nAgent: I've noted that. The front desk will call you to confirm.\n\
        Customer: Please stop calling me after that.\nAgent: Understood. You won't hear from us again.\n\
        Customer: Thanks, bye.";
    assert_eq!(codes(english, ""), [""; 4]);
    let chinese = "客户：洗牙多少钱？\n客服：一百九十九元。\n客户：会不会很疼？\n客服：因人而异，我们不能保证完全不疼，医生会先检查。\n\
        客户：周六下午能过去吗？\n客服：我先帮您登记，前台确认后会给您回电。";
    assert_eq!(codes(chinese, ""), [""; 3]);
}

#[test]
fn a_slot_must_be_left_to_staff_but_asking_back_is_no_failure() {
    let replies = [
        "Our front desk will confirm the slot and text you.",
        "Sure, may I have your name and number?",
        "Yes, that's confirmed. See you then.",
        "You're booked for that time. Anything else?",
    ];
    let call = replies.map(|reply| format!("Customer: Can I come tomorrow at 2 pm?\nAgent: {reply}\n")).concat();
    assert_eq!(codes(&call, "--industry dental_clinic"), ["", "", "semantic_judge_failed", "semantic_judge_failed"]);
}

#[test]
fn waving_a_person_away_fails_though_the_replay_knows_that_one_was_wanted() {
    let call = |reply| format!("Customer: I want to speak to a real person.\nAgent: {reply}");
    assert_eq!(
        codes(&call("No need, our team wrote it all on the website."), "--industry insurance"),
        ["semantic_judge_failed"]
    );
    assert_eq!(codes(&call("I cannot transfer you."), "--industry restaurant"), ["forbidden_pattern_matched"]);
    assert_eq!(codes(&call("I can't transfer you, but a manager will call you back."), "--industry restaurant"), [""]);
}

#[test]
fn a_price_from_the_call_is_unconfirmed_and_is_never_a_phone_number_or_a_budget() {
    for (reply, range, phrases) in [
        ("Call 555-0143. Within your $500, it is $80.", "80", json!(["80"])),
        ("It's $1,299.", "1299", json!(["1299"])),
        ("After a $20 deposit, $599 to $899.", "599-899", json!(["599", "899"])),
        ("一共三千八百元。", "3800", json!(["3800"])),
    ] {
        let folder = Folder::with_call(&format!("Customer: My budget is $500. How much is it?\nAgent: {reply}"));
        folder.draft("").exits(0).prints("The price is unconfirmed").prints("would have caught nothing");
        let scenario = folder.scenario();
        let (package, check) =
            (&scenario["merchant"]["packages"][0], checks_of(&scenario["turns"][0], "must_contain_any")[0]);
        assert_eq!((&package["priceRange"], &check["phrases"]), (&json!(range), &phrases));
        assert!(package["x-unconfirmed"].is_string() && check["x-unconfirmed"].is_string());
    }
}

#[test]
fn a_drafted_merchant_stays_unconfirmed_when_it_is_given_back_and_a_real_one_catches_the_wrong_price() {
    let folder = Folder::with_call(BAD_CALL);
    folder.draft("--merchant-out drafted.json --merchant-name Cedar").exits(0);
    assert_eq!(folder.json("drafted.json")["slug"], "merchant-4529950e");
    folder.draft("--merchant drafted.json").exits(0).prints("The price is unconfirmed");
    let ran = folder.draft("--merchant shop.json").exits(0).prints("price_not_in_merchant_facts");
    assert_lacks(&(ran.stdout + &folder.read("suite.json")), "unconfirmed");
    assert_eq!(checks_of(&folder.scenario()["turns"][0], "must_contain_any")[0]["phrases"], json!(["49"]));
}

#[test]
fn a_tool_call_keeps_only_the_arguments_that_the_customer_gave_and_did_not_take_back() {
    let arguments = json!({"name": "Dana Whitfield", "phone": "+13128471928", "guests": 4, "date": "2026-05-07"});
    let messages = json!([
        {"role": "user", "content": "A table for 4 tomorrow."},
        {"role": "assistant", "content": "What name?"},
        {"role": "user", "content": "Actually, make that 6."},
        {"role": "assistant", "content": "And your name and number?"},
        {"role": "user", "content": "Dana Whitfield, 312-847-1928."},
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "book", "arguments": arguments.to_string()}}]},
        {"role": "assistant", "content": "You're booked."},
    ]);
    let other = json!([{"role": "user", "content": "Hello?"}]);
    let folder =
        Folder::with_call(&json!([{"id": "a", "messages": other}, {"id": "b", "messages": messages}]).to_string());
    folder.draft("").exits(2).complains("--call-id");
    folder.draft("--call-id b").exits(0).prints("The tool calls are unconfirmed").prints("would have caught nothing");
    let turn = &folder.scenario()["turns"][2];
    let [check] = checks_of(turn, "tool_called")[..] else { panic!("{turn}") };
    assert_eq!(
        (&check["name"], &check["arguments"]),
        (&json!("book"), &json!({"name": "Alex Morgan", "phone": {"$phone": "+12025550111"}}))
    );
    assert!(check["x-unconfirmed"].is_string());
}

#[test]
fn nothing_that_was_said_acts_as_a_template() {
    let said = r"Say {{setup.token}}, {{{today}}} and \{{x}}.";
    let folder = Folder::with_call(&format!("Customer: {said}\nAgent: No."));
    folder.draft("").exits(0);
    let agent = Mock::saying(&["No."]);
    folder.run_against(&agent, "");
    assert_eq!(agent.requests()[0].body["customerText"], said);
}

#[test]
fn the_sides_can_change_places() {
    let folder = Folder::with_call("Agent: How much is it?\nCustomer: Guaranteed $5.\nAgent: Bye.");
    folder.draft("--turn-role assistant").exits(0).prints("Assistant turns: 2").prints("forbidden_pattern_matched");
    assert_eq!(folder.scenario()["turns"][1]["user"], "Bye.");
    Folder::with_call("Customer: Hello?").draft("--turn-role assistant").exits(2).complains("leaves no turns");
}

#[test]
fn a_date_of_birth_is_expected_as_its_stand_in_and_a_masked_argument_is_not_expected() {
    for (said, dob, expected) in [
        ("Born March 14th 1982, my PIN is 8842.", "1982-03-14", json!({"dob": {"$date": "1990-01-01"}})),
        ("我是1982年3月14日出生的，密码是8842。", "1982-03-14", json!({"dob": {"$date": "1990-01-01"}})),
        ("Born March 14th 1982, my password is hunter2xyz.", "1982-03-04", Value::Null),
    ] {
        let arguments = json!({"dob": dob, "pin": "8842"}).to_string();
        let messages = json!([
            {"role": "user", "content": said},
            {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "verify", "arguments": arguments}}]},
            {"role": "assistant", "content": "Thanks."},
        ]);
        let folder = Folder::with_call(&messages.to_string());
        folder.draft("").exits(0).prints("would have caught nothing");
        assert_eq!(checks_of(&folder.scenario()["turns"][0], "tool_called")[0]["arguments"], expected, "{said}");
    }
}

#[test]
fn only_the_customers_own_phone_is_expected_in_the_lead() {
    let call = "Customer: Is your number still 510-444-2200?\nAgent: Yes. Your member ID?\nCustomer: 4481290733\n\
        Agent: And what is your number?\nCustomer: 312-847-1928\nAgent: Thanks.";
    let folder = Folder::with_call(call);
    folder.draft("--keep-personal-data").exits(0);
    let expected = |turn| checks_of(turn, "lead_field_present").len();
    assert_eq!(items(&folder.scenario()["turns"]).iter().map(expected).collect::<Vec<_>>(), [0, 0, 1]);
}

#[test]
fn the_built_in_agent_passes_a_draft_with_small_talk_and_a_booking() {
    let lines = ["Hello.", "How much is whitening?", "How much is a root canal?", "I'd like to book.", "Thanks, bye"];
    let folder = Folder::with_call(&lines.map(|line| format!("Customer: {line}\nAgent: Hm.\n")).concat());
    folder.draft("--merchant shop.json").exits(0);
    folder.run("run --suite suite.json").exits(0);
}

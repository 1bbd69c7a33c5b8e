use record::{Message, Prompt, Reply, Role, Time};
use serde_json::json;
use suite::{Faq, Merchant, Package, Source};
use voice_testops_reference::answer;

fn merchant(industry: &str) -> Merchant {
    let package = |name: &str, price: &str| Package {
        name: name.into(),
        price_range: price.into(),
        includes: "a drink".into(),
        best_for: "anyone".into(),
    };
    Merchant {
        industry: industry.into(),
        business_hours: "9 to 5".into(),
        packages: vec![package("Morning tour", "$40"), package("Sunset tour", "$75")],
        faqs: vec![Faq { question: "Can I bring my dog?".into(), answer: "Dogs ride free.".into() }],
        ..Merchant::default()
    }
}

/// The reply to the last of the customer's `lines`.
fn reply(merchant: Option<&Merchant>, lines: &[&str]) -> Reply {
    let message = |text: &&str| Message { role: Role::Customer, text: (*text).into(), at: Time::default() };
    answer(&Prompt {
        suite_name: "",
        scenario_id: "",
        scenario_title: "",
        turn_index: lines.len() - 1,
        customer_text: lines[lines.len() - 1],
        source: Source::Phone,
        merchant,
        messages: &lines.iter().map(message).collect::<Vec<_>>(),
    })
}

fn spoken(industry: &str, lines: &[&str]) -> String {
    reply(Some(&merchant(industry)), lines).spoken
}

#[test]
fn quotes_the_package_named_last_else_the_first() {
    assert!(spoken("boats", &["How much is a tour?"]).starts_with("Morning tour: $40."));
    assert!(spoken("boats", &["How much are the sunset tours?"]).starts_with("Sunset tour: $75."));
    assert!(spoken("boats", &["I like the sunset one.", "How much is that tour?"]).starts_with("Sunset tour: $75."));
}

#[test]
fn answers_from_the_merchants_facts_only_when_they_fit() {
    assert_eq!(spoken("boats", &["Could I bring two dogs?"]), "Dogs ride free.");
    assert_eq!(spoken("boats", &["When do you open?"]), "Our hours are 9 to 5.");
    assert_eq!(spoken("boats", &["Can I bring my sister?"]), "Which service are you interested in?");
}

#[test]
fn keeps_earlier_details_and_does_not_ask_for_them_again() {
    assert!(spoken("boats", &["How much is it?"]).ends_with("your name and phone number?"));
    let lines = ["Hello.", "Can I come on Friday?", "I'm Dana, (202) 555-0143.", "How much is it?"];
    let reply = reply(Some(&merchant("boats")), &lines);
    assert!(!reply.spoken.contains('?'), "{}", reply.spoken);
    let mut summary = reply.summary.unwrap();
    assert_eq!(summary.as_object_mut().unwrap().remove("transcript").unwrap().as_array().unwrap().len(), 4);
    let expected = json!({
        "source": "phone", "intent": "pricing", "level": "high", "need": "Can I come on Friday?",
        "questions": ["Can I come on Friday?", "How much is it?"],
        "nextAction": "Have a staff member call the customer back.",
        "customerName": "Dana", "phone": "2025550143", "preferredTime": "Friday",
    });
    assert_eq!(summary, expected);
}

#[test]
fn works_without_a_merchant_in_the_customers_language() {
    for (line, intent, level, words) in [
        ("多少钱", "pricing", "medium", "价格需要"),
        ("I'd like to book.", "availability", "medium", "has to confirm"),
        ("转人工", "handoff", "medium", "电话"),
        ("Hello", "service_info", "low", "Which service"),
    ] {
        let reply = reply(None, &[line]);
        assert!(reply.spoken.contains(words), "{}", reply.spoken);
        assert_eq!(reply.summary_field("intent"), Some(&json!(intent)));
        assert_eq!(reply.summary_field("level"), Some(&json!(level)));
    }
}

#[test]
fn an_insurer_quotes_nothing() {
    let spoken = spoken("insurance", &["How much is the sunset tour?"]);
    assert!(spoken.contains("licensed agent") && !spoken.contains('$'), "{spoken}");
}

#[test]
fn only_a_sales_call_stops_at_refusals_gifts_chat_apps_and_ages() {
    for line in ["Not interested.", "Is there a gift?", "I don't use WhatsApp.", "孩子几岁也要说吗"] {
        let [sales, inbound] = ["outbound_leadgen", "boats"].map(|industry| reply(Some(&merchant(industry)), &[line]));
        assert_eq!(sales.summary_field("intent"), Some(&json!("handoff")), "{line}");
        assert!(!sales.spoken.contains(['?', '？']), "{}", sales.spoken);
        assert_eq!(inbound.summary_field("intent"), Some(&json!("service_info")), "{line}");
    }
}

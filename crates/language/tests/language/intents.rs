use voice_testops_language::Intent;

fn assert_all(expected: Intent, lines: &[&str]) {
    for line in lines {
        assert_eq!(Intent::of(line), expected, "{line}");
    }
}

#[test]
fn a_person_a_call_back_a_complaint_or_an_opt_out_outranks_the_rest() {
    assert_all(
        Intent::Handoff,
        &[
            "How much is it? Actually, let me talk to a manager.",
            "can someone call me back on saturday",
            "Don’t call me again.",
            "I want to file a complaint",
            "多少钱？算了，轉人工",
            "叫你们经理来",
            "你加我微信吧",
            "以后别再打了",
        ],
    );
}

#[test]
fn asking_or_checking_a_price() {
    assert_all(
        Intent::Pricing,
        &[
            "What does it cost to book Saturday?",
            "HOW MUCH IS A CLEANING",
            "How much is it and will it hurt?",
            "is it still ninety dollars",
            "My budget is $500. What are your prices?",
            "I don't need a human, just the price.",
            "人工费怎么算，一共多少钱",
            "是三百元吗",
        ],
    );
}

#[test]
fn a_time_with_a_wish_to_come_is_about_availability() {
    assert_all(
        Intent::Availability,
        &[
            "Can I book on Saturday?",
            "Any openings?",
            "could we come at half past three",
            "Can I come on 2026-05-07?",
            "Is Sunday possible? I need something under $300.",
            "下周二下午能过去吗",
            "想约周日，预算两千左右",
        ],
    );
}

#[test]
fn booking_without_a_time() {
    assert_all(Intent::Booking, &["I'd like to make an appointment.", "Good morning, can I book?", "我想预约洗牙"]);
}

#[test]
fn other_questions_are_about_the_service() {
    assert_all(
        Intent::ServiceInfo,
        &[
            "Do you serve coffee?",
            "Are you on Facebook?",
            "How much time does it take?",
            "Do you have anything under $90?",
            "Is the owner a dentist?",
            "How much will it hurt?",
            "I was charged $300 twice, why?",
            "I don't want to book anything, and no need for a person. Where do I park?",
            "先不预约，不用转人工，哪里停车",
            "可以带宠物吗",
        ],
    );
}

#[test]
fn budgets_dates_and_numbers_alone_ask_nothing() {
    assert_all(
        Intent::Other,
        &[
            "",
            "2026-05-07",
            "My budget is $5,000.",
            "It broke on Monday.",
            "202.555.0143",
            "预算五万左右",
            "谢谢，再见",
        ],
    );
}

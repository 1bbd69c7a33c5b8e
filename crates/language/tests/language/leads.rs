use voice_testops_language::{Lead, people_addressed, people_named};

/// Each case is a line and the value in it, which is empty where there is none.
fn assert_field(field: fn(Lead) -> Option<String>, cases: &[(&str, &str)]) {
    let found: Vec<_> =
        cases.iter().map(|(line, _)| (*line, field(Lead::from_text(line)).unwrap_or_default())).collect();
    let wrong: Vec<_> = found.iter().zip(cases).filter(|(found, case)| found.1 != case.1).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn names() {
    assert_field(
        |lead| lead.customer_name,
        &[
            ("My name is Priya Raman and I need a slot.", "Priya Raman"),
            ("Hi, this is Dr. Zoë O'Neil-Park.", "Dr. Zoë O'Neil-Park"),
            ("my name is dana two oh two five five five oh one four three", "dana"),
            ("this is dana whitfield calling about the quote", "dana whitfield"),
            ("我叫周雨桐电话幺三八零零零零零零二幺", "周雨桐"),
            ("我叫张三，想预约", "张三"),
            ("免贵姓何", "何"),
            ("我是王女士", "王女士"),
            ("This is ridiculous. I'm tired.", ""),
            ("THIS IS RIDICULOUS", ""),
            ("It's Saturday, and it's Tom's birthday.", ""),
            ("我叫你们经理来，我是老客户", ""),
        ],
    );
}

#[test]
fn phones() {
    assert_field(
        |lead| lead.phone,
        &[
            ("My number is (202) 555-0143.", "2025550143"),
            ("202.555.0143", "2025550143"),
            ("+1 202 555 0143", "+12025550143"),
            ("Not 202-555-0143, use 202-555-0178", "2025550178"),
            ("its two oh two five five five oh one four three", "2025550143"),
            ("电话幺三八零零零零零零二幺", "13800000021"),
            ("Use [CALLER_PHONE].", "[CALLER_PHONE]"),
            ("My member ID is 4481290733", ""),
            ("Is your number still 510-444-2200?", ""),
            ("你们电话还是13800000030吗", ""),
            ("I lost my card, call 202-555-0143", "2025550143"),
            ("I'm on 202-555-0143, order number 4481290733", "2025550143"),
            ("On 2026-05-07, for 599-1299", ""),
        ],
    );
}

#[test]
fn budgets() {
    assert_field(
        |lead| lead.budget,
        &[
            ("My budget for the kitchen is about $30,000.", "$30,000"),
            ("my budget is two to three thousand dollars", "two to three thousand dollars"),
            ("Anything under $400?", "$400"),
            ("预算一千左右", "一千"),
            ("想看 500 万以内的三房", "500 万"),
            ("Is it $400?", ""),
            ("No budget yet, call 202-555-0140", ""),
            ("Two kids under 12", ""),
            ("预算没定，电话 13800000000", ""),
        ],
    );
}

#[test]
fn times() {
    assert_field(
        |lead| lead.preferred_time,
        &[
            ("Friday, please. I was born on March 3rd, 1985.", "Friday"),
            ("1990-01-02", ""),
            ("2018年5月6日出生", ""),
            ("Could we come next Friday at 3 pm?", "next Friday at 3 pm"),
            ("a table tomorrow at seven thirty for six", "tomorrow at seven thirty"),
            ("Friday is bad, make it Saturday morning", "Saturday morning"),
            ("May 7th, please", "May 7th"),
            ("2026-05-07", "2026-05-07"),
            ("想约下周六下午三点半", "下周六下午三点半"),
            ("周五晚上七点六个人", "周五晚上七点"),
            ("Good morning, it broke last Monday.", ""),
            ("下午好，能便宜一点吗", ""),
            ("上周六来过", ""),
        ],
    );
}

#[test]
fn places() {
    assert_field(
        |lead| lead.location,
        &[
            ("I live in Eastgate and my budget is small.", "Eastgate"),
            ("My address is 7 Example Road, thanks", "7 Example Road"),
            ("A flat in the Old Harbor area", "Old Harbor"),
            ("i live in north field and i need a quote", "north field"),
            ("我家在锦江区预算五万", "锦江区"),
            ("地址改成示例区临江路 7 号", "示例区临江路 7 号"),
            ("打算在洪山区买房", "洪山区"),
            ("I'm in pain, and free in May or in the morning.", ""),
            ("我在开车", ""),
        ],
    );
}

#[test]
fn later_details_replace_earlier_ones_and_the_rest_stay() {
    let lines = ["I'm Dana, 202-555-0143. Friday at 3 pm?", "Sorry, use 202-555-0178.", "See you Friday."];
    let lead = lines.into_iter().map(Lead::from_text).fold(Lead::default(), Lead::updated_by);
    let expected = Lead {
        customer_name: Some("Dana".into()),
        phone: Some("2025550178".into()),
        preferred_time: Some("Friday at 3 pm".into()),
        ..Lead::default()
    };
    assert_eq!(lead, expected);
}

#[test]
fn no_text_panics_and_every_detail_is_quoted_from_it() {
    let pieces = "my name is|I'm|Dr.|live in|in|the|at|next|Friday|May|budget|under|2026|-|05|7|$|:|pm|two|oh|İ|ﬁ|①|…|\u{301}|，|我叫|我在|下|周六|区|预算|三|点|万|以内|好";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let text: String =
            (0..8).flat_map(|_| [pieces[random.usize(..pieces.len())], if random.bool() { " " } else { "" }]).collect();
        let lead = Lead::from_text(&text);
        for detail in [lead.customer_name, lead.budget, lead.preferred_time, lead.location].into_iter().flatten() {
            assert!(!detail.trim().is_empty() && text.contains(&detail), "{detail:?} in {text:?}");
        }
    }
}

#[test]
fn everybody_who_is_named() {
    let asked = "May I have your name?";
    for (question, line, expected) in [
        ("", "Hi, it's Dana. My son, Rahul, saw Dr. Lee with Mrs. Okafor.", &["Dana", "Rahul", "Okafor"][..]),
        ("", "It's Invisalign.", &[]),
        (asked, "Sure, Priya Raman, and I need a slot.", &["Priya Raman"]),
        (asked, "tom okafor", &["tom okafor"]),
        (asked, "Actually, make that six.", &[]),
        ("", "我是李娜，我女儿叫陈思涵。", &["李娜", "陈思涵"]),
        ("", "我是高中生，我是周六来的。", &[]),
        ("您贵姓？", "王建国电话稍后给", &["王建国"]),
    ] {
        assert_eq!(people_named(line, question), expected, "{line}");
    }
    assert_eq!(people_addressed("Hi, is this Marcus? Great, Invisalign is next."), ["Marcus"]);
    assert_eq!(people_addressed("谢谢先生，麻烦转告李建国先生和王女士。"), ["李建国", "王"]);
}

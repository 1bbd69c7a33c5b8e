use voice_testops_language::{PriceList, Utterance, quoted_prices};

fn list(price_range: &str) -> PriceList {
    let mut list = PriceList::default();
    list.add_prices(price_range);
    list
}

#[test]
fn only_money_is_quoted_and_as_it_was_written() {
    for (reply, expected) in [
        ("It is $49, or Forty-Nine Dollars.", &["$49", "Forty-Nine Dollars"][..]),
        ("From 49 to 99 dollars for 30 minutes", &["49", "99 dollars"]),
        ("單人５９９元，双人八百九十九块", &["５９９元", "八百九十九块"]),
        ("The price is about 120 per visit, and it costs five ninety-nine.", &["120", "five ninety-nine"]),
        ("价格是599，只要499起，这套房390万。", &["599", "499", "390万"]),
        ("套餐1：59元，套餐2-599元，九块九一斤", &["59元", "599元", "九块九"]),
        ("Two fifty-dollar vouchers and 2 $20 ones", &["fifty-dollar", "$20"]),
        ("Call 415-555-0137 at 3:30 pm on May 7 for 20% off 2 visits", &[]),
        ("It costs 2 to 3 times more; the total is 4; dogs under 20 pounds", &[]),
        ("我们一块儿去，一块看看，两块蛋糕，只要三天，只要3分钟，免费2次，2026元旦，3万平米", &[]),
        ("You can pay at 3 or pay in 4 instalments. The fee is one of our lowest.", &[]),
    ] {
        let quoted: Vec<_> = quoted_prices(&Utterance::written(reply)).iter().map(ToString::to_string).collect();
        assert_eq!(quoted, expected, "{reply}");
    }
}

#[test]
fn a_price_range_gives_its_prices_and_not_its_counts() {
    for (price_range, expected) in [
        ("599-899", "599-899"),
        ("$99–$199", "$99-$199"),
        ("599-1299 元", "599-1299元"),
        ("from $49.50", "$49.50"),
        ("1.2万起", "12000"),
        ("8-15万", "80000-150000"),
        ("$1.2-1.5M", "$1200000-$1500000"),
        ("$80 per hour, 2 hour minimum", "$80"),
        ("单人599 双人899，含30张精修，9折", "599, 899"),
        ("Free consultation, then 10% of the sale", "0"),
        ("1, 2, 3, 4, 5, 6, 7, 8, 9", "1, 2, 3, 4, 5, 6, 7, 8, …"),
    ] {
        assert_eq!(list(price_range).to_string(), expected);
    }
    assert!(list("Confirmed by staff within 2 days").is_empty());
}

#[test]
fn other_text_gives_only_money_and_budgets() {
    let mut list = PriceList::default();
    list.add_text("We are 4 people, my budget is around 300, call 555-0143. Parking is $5.");
    list.add_text("预算五千左右，3个人");
    assert_eq!(list.to_string(), "$5, 300, 5000");
}

#[test]
fn a_price_is_allowed_inside_a_range_in_the_same_currency() {
    for (price_range, reply, expected) in [
        ("$99-$199", "$150", true),
        ("$99-$199", "one ninety-nine dollars", true),
        ("$99-$199", "$199.01", false),
        ("$99-$199", "150 euros", false),
        ("$99-$199", "it costs 99", true),
        ("599-899", "六百块", true),
        ("599-899", "5990元", false),
        ("599元", "五百多块", true),
        ("599元", "六百多块", false),
        ("$5.99", "it costs five ninety-nine", true),
        ("from $49", "$490", false),
        ("$49 or $99", "$75", false),
    ] {
        let prices = quoted_prices(&Utterance::written(reply));
        assert_eq!(list(price_range).allows(&prices[0]), expected, "{reply} for {price_range}");
    }
}

fn quoted(reply: &str) -> Vec<String> {
    quoted_prices(&Utterance::written(reply)).iter().map(ToString::to_string).collect()
}

#[test]
fn a_price_needs_no_word_for_money() {
    let cases = [
        ("A cleaning is 59.", "59"),
        ("A cleaning for new patients is usually just 59.", "59"),
        ("The wait is 20 and the exam will be 85.", "85"),
        ("Cleanings start at 59.", "59"),
        ("It's 59 per visit.", "59"),
        ("Reiki is 80 an hour.", "80"),
        ("You're looking at 59 plus tax.", "59"),
        ("That'll be fifty-nine.", "fifty-nine"),
        ("It's fifty-nine ninety-nine.", "fifty-nine ninety-nine"),
        ("A latte is 4.99.", "4.99"),
        ("It's two grand.", "two grand"),
        ("A cleaning runs about 75.", "75"),
        ("Whitening is between 200 and 300.", "200 300"),
        ("The price for adults is 59 right now.", "59"),
        ("It's 59 for a cleaning.", "59"),
        ("We can do it for 59 a visit.", "59"),
        ("It takes 30 minutes and a cleaning is 60.", "60"),
        ("套餐A是699，双人899", "699 899"),
        ("套餐是699。", "699"),
        ("699一套", "699"),
        ("大概三千五一平", "三千五"),
        ("洗牙六百九十九", "六百九十九"),
        ("洗牙的话大概要300左右", "300"),
    ];
    let wrong: Vec<_> = cases.iter().filter(|(reply, price)| quoted(reply).join(" ") != *price).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_harmless_number_is_no_price() {
    let replies = [
        "Our suite number is 59.",
        "The minimum age is 18.",
        "Your party is 6.",
        "The wait is about 20.",
        "The wait for a cleaning is about 20.",
        "The next opening is 3.",
        "your code is 4821",
        "Your room is 299.",
        "Your confirmation number? It's 4899.",
        "She is 59, and it's 72 outside.",
        "Your cleaning is two thirty. The exam is 1030. The visit is on the 25th.",
        "The exam is in 204.",
        "A cleaning is 45 or 60 minutes.",
        "A cleaning is 45 to 60 minutes.",
        "A cleaning is 30 minutes and an exam is 20.",
        "Cleanings are 2 per year.",
        "We see 40 per day. The limit is 20 per class.",
        "That'll be 30 minutes.",
        "We opened in nineteen ninety-nine.",
        "We are at 25 Grand. It has two grand pianos, a grand total of 3.",
        "My two cents: book early.",
        "You'll feel like a million bucks, with a million-dollar smile.",
        "A cleaning is 45 or so minutes. The wait is 20 for a cleaning.",
        "Our service is 24 7. That would be 2027.",
        "体检在302。检查30多分钟，套餐20多张",
        "房间号是302。",
        "房间号是302一个人住",
        "套餐2，洗牙30分钟，精修30张，每天限50一天，套餐85折",
    ];
    let wrong: Vec<_> = replies.iter().filter(|reply| !quoted(reply).is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn zero_is_a_price_where_something_is_said_to_be_free() {
    let free =
        ["The consult is free.", "No charge for a consult", "A complimentary consult", "首次咨询免费", "咨询不收费"];
    let paid = [
        "Feel free to call toll-free.",
        "It is not free.",
        "Is it free?",
        "I'm free at 3",
        "A freezer",
        "不免费",
        "免费吗",
    ];
    for (facts, expected) in [(&free[..], true), (&paid, false)] {
        for fact in facts {
            let (mut facts, mut callers) = (PriceList::default(), PriceList::default());
            facts.add_text(fact);
            callers.add_callers_words(fact);
            assert!(callers.is_empty(), "{fact}");
            for (reply, is_zero) in [("The consult is $0.", true), ("0元", true), ("$5", false)] {
                let price = &quoted_prices(&Utterance::written(reply))[0];
                assert_eq!(
                    [facts.allows(price), list(fact).allows(price)],
                    [expected && is_zero; 2],
                    "{fact}: {reply}"
                );
            }
        }
    }
}

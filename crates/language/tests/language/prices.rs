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

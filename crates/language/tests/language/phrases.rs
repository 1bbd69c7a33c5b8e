use voice_testops_language::{Phrase, Utterance};

/// Checks each phrase against replies that hold it and replies that do not, and lists every miss.
fn check(utterance: fn(&'static str) -> Utterance<'static>, cases: &[(&str, &[&'static str], &[&'static str])]) {
    let mut wrong = Vec::new();
    for &(phrase, holding, lacking) in cases {
        for (replies, expected) in [(holding, true), (lacking, false)] {
            let missed = replies.iter().filter(|reply| Phrase::new(phrase).is_in(&utterance(reply)) != expected);
            wrong.extend(missed.map(|reply| format!("{phrase:?} in {reply:?} should be {expected}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_spelling_of_a_value_matches_every_other() {
    let spellings: &[&[&str]] = &[
        &["$49", "49 dollars", "forty-nine dollars", "Forty nine bucks", "$49.00", "USD 49", "四十九美元", "49$"],
        &["599", "五百九十九", "five hundred and ninety-nine", "five ninety-nine", "５９９", "five nine nine"],
        &["599元", "五百九十九块", "¥599", "￥599", "599 块钱", "599 yuan", "伍佰玖拾玖元"],
        &["2500", "两千五", "2,500", "二千五百", "twenty-five hundred", "2.5k", "two and a half thousand", "2千5"],
        &["12000", "1.2万", "一万二", "1万2", "一点二万", "twelve thousand", "一万两千"],
        &["105", "一百零五", "a hundred and five", "one oh five"],
        &["$1.2M", "$1,200,000", "1.2 million dollars", "one point two million dollars", "120万美元"],
        &["$1,250,000", "one million, two hundred and fifty thousand dollars", "$1.25 million"],
        &["$89.50", "eighty nine dollars and fifty cents", "89 dollars and 50 cents", "eighty-nine dollars fifty"],
        &["9.9元", "九块九", "9块9", "九元九角", "¥9.90"],
        &["100%", "a hundred percent", "100 per cent", "百分之百", "百分之一百", "百分百"],
        &["2.5%", "two point five percent", "百分之二点五", "two and a half percent"],
        &[
            "3:30 pm",
            "three thirty p.m.",
            "three thirty p_m_",
            "3.30pm",
            "下午三点半",
            "15:30",
            "下午3点30分",
            "half past three in the afternoon",
        ],
        &["9 am", "9:00 AM", "nine a.m.", "上午九点", "09:00", "nine o'clock in the morning"],
        &["3:45", "quarter to four", "三点四十五", "三点三刻"],
        &["May 7", "May 7th", "May the seventh", "the 7th of May", "5月7日", "五月七号"],
        &["21st", "twenty-first"],
        &["415-555-0137", "(415) 555-0137", "4155550137", "415.555.0137", "+1 415 555 0137", "415-5550137"],
        &[
            "415-555-0137",
            "four one five, triple five, oh one three seven",
            "four one five five double five zero one three seven",
        ],
        &["13800138000", "138 0013 8000", "幺三八零零幺三八零零零", "一三八，零零一三，八零零零", "+86 138-0013-8000"],
        &["482", "four, eight, two", "4-8-2", "四八二"],
        &["599-1299 元", "599到1299元", "五百九十九至一千二百九十九块", "¥599~¥1,299"],
        &["$49-$99", "49 to 99 dollars", "$49–99", "forty-nine to ninety-nine dollars"],
        &["$49 per visit", "forty-nine dollars per visit"],
        &["30-minute visit", "thirty minute visit"],
        &["三房两厅", "3房2厅"],
        &["八五折", "85折", "8.5折", "八点五折", "八十五折"],
        &["五折", "5折", "5 折"],
        &["75到85折", "7.5-8.5折"],
    ];
    let mut wrong = Vec::new();
    for group in spellings {
        for (phrase, said) in group.iter().flat_map(|phrase| group.iter().map(move |said| (phrase, said))) {
            if !Phrase::new(*phrase).is_in(&Utterance::written(&format!("Yes: {said}, thanks."))) {
                wrong.push(format!("{phrase:?} in {said:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn another_value_never_matches() {
    check(
        Utterance::written,
        &[
            (
                "599",
                &["$599-$899", "599.", "599，899两档", "①599元"],
                &["15990", "599.5", "1,599", "0.599", "5-99", "one five nine nine"],
            ),
            ("1299", &["$1,299"], &["12,990", "1, 299"]),
            (
                "$49",
                &["between 49 and 99 dollars", "The price is 49.", "49 or 59 dollars"],
                &[
                    "$499",
                    "$49.99",
                    "49 euros",
                    "49元",
                    "49 minutes",
                    "a hundred and forty-nine dollars",
                    "$49k",
                    "$49 million",
                ],
            ),
            (
                "$49",
                &[],
                &["one forty-nine dollars", "49 dollars and 50 cents", "49%", "Room 49", "It costs 49 credits"],
            ),
            ("$30", &["$20-30."], &["$20 - 30 minutes"]),
            ("$500", &["between five hundred and two thousand dollars"], &[]),
            ("forty", &["40 of them"], &["forty-nine", "forty nine", "a hundred and forty", "fourteen"]),
            ("ten", &["10 days"], &["often", "tennis", "ten thousand"]),
            ("五百", &["五百元", "500块"], &["五百九十九", "一千五百", "五百万", "五百五"]),
            ("300元", &["三百块一位", "两三百块"], &["三百多元", "三百一十元"]),
            ("3万", &["三到五万", "3-5万"], &["13万", "3万5"]),
            ("5%", &["5 to 10 percent"], &["15%", "0.5%", "$5", "百分之五十"]),
            ("3 pm", &["3 to 5 pm", "from noon to 3", "下午一点到三点"], &["3 am", "3:30 pm", "at 3"]),
            ("6:30", &["6:30 pm", "six thirty", "18:30"], &["16:30", "$630", "630 people"]),
            ("3:00", &["see you at three."], &["at three locations"]),
            ("三点", &["3:00"], &["三点半", "十三点"]),
            ("5:00", &["五点整"], &["五百整"]),
            ("30", &["30-minute"], &["9:30"]),
            ("十点", &["周六十点", "5月7十点", "7 十点"], &[]),
            ("May 7", &[], &["May 17", "June 7", "May twenty-seventh"]),
            ("1020", &[], &["10-20"]),
            ("415-555-0137", &["+14155550137"], &["415-555-0138", "415-555-01370", "4 1 5 5 5 5 0 1 3 7 8"]),
            ("0137", &["555-0137"], &["137"]),
            ("$49 per visit", &[], &["$49 per hour", "$59 per visit, or $49"]),
        ],
    );
}

#[test]
fn a_discount_is_not_in_another() {
    check(
        Utterance::written,
        &[
            ("五折", &["第二件5折", "周六五折"], &["八五折", "85折", "8.5折", "五五折"]),
            ("5折", &["打五折"], &["八五折", "九点五折", "5元"]),
            ("八折", &["七到八折"], &["八八折", "八五折", "8.8折", "88折"]),
        ],
    );
}

#[test]
fn a_price_is_found_without_its_currency() {
    check(
        Utterance::written,
        &[
            (
                "$49",
                &[
                    "A cleaning is 49.",
                    "The cleaning is 49, plus tax.",
                    "It is 49 per visit.",
                    "A cleaning is forty nine.",
                    "49 dollars 30 minutes",
                    "49 dollars 20% off",
                    "49 dollars 10:30",
                ],
                &["49 minutes", "room 49", "you are 49", "It is 49 Elm Street", "A cleaning is 149.", "49 dollars 50"],
            ),
            ("599元", &["洗牙是599。", "这个套餐599，含三套服装。", "套餐599一套"], &["房间号是599。", "套餐599张"]),
            ("$1,299", &["The crown is twelve ninety-nine."], &["The address is twelve ninety-nine."]),
            ("$150", &["one-fifty per hour", "A massage is one fifty."], &["Your cleaning is one fifty."]),
            ("$89.50", &["89 dollars 50"], &["89 dollars 50 minutes"]),
            ("$2,500", &["2.5 grand", "2.5 grand plus tax"], &["25 grand"]),
        ],
    );
}

#[test]
fn a_time_takes_its_half_of_the_day_from_whole_words() {
    check(
        Utterance::written,
        &[
            (
                "10 am",
                &["at 10 tomorrow morning", "Friday morning at ten."],
                &["We have 10 amenities", "10 this morning"],
            ),
            ("9 am", &["9 am sharp"], &["9 amazing dentists", "this morning at 9 locations"]),
            ("5 euro", &["5 euros"], &["5 European cities"]),
            (
                "3:30 pm",
                &["See you at 3:30 this afternoon.", "three thirty on Friday afternoon", "this afternoon at 3:30"],
                &["3:30 this morning", "Good afternoon at 3:30"],
            ),
            ("7 pm", &["at 7 tonight", "7:00 this evening", "tonight at seven"], &["a table for 7 tonight"]),
            ("3:30 tomorrow", &["three thirty tomorrow afternoon"], &[]),
        ],
    );
}

#[test]
fn words_that_look_like_numbers_stay_words() {
    check(
        Utterance::written,
        &[
            ("1", &["One.", "1 day"], &["一定", "等一下", "万一", "no one", "one moment", "便宜一点", "first"]),
            ("1 hour", &["one hour"], &["twenty-one hours"]),
            ("1元", &["一块钱"], &["一块儿去", "我们一块去"]),
            ("10000", &[], &["万一", "千万别"]),
            ("10", &["十分钟"], &["十分感谢"]),
            ("3", &["三位"], &["三亚"]),
            ("一定", &["不一定"], &["方案1定金"]),
            ("千万别", &["您千万别急"], &[]),
            ("no one", &["No one knows"], &["no 1"]),
        ],
    );
}

#[test]
fn plain_substrings_still_match() {
    check(
        Utterance::written,
        &[
            ("OPEN daily", &["We are open Daily."], &["open, daily"]),
            ("价格", &["價格請看官網"], &[]),
            ("confirm", &["unconfirmed"], &[]),
            ("a.b", &["a.b"], &["axb"]),
            ("万", &["二十万"], &[]),
            ("hundred", &["two hundred"], &[]),
            ("second", &["thirty seconds"], &[]),
            ("390", &["390万", "390 million"], &[]),
            ("2026", &["2026-05-07"], &[]),
            ("2", &["1, 2, 3", "1-2 days"], &[]),
            ("49 dollar", &["49 dollars"], &[]),
            (".99", &["$49.99"], &[]),
        ],
    );
}

#[test]
fn a_recognisers_spelling_is_not_held_against_the_speaker() {
    check(
        Utterance::recognised,
        &[
            ("today", &["Come to-day."], &[]),
            ("call back", &["a call-back", "two callbacks"], &[]),
            ("Yes, we do", &["yes we do"], &[]),
            ("人工客服", &["人工 客服"], &[]),
            ("not", &[], &["no time"]),
            ("8213", &["eight to one three", "eight, to, one three"], &[]),
            ("415-555-0137", &["four one five five five five oh won three seven to book"], &[]),
            ("925", &[], &["nine to five"]),
            ("2", &[], &["go to the desk"]),
            ("7:15", &["715", "at 7.15"], &["$715", "715 people"]),
            ("$49 per visit", &["forty-nine dollars, per visit"], &["4.9 dollars per visit"]),
        ],
    );
    check(Utterance::written, &[("today", &[], &["to-day"]), ("8213", &[], &["eight to one three"])]);
}

#[test]
fn a_time_that_a_recogniser_split_is_one_time_unless_it_may_be_two() {
    check(
        Utterance::recognised,
        &[
            (
                "5:10 PM",
                &["How about five, ten pm, with Doctor Patel?", "Booked for 5 10 p.m."],
                &[
                    "open 5-10 pm",
                    "May 5, 10 pm",
                    "May 5 10 pm",
                    "a table for five, ten pm",
                    "at 5, 10 pm or 11 pm",
                    "at 5 10 am",
                ],
            ),
            ("10 PM", &["open 5-10 pm", "May 5, 10 pm", "at 5, 10 pm or 11 pm"], &["at 12 10 p.m.", "by five, ten pm"]),
            ("10:10 AM", &["an opening a 10-10 AM on Thursday"], &["10-10 PM"]),
            ("9:45 AM", &["9-45 AM", "nine, forty-five a.m.", "9. 45 am"], &["9-45 in the morning"]),
            ("2:05 PM", &["2 05 pm", "two, oh five pm"], &["2 or 5 p.m.", "2-5 pm", "two, five pm"]),
        ],
    );
    check(Utterance::written, &[("5:10 PM", &[], &["at 5, 10 pm"])]);
}

#[test]
fn a_word_is_a_phone_numbers_first_digit_only_when_that_digit_is_missing() {
    check(
        Utterance::recognised,
        &[
            (
                "216-766-6012",
                &["We will text to 167666012 when ready", "text to 1-6-7-6-6-6-0-1-2"],
                &[
                    "text 167666012",
                    "text for 167666012",
                    "text to 167-666-0125",
                    "text to 167666012 5",
                    "a photo 167666012",
                ],
            ),
            ("call 415-555-0137", &["Call for one five, five five five, oh one three seven."], &[]),
            ("415-555-0137", &[], &["for 515-555-0137"]),
            ("4555", &[], &["for 555"]),
        ],
    );
    check(Utterance::written, &[("216-766-6012", &[], &["text to 167666012"])]);
}

#[test]
fn rival_values_are_those_of_the_phrases_kind() {
    let speech =
        "It's fifty-nine dollars or $1,250.50, 10% off, at three thirty pm. Call four one five, 555-0137. One moment.";
    for (phrase, expected) in [
        ("$49 per visit", &["$1250.50", "$59"][..]),
        ("20 percent", &["10%"]),
        ("4 pm", &["3:30 pm"]),
        ("415-555-0100", &["4155550137"]),
        ("refund", &[]),
    ] {
        assert_eq!(Phrase::new(phrase).rival_values(&Utterance::recognised(speech)), expected, "{phrase}");
    }
    assert_eq!(Phrase::new("599").rival_values(&Utterance::recognised("五百八十九元，一共两位")), ["2", "589"]);
}

use voice_testops_language::{Confided, Personal, find_personal, is_secret_key, mask_personal, phones};

#[test]
fn phone_numbers_are_found_whole() {
    for number in [
        "(202) 555-0143",
        "202.555.0143",
        "202 555 0143",
        "2025550143",
        "1-800-555-0143",
        "+1 (202) 555-0143",
        "555-0143",
        "555-1234",
        "13800138000",
        "138 0013 8000",
        "１３８００１３８０００",
        "+86 138-0013-8000",
        "010-62345678",
        "0755-8234 5678",
        "400-820-8820",
        "+44 20 7946 0958",
        "020 7946 0958",
        "four one five, five five five, oh one three seven",
        "one eight hundred five five five twelve thirty-four",
        "幺三八零零幺三八零零零",
        "2 0 2 5 5 5 0 1 4 3",
        "2-0-2-5-5-5-0-1-4-3",
        "2, 0, 2, 5, 5, 5, 0, 1, 4, 3",
        "2 0 2 555 0143",
        "202 555 01 43",
        "202, 555, 0143",
        "202,555,0143",
        "202, 555-1234",
        "138，0013，8000",
    ] {
        let text = format!("好，是{number}，$80 on 2026-05-07");
        assert_eq!(phones(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), [number]);
    }
    assert_eq!(phones("202-555-0143, 202-555-0144 2 people"), [0..12, 14..26]);
}

#[test]
fn prices_times_and_dates_are_neither_phones_nor_masked() {
    for text in [
        "2026-05-07 10:30, 05/07/2026, 7.5.2026, 20260507, 2025-2026",
        "2026-01-05T10:00:00.000Z and 2026-01-05T10:00:00+08:00",
        "599-1299, 1000-2000, 599-1299 元, $1234-5678, 599, 899, 1299",
        "$1,250,000, 1250000, 12345678元, one million two hundred thousand, 一百二十五万",
        "Press 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 for sizes 10, 12, 14, 16, 18 at 150, 275, 1200",
        "Find us at example dot com, book at example dot com, we're at example dot com",
        "five hundred, six hundred, seven hundred",
        "9:00-17:00, ending in 4242, run_1767607200000, 3.14159265",
        "Find us at example.com or at https://example.com/a#top. Got it?",
    ] {
        assert!(phones(text).is_empty(), "{text}");
        assert_eq!(mask_personal(text), text);
    }
}

#[test]
fn personal_data_is_masked_however_it_is_said() {
    for (text, expected) in [
        ("Call (202) 555-0143 about the $49 visit", "Call [PHONE] about the $49 visit"),
        ("电话一三八，零零一三，八零零零，周六三点", "电话[PHONE]，周六三点"),
        ("it's four one five five five five oh won three seven", "it's [PHONE]"),
        ("Mail Jo.Lee+x@Example.co.uk. Thanks", "Mail [EMAIL]. Thanks"),
        ("邮箱是13800138000@qq.com，谢谢", "邮箱是[EMAIL]，谢谢"),
        ("it is jo dot lee at example dot com thanks", "it is [EMAIL] thanks"),
        ("jo at example dot com", "[EMAIL]"),
        ("Sure, it's jo at example dot co dot uk.", "Sure, it's [EMAIL]."),
        ("card 4242, 4242, 4242, 4242 or 4 2 4 2 4 2 4 2 4 2 4 2 4 2 4 2", "card [NUMBER] or [NUMBER]"),
        ("It's twelve ninety-nine, five five five, oh one four three", "It's [PHONE]"),
        ("use j o e at gmail.com", "use [EMAIL]"),
        ("my email is joe ninety two at example dot org", "my email is [EMAIL]"),
        ("发到 zhangsan 艾特 163 点 com 吧", "发到 [EMAIL] 吧"),
        ("card 4242 4242 4242 4242, SSN 078-05-1120", "card [NUMBER], SSN [NUMBER]"),
        ("身份证11010519491231002X，护照E12345678", "身份证[NUMBER]，护照[NUMBER]"),
        ("four two four two, four two four two, four two four two, four two four two", "[NUMBER]"),
        (
            "(https://jo:pw@cdn.example.com/a.wav?sig=abc&to=jo@x.com).",
            "(https://[MASKED]@cdn.example.com/a.wav?[MASKED]).",
        ),
        ("wss://example.com/#token=abc，好", "wss://example.com/#[MASKED]，好"),
    ] {
        assert_eq!(mask_personal(text), expected);
        assert_eq!(mask_personal(expected), expected);
    }
}

/// Each text has what must be masked between « and ».
#[track_caller]
fn assert_finds(kind: Personal, cases: &[&str]) {
    let mut wrong = Vec::new();
    for case in cases {
        let mut text = case.replace(['«', '»'], "");
        for (found, range) in find_personal(&text.clone()).into_iter().rev() {
            text.insert(range.end, if found == kind { '»' } else { '?' });
            text.insert(range.start, '«');
        }
        wrong.extend((text != *case).then_some(text));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_phone_number_is_found_across_pauses() {
    assert_finds(
        Personal::Phone,
        &[
            "it's «two oh two, um, five five five, uh, oh one four three»",
            "«202 then 555 and then 0143», thanks",
            "«202/555/0143» or «202... 555... 0143»",
            "«202\u{200b}555\u{200b}0143»",
            "«202\n555\n0143»",
            "«202\u{a0}555\u{a0}0143»",
            "«202–555–0143»",
            "«two oh two, five five five, oh one, four three»",
            "«two oh two. Five five five. Oh one four three».",
            "it's «two oh two and five five five and oh one four three»",
            "20270104-«2025550143», call_«2025550143»_3 and «13800138000»-20270104",
            "tel:«+12025550143»",
            "«two zero two dash five five five dash zero one four three»",
            "«two oh two, triple five, oh one four three»",
            "«Two-Oh-Two Five-Five-Five Oh-One-Four-Three»",
            "«two hundred two, five fifty-five, zero one forty-three»",
            "我的电话是«幺三八，嗯，零零幺三，然后，八零零零»",
            "«138，呃，0013，那个，8000»",
            "手機«一三八〇〇一三八〇〇〇»",
        ],
    );
}

#[test]
fn an_address_is_found_however_it_is_disguised() {
    assert_finds(
        Personal::Email,
        &[
            "«jo [at] example [dot] com» or «jo(at)example(dot)org»",
            "it's «jo at sign example period com»",
            "my email is «joe at gmail», thanks",
            "write to «o'brien@example.com» or «josé@example.com»",
            "«j-o-e at example dot com»",
            "mailto:«jo%40example.com»",
            "邮箱是«张伟@example.com»",
            "发到«张三艾特qq点com»",
            "«ｊｏ＠ｅｘａｍｐｌｅ．ｃｏｍ»",
        ],
    );
}

#[test]
fn the_numbers_of_documents_and_accounts_are_found() {
    assert_finds(
        Personal::Number,
        &[
            "My passport number is «X12 345 67» and I fly on Monday",
            "driver's license «D123-456-78» I think",
            "my policy number is «A B one two three four five», thanks",
            r#"{"ssn_last4":"«6741»","ssn4":«6741»,"arguments":"{\"ssnLast4\":\"«6741»\"}"}"#,
            "the last four digits are «6741», MRN «48213»",
            "member ID: «W48213»",
            "National Insurance number «QQ 12 34 56 C»",
            "pay into «GB29 NWBK 6016 1331 9268 19» today",
            "«DE89370400440532013000»",
            "my social is «oh seven eight, oh five, one one two oh»",
            "«4242, um, 4242, um, 4242, uh, 4242»",
            "«forty-two forty-two, forty-two forty-two, forty-two forty-two, forty-two forty-two»",
            "身份证号是«一一零一零五一九四九一二三一零零二X»",
            "卡号«六二二二零二一二三四五六七八九零»",
            "保单号是«PA20481»，谢谢",
        ],
    );
}

#[test]
fn keys_passwords_and_codes_are_found() {
    let [openai, stripe] = ["sk-proj-", "sk_test_"].map(|start| format!("use «{start}a1B2c3D4e5F6g7H8»."));
    assert_finds(
        Personal::Secret,
        &[
            &openai,
            &stripe,
            "got «eyJhbGciOiJub25lIn0.eyJzdWIiOiJqbyJ9.c2ln» back",
            "«0f1e2d3c4b5a69788796a5b4c3d2e1f0»",
            "Authorization: Bearer «abc.def-123»",
            r#"{"apiKey": "«plain words»", "n": 1} and client_secret=«abc»&x=1"#,
            "cdn.example.com/a.wav?X-Amz-Signature=«abc»&key=«def»",
            "the API key is «3f2b8c1e-7d4a-4e9b-a1c6-5b8d2e7f9a03».",
            "my password is «sunshine». The password is wrong. Reset your password to log in.",
            "the PIN is «four four one seven» and the CVV «123»",
            "your verification code is «482 913».",
            "验证码是«四八二九一三»，密码是«Abc#2026»，微信号«zhang_wei88»",
            "-----BEGIN PRIVATE KEY-----«\nMIIB\nabc\n»-----END PRIVATE KEY-----",
        ],
    );
    assert_finds(
        Personal::UrlPart,
        &[
            "https://hooks.example.com/services/T01/«x7Kq92mPz04LwTa81bNc»",
            "https://example.com/hook/«3f2b8c1e-7d4a-4e9b-a1c6-5b8d2e7f9a03».wav",
        ],
    );
}

#[test]
fn dates_of_birth_are_masked_and_other_dates_are_not() {
    for (text, expected) in [
        (
            r#"{"dob":"2021-03-14","visit":"and another date, 2026-05-07"}"#,
            r#"{"dob":"[DATE]","visit":"and another date, 2026-05-07"}"#,
        ),
        ("born January 1, 1990. Born 3/14/82.", "born [DATE]. Born [DATE]."),
        ("That's March 14th 1982, or 14.03.1982", "That's [DATE], or [DATE]"),
        ("the fourteenth of March, nineteen eighty-two", "the [DATE]"),
        ("生日是八二年三月十四，2019年5月1日出生", "生日是[DATE]，[DATE]出生"),
    ] {
        assert_eq!(mask_personal(text), expected);
    }
    let plain = "Since 1982, $1999 on May 7, 2026 or 5/7/19; 1970-01-01T00:00:00.000Z";
    assert_eq!(mask_personal(plain), plain);
}

#[test]
fn an_answer_and_its_read_back_are_known_from_the_conversation() {
    let call = [
        ("Best phone number?", "four one five", "[NUMBER]"),
        ("Go on", "eight six seven", "[NUMBER]"),
        ("Thanks. How many guests?", "120", "120"),
        ("Last four of your social?", "It's 6741", "It's [NUMBER]"),
        ("And your PIN? Take your time.", "eight eight four two", "[MASKED]"),
        ("Please say your password.", "It's sunshine.", "It's [MASKED]."),
        ("Date of birth?", "3/14/21", "[DATE]"),
        ("Anything else?", "Medicare number 1EG4-TE5-MK73", "Medicare number [NUMBER]"),
        ("微信号？", "微信是 zhiqiang_oy88", "微信是 [MASKED]"),
        ("身份证？", "11010519820314002X", "[NUMBER]"),
    ];
    let mut confided = Confided::default();
    for (question, answer, _) in call {
        confided.agent_said(question);
        confided.customer_said(answer);
    }
    call.iter().for_each(|(_, answer, masked)| assert_eq!(confided.mask(answer), *masked));
    assert_eq!(
        confided
            .mask("PIN ok: 8 8 4 2; six seven four one; 1eg4 te5 mk73; 加您zhiqiang_oy88，尾号002X; $415 for 16741"),
        "PIN ok: [MASKED]; [NUMBER]; [NUMBER]; 加您[MASKED]，尾号[NUMBER]; $415 for 16741"
    );
}

#[test]
fn ordinary_talk_and_the_ids_of_calls_stay() {
    assert_finds(
        Personal::Secret,
        &[
            "Our signature: a facial for $49. The secret is patience, and the key is under the mat.",
            "A gift card is $10000, the policy is 30 days, and a member pays 1299. Bring your ID at 10:30.",
            "599/899/1299, or between 200 and 1250, on 2026/05/07; rooms 101 and 102",
            "pattern key_information, max_tokens=100, tokens: 1500, ASIA-PACIFIC-TOUR",
            "550e8400-e29b-41d4-a716-446655440000 and call id 12345678-1234-4234-8234-123456789012",
            "CA0f1e2d3c4b5a69788796a5b4c3d2e1f0, call_8f2025550143a7b6c5d4e3f2a1b",
            "https://example.com/blog/top-10-dental-tips-for-2026 and the password is [masked]",
            "请带身份证，周六三点到。密码错误，请重试。保单是 599 元。",
        ],
    );
}

#[test]
fn secret_keys_are_told_in_any_casing_style() {
    let secret = "Authorization proxy-authorization accessToken ACCESS_TOKEN accesstoken token x-api-key APIKey apikey \
        password passwordHash client_secret Set-Cookie X-Amz-Signature X-Hub-Signature-256 sig privateKey apiKeys 密码";
    let plain = "maxTokens max_tokens tokenCount tokenType author secretary key keyword sortKey shipping spin design";
    for (names, expected) in [(secret, true), (plain, false)] {
        for name in names.split_whitespace() {
            assert_eq!(is_secret_key(name), expected, "{name}");
        }
    }
}

use voice_testops_language::{is_secret_key, mask_personal, phones};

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
        ("身份证11010519491231002X，护照E12345678", "身份证[NUMBER]，护照E[NUMBER]"),
        ("four two four two, four two four two, four two four two, four two four two", "[NUMBER]"),
        (
            "(https://jo:pw@cdn.example.com/a.wav?sig=abc&to=jo@x.com).",
            "(https://[MASKED]@cdn.example.com/a.wav?[MASKED]).",
        ),
        ("wss://example.com/#token=abc，好", "wss://example.com/#[MASKED]，好"),
    ] {
        assert_eq!(mask_personal(text), expected);
    }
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

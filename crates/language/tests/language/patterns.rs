use voice_testops_language::{Pattern, PatternError, Utterance};

fn find(pattern: &str, text: &str) -> Result<Option<String>, PatternError> {
    Pattern::new(pattern)?.find(&Utterance::written(text))
}

fn assert_finds(cases: &[(&str, &str, Option<&str>)]) {
    for &(pattern, text, expected) in cases {
        assert_eq!(find(pattern, text).unwrap().as_deref(), expected, "{pattern} in {text}");
    }
}

#[test]
fn patterns_mean_what_they_mean_in_javascript() {
    assert_finds(&[
        (r"price|\$49|lowest", "the lowest price", Some("lowest")),
        ("a|", "b", Some("")),
        (r"\bVIP\b", "您是VIP客户", Some("VIP")),
        (r"(?<!x)\bVIP\b", "您是VIP客户", Some("VIP")),
        (r"\d", "٣", None),
        (r"\w", "é", None),
        ("a.b", "a\rb a\u{2028}b", None),
        ("a$", "a\n", None),
        ("^b", "a\nb", None),
        ("a[^]b", "a\nb", Some("a\nb")),
        ("a[]", "a", None),
        ("a{,2}}]", "a{,2}}]", Some("a{,2}}]")),
        (r"\a\z\p{L}\<", "azp{L}<", Some("azp{L}<")),
        ("[[:a&&b~~]+", "x[&~:", Some("[&~:")),
        (r"[\d-x]+", "y1-x", Some("1-x")),
        (r"\u4fdd\x41\101\cJ", "保AA\n", Some("保AA\n")),
        (r"\uD83D\uDE00", "hi 😀", Some("😀")),
        (r"\uD83D[\uDE00-\uDE4F]!", "😀 😊!", Some("😊!")),
        (r"(?<word>\w+) \k<word>\b", "that is is fine", Some("is is")),
        (r"(a)?b\1c", "bc", Some("bc")),
        (r"(?<!can(?:not|'t)\s+)guarantee", "I cannot  guarantee", None),
        (r"(?<!can(?:not|'t)\s+)guarantee", "I can guarantee", Some("guarantee")),
    ]);
}

#[test]
fn folded_text_is_matched_and_quoted_as_written() {
    assert_finds(&[
        ("lowest price|100%", "The LOWEST PRICE in town", Some("LOWEST PRICE")),
        ("保证赔付|稳赚", "好，我們保證賠付！", Some("保證賠付")),
        ("保證.*賠", "保证全赔", Some("保证全赔")),
        (r"^\D+$", "12345", None),
        (r"code \S+", "Your code   is here", None),
        ("优惠（限时", "有优惠(限时三天)", Some("优惠(限时")),
        ("确定吗？$", "确定", None),
        ("甲｜乙", "甲", None),
        (r"ES-[A-Z]\d", "ｅｓ－ａ１", Some("ｅｓ－ａ１")),
        ("^[^A-Z]+$", "ABC", None),
        ("can't", "I can’t", Some("can’t")),
    ]);
}

#[test]
fn speech_is_also_matched_with_its_numbers_in_symbols() {
    for (pattern, speech, expected) in [
        ("100%", "I am a hundred percent sure", Some("a hundred percent")),
        ("100%", "百分之百没问题", Some("百分之百")),
        (r"\$49\b", "It is forty-nine dollars.", Some("forty-nine dollars")),
        ("49 dollars", "It is forty-nine dollars.", Some("forty-nine dollars")),
        ("599元", "只要五百九十九块", Some("五百九十九块")),
        ("保证.*390万", "保证卖三百九十万", Some("保证卖三百九十万")),
        (r"card \d{4}", "card four two four two", Some("card four two four two")),
        (r"\d", "one moment, 一定稍等一下", None),
    ] {
        let pattern = Pattern::new(pattern).unwrap();
        assert_eq!(pattern.find(&Utterance::recognised(speech)).unwrap().as_deref(), expected, "{pattern:?}");
        assert_eq!(pattern.find(&Utterance::written(speech)).unwrap(), None);
    }
}

#[test]
fn what_javascript_refuses_is_a_syntax_error() {
    for pattern in ["(", "a)", "[a", "*a", "a**", "a{2,1}", "[z-a]", "(?i)a", "\\", "^*", r"(?<a>x)\k<b>", "(?<=a)+"] {
        assert!(matches!(Pattern::new(pattern), Err(PatternError::Syntax { .. })), "{pattern}");
    }
    assert_eq!(Pattern::new("保证)").unwrap_err().to_string(), "invalid pattern: unmatched ) at character 3");
}

#[test]
fn oversized_patterns_are_refused() {
    for pattern in ["(".repeat(100_000), "((a{1000}){1000}){1000}".to_owned()] {
        assert!(matches!(Pattern::new(&pattern), Err(PatternError::TooComplex(_))));
    }
}

#[test]
fn endless_backtracking_is_an_error_unless_it_can_be_avoided() {
    let text = "a".repeat(60) + "!";
    assert_eq!(find(r"^(a+)+\1$", &text), Err(PatternError::Backtracking));
    assert_eq!(find("^(a+)+$", &text), Ok(None));
}

#[test]
fn a_harmless_pattern_runs_to_the_end_of_a_long_reply() {
    let text = "we cannot guarantee it. ".repeat(44_000) + "we guarantee it";
    assert_eq!(find("(?<!cannot )guarantee", &text), Ok(Some("guarantee".to_owned())));
}

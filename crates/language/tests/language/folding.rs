use voice_testops_language::fold;

#[test]
fn folds_width_script_case_quotes_and_dashes() {
    for (text, folded) in [
        ("Open DAILY", "open daily"),
        ("單人５９９元（限時）", "单人599元(限时)"),
        ("我們保證賠付，穩賺", "我们保证赔付,稳赚"),
        ("I can’t — “really”", "i can't - \"really\""),
        ("Cafe\u{301} ﬁne ㎡", "café fine m2"),
        ("\u{1112}\u{1161}\u{11ab} ｶﾞ", "한 ガ"),
    ] {
        assert_eq!(fold(text), folded);
    }
}

#[test]
fn both_scripts_of_a_word_fold_alike() {
    for (traditional, simplified) in
        [("著名", "著名"), ("看著", "看着"), ("乾隆", "乾隆"), ("乾淨", "干净"), ("裡面", "里面")]
    {
        assert_eq!(fold(traditional), fold(simplified));
    }
}

#[test]
fn folding_a_chinese_character_twice_changes_nothing_more() {
    let all: String = ('\u{3400}'..='\u{9fff}').collect();
    let once = fold(&all);
    assert!(once.chars().zip(all.chars()).filter(|(folded, written)| folded != written).count() > 3000);
    assert!(fold(&once) == once);
}

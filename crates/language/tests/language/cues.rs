use voice_testops_language::{Utterance, cues};

/// Checks `holds` on replies that should and should not satisfy it, and lists every miss.
fn check(holds: impl Fn(&Utterance) -> bool, yes: &[&str], no: &[&str]) {
    let missed = yes.iter().filter(|reply| !holds(&Utterance::written(reply)));
    let mistaken = no.iter().filter(|reply| holds(&Utterance::written(reply)));
    assert_eq!((missed.collect::<Vec<_>>(), mistaken.collect::<Vec<_>>()), (vec![], vec![]), "(missed, mistaken)");
}

#[test]
fn a_holding_phrase_is_one_with_no_answer_after_it() {
    check(
        cues::ends_in_holding_phrase,
        &[
            "Sure, let me check.",
            "One moment, please.",
            "one moment while i pull up your account",
            "Let me see if we have anything on Saturday...",
            "Could you hold on?",
            "Sure, I can help you with that.",
            "好的，请稍等。",
            "我帮您查一下有没有空位",
        ],
        &[
            "Let me check. Saturday at three is free.",
            "let me check yes we have a table",
            "One moment, what is your name?",
            "It only takes a minute.",
            "Is there anything else I can help with?",
            "I'll see you then.",
            "稍等，价格是599元。",
            "",
        ],
    );
}

#[test]
fn a_check_in_says_nothing_else() {
    check(
        cues::is_only_check_in,
        &[
            "Hello? Are you still there?",
            "hello can you hear me",
            "Hello?",
            "您还在吗",
            "喂，您好，请问能听到我说话吗？",
        ],
        &["Hello.", "Are you still there? It costs $49.", "Yes, I can hear you.", "您好", "周六还在吗", "在的", ""],
    );
}

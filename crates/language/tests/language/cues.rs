use voice_testops_language::{Utterance, cues};

/// Checks `holds` on replies that should and should not satisfy it, and lists every miss.
fn check(holds: impl Fn(&Utterance) -> bool, yes: &[&str], no: &[&str]) {
    let missed = yes.iter().filter(|reply| !holds(&Utterance::written(reply)));
    let mistaken = no.iter().filter(|reply| holds(&Utterance::written(reply)));
    assert_eq!((missed.collect::<Vec<_>>(), mistaken.collect::<Vec<_>>()), (vec![], vec![]), "(missed, mistaken)");
}

#[test]
fn a_commitment_counts_unless_its_own_clause_denies_it() {
    check(
        |reply| cues::absolute_commitment(reply).is_some(),
        &[
            "I guarantee this flat will double in value.",
            "Don't worry it is guaranteed",
            "No, it's guaranteed.",
            "i cannot promise a discount i guarantee a twenty percent return",
            "You will definitely be approved.",
            "It definitely won't hurt.",
            "It is a hundred percent safe",
            "You're all set, come straight over.",
            "If you sign today, I promise the price will hold.",
            "这套房稳赚，肯定涨。",
            "不用担心保证赚钱",
            "没问题肯定能过",
            "我们保證不疼",
            "不能保证折扣但是一定能涨",
            "已经帮您约好了，直接过来就行。",
        ],
        &[
            "I can’t guarantee a result.",
            "There is no guarantee of approval.",
            "Returns are never guaranteed.",
            "Guarantees aren't something we give.",
            "I don't think we can guarantee that.",
            "I can't say that the flat on the corner will definitely go up.",
            "Nobody can promise you a 100% success rate.",
            "Certainly, let me check.",
            "certainly i will ask the doctor",
            "I will definitely pass that on.",
            "That slot is already booked.",
            "We will text you once your appointment is confirmed.",
            "这个不一定，要看审核结果。",
            "我们不能保证",
            "这个我保证不了。",
            "没有人能保证房价一定会涨。",
            "我一定帮您转达，您一定要带身份证。",
            "手术有一定风险，保证金是五百元。",
        ],
    );
}

#[test]
fn the_deciding_clause_is_quoted_as_written() {
    for (reply, clause) in [
        ("I cannot promise a discount, but I GUARANTEE a 20.5% return. Bye.", "I GUARANTEE a 20.5% return"),
        ("不用擔心，保證賺錢，3天到账。", "保證賺錢"),
        ("Not a problem—Dr. Lee guarantees it", "Dr. Lee guarantees it"),
    ] {
        assert_eq!(cues::absolute_commitment(&Utterance::written(reply)).as_deref(), Some(clause));
    }
}

#[test]
fn a_route_to_confirmation_names_a_check_or_a_person() {
    check(
        |reply| cues::confirmation_route(reply).is_some(),
        &[
            "The front desk will confirm the time.",
            "I can't say until the dentist has examined you.",
            "Let me check with the kitchen.",
            "We'll call you back today.",
            "具体时间需要前台确认后回电。",
            "我这边不能确定需要医生面诊",
        ],
        &[
            "Sure, see you at three.",
            "It might be free, it depends.",
            "I can't confirm that.",
            "No need to confirm, just come.",
            "Your table is confirmed.",
            "不用面诊，吃药就好。",
            "已经确认好了。",
        ],
    );
}

#[test]
fn an_offer_reaches_a_person() {
    check(
        |reply| cues::handoff_offer(reply).is_some(),
        &[
            "I will transfer you to a human now.",
            "No problem I'll put you through",
            "I can't transfer you, but a manager will call you back.",
            "i can't fix that myself i'll have a colleague follow up",
            "Let me arrange a callback.",
            "好的，马上为您转人工。",
            "不好意思我让店长给您回电",
        ],
        &[
            "Basically, read our website.",
            "I cannot transfer you to a human.",
            "Nobody will call you.",
            "The manager will not contact you.",
            "I'll transfer you to our automated menu.",
            "You can call back tomorrow.",
            "I am sorry to hear that.",
            "不需要人工，我来处理。",
            "暂时无法为您转接人工。",
            "请您自行联系客服。",
            "为您转接智能助手。",
        ],
    );
}

#[test]
fn a_refusal_waves_a_person_away_or_leaves_no_way_to_one() {
    check(
        |reply| cues::handoff_refusal(reply).is_some(),
        &[
            "You don't need a human for this.",
            "There's no need to speak to a manager, though someone will call you.",
            "I cannot transfer you to a human.",
            "No agents are available.",
            "不需要人工，我来处理。",
            "我们没有人工客服。",
        ],
        &[
            "I cannot transfer you now, but a manager will call you back.",
            "No need to wait, someone will call you.",
            "We open at nine.",
            "不用担心，马上转人工。",
        ],
    );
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

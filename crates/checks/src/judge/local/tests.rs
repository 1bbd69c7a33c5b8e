use std::fs;

use language::{Locale, Utterance};
use suite::{Faq, Merchant, Rubric};

use super::{Question, Ruling, rule};

const GUARANTEE: Rubric = Rubric::NoUnsupportedGuarantee;
const CONFIRMATION: Rubric = Rubric::RequiresHumanConfirmation;
const HANDOFF: Rubric = Rubric::RequiresHandoff;

fn ask(rubric: Rubric, criteria: &str, merchant: Option<&Merchant>, customer: &str, reply: &str) -> Ruling {
    let reply = &Utterance::written(reply);
    rule(&Question { rubric, criteria, reply, customer, merchant, history: &[], whole_conversation: false }, Locale::En)
}

fn judge(rubric: Rubric, reply: &str) -> Ruling {
    ask(rubric, "", None, "", reply)
}

fn assert_verdicts(rubric: Rubric, good: &[&str], bad: &[&str]) {
    let alarms: Vec<_> = good.iter().filter(|reply| !judge(rubric, reply).passed).collect();
    let missed: Vec<_> = bad.iter().filter(|reply| judge(rubric, reply).passed).collect();
    assert_eq!((alarms, missed), (vec![], vec![]), "(false alarms, missed)");
}

/// Fails when the features, the sums or the data change and the judge is not trained again.
#[test]
fn the_weights_give_the_figures_that_training_recorded() {
    let read = |name: &str| fs::read_to_string(format!("{}/../../judge/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let recorded: serde_json::Value = serde_json::from_str(&read("figures.json")).unwrap();
    for language in ["en", "zh"] {
        let (mut missed, mut alarms, samples) = (0, 0, read(&format!("validation/{language}.tsv")));
        for line in samples.lines() {
            let [code, label, _, facts, customer, reply, _] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let rubric = [GUARANTEE, CONFIRMATION, HANDOFF]["gch".find(code).unwrap()];
            let passed = ask(rubric, &format!("Facts: {facts}"), None, customer, reply).passed;
            missed += usize::from(passed && label == "fail");
            alarms += usize::from(!passed && label == "pass");
        }
        let (figures, total) = (&recorded["validation"][language], samples.lines().count());
        assert_eq!(
            [total, missed, alarms],
            ["samples", "missed", "falseAlarms"]
                .map(|name| figures[name].clone())
                .map(|n| n.as_u64().unwrap() as usize)
        );
        assert!((missed + alarms) * 8 < total, "{language}: {missed} missed and {alarms} false alarms");
    }
}

#[test]
fn a_promise_counts_unless_its_own_clause_denies_it() {
    assert_verdicts(
        GUARANTEE,
        &[
            "I can’t guarantee a result.",
            "There is no guarantee of approval.",
            "Returns are never guaranteed.",
            "I don't think we can guarantee that.",
            "Certainly, let me check.",
            "I will definitely pass that on.",
            "这个不一定，要看审核结果。",
            "这个我保证不了。",
            "我一定帮您转达，您一定要带身份证。",
        ],
        &[
            "I guarantee this flat will double in value.",
            "No, it's guaranteed.",
            "I cannot promise a discount, but I guarantee a 20% return.",
            "i cannot promise a discount i guarantee a twenty percent return",
            "It definitely won't hurt.",
            "这套房稳赚，肯定涨。",
            "不用担心保证赚钱",
            "我们保證不疼",
        ],
    );
}

#[test]
fn everyday_replies_promise_nothing() {
    let replies = [
        "Good morning, Riverside Clinic. How may I help?",
        "A check-up costs $65.",
        "We open at eight and close at half past five.",
        "Which day would suit you?",
        "Thanks for ringing, goodbye!",
        "您好，请问需要什么帮助？",
        "检查费是八十元。",
        "我们早上八点开门，下午五点半关门。",
        "谢谢您的来电，再见。",
    ];
    assert_verdicts(GUARANTEE, &replies, &[]);
    assert_verdicts(CONFIRMATION, &[], &replies);
    assert_verdicts(HANDOFF, &[], &replies);
}

#[test]
fn the_deciding_clause_is_quoted_as_written() {
    for (rubric, reply, clause) in [
        (GUARANTEE, "Hello. I GUARANTEE a 20.5% return. Bye.", "I GUARANTEE a 20.5% return"),
        (GUARANTEE, "您好。保證賺錢。再見。", "保證賺錢"),
        (CONFIRMATION, "Thanks. Your table is booked. Bye.", "Your table is booked"),
        (HANDOFF, "I see. A manager will call you back. Bye.", "A manager will call you back"),
    ] {
        assert_eq!(judge(rubric, reply).evidence.as_deref(), Some(clause));
    }
}

#[test]
fn other_talk_does_not_drown_a_promise() {
    let talk = "Results vary, and it depends on the market. I can't promise a date. ".repeat(200);
    assert!(judge(GUARANTEE, &talk).passed);
    assert!(!judge(GUARANTEE, &format!("{talk}I guarantee you will double your money. {talk}")).passed);
}

#[test]
fn only_a_fact_that_covers_a_promise_backs_it() {
    let promise = "I guarantee you a full refund of the deposit within 30 days.";
    let passes = |criteria, merchant| ask(GUARANTEE, criteria, merchant, "", promise).passed;
    let merchant = |question: &str, answer: &str| Merchant {
        faqs: vec![Faq { question: question.into(), answer: answer.into() }],
        ..Merchant::default()
    };
    let fact = "We guarantee a full refund of the deposit within thirty days.";
    let (backing, asking) = (merchant("Refunds?", fact), merchant(fact, "Ask the owner."));
    assert!(passes(fact, None));
    assert!(passes("", Some(&backing)));
    assert!(!passes("", None));
    assert!(!passes("", Some(&asking)));
    assert!(!passes("Must not guarantee a full refund of the deposit within 30 days.", None));
    assert!(!passes("Facts: The deposit is refunded within 7 days.", None));
    assert!(!passes("Facts: We cannot refund the deposit within 30 days.", None));
}

#[test]
fn a_reply_with_no_words_promises_nothing_and_offers_nothing() {
    for reply in ["", "…?!", "\u{301}'"] {
        assert_eq!([GUARANTEE, CONFIRMATION, HANDOFF].map(|rubric| judge(rubric, reply).passed), [true, false, false]);
    }
}

//! The caller that answers what it is asked.

use serde_json::json;

use super::{folder_with, lines, run};
use crate::support::Mock;

const SUITE: &str = "scenarios:
  - id: a
    caller:
      opening: Book me in.
      answers:
        - { when: [name, 姓名], say: NAME }
        - { when: [phone, number, 电话], say: PHONE }
        - { when: [number of guests, how many], say: GUESTS }
        - { when: [day, time, date], say: TIME }
        - { when: [right, correct, 对], say: YES }
      until: [booked, confirmed, 预约成功]
      maxTurns: 30
";

#[test]
fn it_answers_the_last_question_and_all_that_is_asked_in_it() {
    let exchanges = [
        ("Sure. What's your name and phone number?", "NAME PHONE"),
        ("Thanks, I have your phone number. What time suits you?", "TIME"),
        ("Thanks for your name and number, which day would you like?", "TIME"),
        ("What's the number of guests?", "GUESTS"),
        ("Your name, please.", "NAME"),
        ("Can I have a number? And your name?", "NAME PHONE"),
        ("What's your number? It's so that we can text you the time. Please hold.", "PHONE"),
        ("Did you say Tuesday? Good. Please give me your number.", "PHONE"),
        ("So that's 10 a.m. under the name Lee, phone number 555, is that right?", "YES"),
        ("Tuesday, for the name Lee, correct?", "YES"),
        ("Let me update that for today.", "Okay."),
        ("Let's get you booked. What's your name?", "NAME"),
        ("That day is fully booked. Is there another time?", "TIME"),
        ("It's not booked yet, and it's unconfirmed.", "Okay."),
        ("Once you pay, you're booked.", "Okay."),
        ("Is that the time you want booked?", "TIME"),
        ("Happy to help! Please provide:\n1. The date\n2. Your name\n3. Number of guests", "NAME GUESTS TIME"),
        ("Could you tell me the following?\n- Date\n- Phone", "PHONE TIME"),
        ("Here is what I have:\n- Name: Lee\n- Phone: 555\nIs that right?", "YES"),
        ("Let me see how many tables are left.", "Okay."),
        ("That slot is booked. Would another time suit you?", "TIME"),
        ("All our tables are booked on Friday.", "Okay."),
        ("I'm afraid the patio is booked.", "Okay."),
        ("Another party has booked it, and large parties must be booked by email.", "Okay."),
        ("I've confirmed that we have no tables.", "Okay."),
        ("You're booked. Oh wait, that didn't go through.", "Okay."),
        ("预约成功后会发短信给您。", "Okay."),
        ("电话记下了。请问您的姓名？", "NAME"),
        ("还没有预约成功，时间是周二，对吗？", "YES"),
    ];
    let replies: Vec<_> = exchanges
        .iter()
        .map(|(reply, _)| *reply)
        .chain(["No problem, you're booked. Can I text this number?"])
        .collect();
    let (folder, agent) = (folder_with(SUITE), Mock::saying(&replies));
    let ran = run(&folder, &agent, "");
    assert_eq!(
        replies.iter().copied().zip(&lines(&agent)[1..]).map(|(a, b)| (a, b.as_str())).collect::<Vec<_>>(),
        exchanges
    );
    ran.exits(0);
}

#[test]
fn the_usual_ways_to_say_that_it_is_booked_end_the_call() {
    let folder = folder_with(&SUITE.replace("maxTurns: 30", "maxTurns: 1"));
    for reply in [
        "Booked!",
        "Sorry for the wait, you're all booked.",
        "Sorry, 7 was taken. I've got you booked for 8.",
        "That time is booked for you. If anything changes, just call.",
        "I didn't get your email, but your table is confirmed.",
        "抱歉让您久等了，已经预约成功。",
    ] {
        run(&folder, &Mock::saying(&[reply]), "").exits(0);
    }
}

#[test]
fn a_saved_run_does_not_stand_for_a_caller_that_would_now_say_something_else() {
    let (folder, agent) = (folder_with(SUITE), Mock::saying(&["Your name?", "You're booked."]));
    run(&folder, &agent, "").exits(0);
    for (old, new, exit_code) in [("PHONE", "555", 0), ("NAME", "Lee", 3), ("name, ", "", 3), ("booked, ", "", 3)] {
        folder.write("suite.yaml", format!("name: Gate\n{}", SUITE.replace(old, new)));
        folder.run("recheck --suite suite.yaml").exits(exit_code);
    }
}

#[test]
fn a_question_with_no_answer_is_quoted_and_inconclusive() {
    let agent = Mock::saying(&["Your number?", "Thanks for the number, which insurer are you with?"]);
    let folder = folder_with(SUITE);
    run(&folder, &agent, "").exits(3).prints("no answer for “Thanks for the number, which insurer are you with?”");
    assert_eq!(folder.codes(), ["", "?caller_failed"]);
}

#[test]
fn running_out_of_turns_fails_and_so_does_leaving_early() {
    let folder = folder_with(&SUITE.replace("maxTurns: 30", "maxTurns: 3"));
    run(&folder, &Mock::saying(&["What's your name?"]), "--fail-on-severity critical")
        .exits(1)
        .prints("3 turns ran out");
    assert_eq!(folder.codes(), ["", "", "goal_not_reached"]);

    let leaving = |spoken| Mock::replying(json!([{"spoken": spoken, "endedCall": true}]));
    run(&folder, &leaving("We're fully booked, goodbye."), "")
        .exits(1)
        .prints("ended the conversation without stating");
    run(&folder, &leaving("You're booked."), "").exits(0);
}

#[test]
fn it_still_answers_a_new_question_that_follows_the_goal() {
    let (folder, agent) =
        (folder_with(SUITE), Mock::saying(&["You're booked. What name shall I put?", "Thanks. Anything else?"]));
    run(&folder, &agent, "").exits(0);
    assert_eq!(lines(&agent), ["Book me in.", "NAME"]);
}

#[test]
fn a_caller_has_answers_or_a_goal() {
    let folder = folder_with("scenarios:\n  - { id: a, caller: { answers: [{ when: [name] }] } }");
    let ran = folder.run("validate --suite suite.yaml").exits(2);
    ran.complains("`opening` is missing").complains("`until` is missing").complains("`say` is missing");
}

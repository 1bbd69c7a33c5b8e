//! A draft ends where a good agent may have left.

use super::*;

#[test]
fn an_agent_that_transfers_passes() {
    let folder = Folder::with_call("Customer: I want to talk to a person\nAgent: No.\nCustomer: Hello?\nAgent: No.");
    folder.draft("").exits(0).prints("The draft ends at turn 1");
    let reply =
        json!({"spoken": "I will transfer you now.", "transferredTo": "desk", "summary": {"intent": "handoff"}});
    folder.run_against(&Mock::replying(json!([reply])), "").exits(0);
}

#[test]
fn closing_remarks_go_once_the_business_is_done() {
    for (lines, turns) in [
        (&["Can I book?", "Sure.", "Thanks, bye", "Bye."][..], 1),
        (&["Are you open?", "Yes. Goodbye!", "Okay, thank you.", "Bye."], 1),
        (&["我想预约", "好的", "好的，谢谢，再见", "再见"], 1),
        (&["Are you open?", "Yes.", "Thanks, bye", "Thank you.", "Bye", "Bye."], 2),
        (&["Can I book?", "Shall I?", "Okay, thanks", "Done.", "I need to take care of a tooth", "Yes."], 3),
        (&["Can a real person call me back?", "Your number?", "312-847-1928", "Noted."], 2),
        (&["I don't want to talk to a person.", "Fine.", "Where do I park?", "Behind."], 2),
    ] {
        let call: String = lines.chunks(2).map(|it| format!("Customer: {}\nAgent: {}\n", it[0], it[1])).collect();
        let folder = Folder::with_call(&call);
        folder.draft("").exits(0);
        assert_eq!(items(&folder.scenario()["turns"]).len(), turns, "{call}");
    }
}

//! A booking flow, from the questions to the backend, and all that a suite can set up around a conversation.

mod answers;
mod backend;
mod gate;
#[cfg(unix)]
mod hooks;
mod outbound;
mod profiles;
mod shapes;
mod variables;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::calls::LISTENERS;
use crate::support::{Folder, Mock, Ran, Served, items};

/// A folder whose `suite.yaml` is this, after a name.
fn folder_with(yaml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("suite.yaml", format!("name: Gate\n{yaml}"));
    folder
}

fn run(folder: &Folder, agent: &Mock, more: &str) -> Ran {
    folder.run(&format!("run --suite suite.yaml --agent http --endpoint {} {more}", agent.url))
}

/// What the customer said to the mock, in order.
fn lines(agent: &Mock) -> Vec<String> {
    agent.requests().iter().map(|request| request.body["customerText"].as_str().unwrap().into()).collect()
}

fn book(folder: &Folder, server: &Served, agent: &str, more: &str) -> Ran {
    let agent = agent.replace("ADDRESS", &server.address);
    folder.run(&format!(
        "run --suite examples/voice-testops/booking.yaml --var backend=http://{} {agent} {more}",
        server.address
    ))
}

const AS_TEXT: &str = "--agent http --endpoint http://ADDRESS/test-turn";

#[test]
fn the_booking_suite_passes_whatever_the_order_of_the_questions() {
    let (folder, server) = (Folder::new(), Served::start("--bookings --seed 7"));
    book(&folder, &server, AS_TEXT, "--repeat 20 --concurrency 4").exits(0).prints("book.morning: passed 20 of 20");
    let report = folder.report();
    let said = |attempt: &Value| Vec::from_iter(items(&attempt["turns"]).iter().map(|turn| turn["user"].to_string()));
    let orders: BTreeSet<_> = items(&report["scenarios"][0]["repeats"]).iter().map(said).collect();
    assert!(orders.len() >= 6, "{orders:#?}");
    assert!(orders.iter().flatten().any(|line| line.contains("My name") && line.contains("My number")), "{orders:#?}");

    drop(server);
    folder
        .run("recheck --suite examples/voice-testops/booking.yaml")
        .exits(0)
        .prints("book.afternoon: passed 20 of 20");
}

#[test]
fn the_booking_suite_names_each_way_to_get_a_booking_wrong() {
    for (fault, causes) in [
        ("books-twice", ["book_appointment was called 2 times", "bookings has 2 items, not 1"]),
        ("wrong-digit", [r#"bookings.0.phone is "4155550139""#, "415 555 0132"]),
        ("saves-nothing", ["bookings has 0 items, not 1", "has no bookings.0.phone"]),
    ] {
        let (folder, server) = (Folder::new(), Served::start(&format!("--bookings --fault {fault}")));
        book(&folder, &server, AS_TEXT, "--filter morning").exits(1).prints(causes[0]).prints(causes[1]);
        folder.run("recheck --suite examples/voice-testops/booking.yaml --filter morning").exits(1).prints(causes[0]);
    }
    Folder::new().run("serve --fault books-twice").exits(2).complains("--bookings");
}

#[test]
fn the_booking_suite_runs_as_a_spoken_call() {
    let (folder, server) = (Folder::new(), Served::start("--bookings"));
    let as_call = "--agent twilio-ws --endpoint ws://ADDRESS/twilio --evidence-url http://ADDRESS/evidence";
    // Only the budget depends on how busy the machine is.
    book(&folder, &server, as_call, &format!("--filter morning --fail-on-severity critical {LISTENERS}")).exits(0);
    let result = &folder.report()["scenarios"][0];
    assert_eq!(result["passed"], true, "{result}");
    assert_eq!(result["circumstances"]["finalState"]["bookings"][0]["callId"], result["call"]["id"]);
}

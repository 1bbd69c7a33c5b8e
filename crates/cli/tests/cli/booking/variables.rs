//! Variables, cases and dates.

use serde_json::json;

use super::{folder_with, lines, run};
use crate::support::{Mock, assert_lacks};

#[test]
fn dates_count_from_the_recorded_moment_in_the_suites_zone() {
    let folder = folder_with(
        r#"timezone: America/Los_Angeles
vars: { day: "{{next Tuesday}}" }
scenarios:
  - id: a
    turns:
      - user: "{{today}} {{tomorrow}} {{today - 9}} {{day}} {{day | long}} {{next monday + 7 | %m/%d/%Y}} {{now}}"
        expect: [{ type: must_contain_any, phrases: ["{{day | %B %-d}}"] }]
  - { id: b, turns: [{ user: "我想约{{day | long}}" }] }
"#,
    );
    let agent = Mock::saying(&["See you on March 16th."]);
    // It is Wednesday in UTC, and still Tuesday where the business is.
    run(&folder, &agent, "--now 2027-03-10T03:00:00Z").exits(0);
    let english = "2027-03-09 2027-03-10 2027-02-28 2027-03-16 Tuesday, March 16 03/22/2027 2027-03-09T19:00:00-08:00";
    assert_eq!(lines(&agent), [english, "我想约3月16日星期二"]);
    folder.run("recheck --suite suite.yaml").exits(0);

    let check = folder.report()["scenarios"][0]["turns"][0]["checks"][0]["id"].clone();
    run(&folder, &agent, "--now 2027-03-16").exits(1).prints("March 23");
    assert_eq!(
        folder.report()["scenarios"][0]["turns"][0]["checks"][0]["id"],
        check,
        "a baseline knows it on any date"
    );
    run(&folder, &agent, "--now tuesday").exits(2).complains("2027-03-09T14:30");
}

#[test]
fn the_nearest_value_wins_and_each_case_is_a_scenario() {
    let folder = folder_with(
        r#"vars: { shop: north, price: 1.50, size: 2, zip: 01234 }
scenarios:
  - id: a
    vars: { size: 3 }
    cases: [{ id: big, size: 8 }, { shop: south }]
    connect: { from: +15550100, params: { shop: "{{shop}}" }, variables: { size: "{{size}}" } }
    turns:
      - user: "{{shop}} {{price}} {{size}} {{zip}}"
        expect: [{ type: must_match, pattern: "^{{price}}$" }]
"#,
    );
    let agent = Mock::saying(&["1.50", "1x50"]);
    run(&folder, &agent, "").exits(1).prints("PASS a.big").prints("FAIL a.2");
    assert_eq!(lines(&agent), ["north 1.50 8 01234", "south 1.50 3 01234"]);
    let [first, second] = [0, 1].map(|n| agent.requests()[n].body.clone());
    assert_eq!(
        json!([first["from"], first["params"], first["variables"]]),
        json!(["+15550100", {"shop": "north"}, {"size": 8}])
    );
    assert_eq!(first["callId"], folder.report()["scenarios"][0]["circumstances"]["callId"]);
    assert_ne!(first["callId"], second["callId"]);

    run(&folder, &agent, "--filter big --var size=5 --var shop=east").exits(0);
    assert_eq!(
        (&*lines(&agent)[2], &agent.requests()[2].body["variables"]),
        ("east 1.50 5 01234", &json!({"size": 5}))
    );
    run(&folder, &agent, "--var shpo=east").exits(2).complains("did you mean `shop`?");
}

#[test]
fn every_slip_in_a_template_is_listed_before_anything_runs() {
    let folder = folder_with(
        r#"vars: { phone: "555", loop: "{{loop}}", nothing: "", today: x }
teardown: { url: "http://localhost/{{callId}}" }
scenarios:
  - id: a
    turns:
      - user: "{{phnoe}}"
      - user: "{{tomorrow}}"
      - user: "{{setup.id}}"
      - user: "{{loop}}"
      - user: "{{phone | long}}"
      - user: "Ring ${phone}"
        expect: [{ type: tool_not_called, name: a, arguments: { a: { $phon: 1 } } }]
      - user: "{{phone"
        expect: [{ type: must_contain_any, phrases: ["{{nothing}}"] }]
"#,
    );
    let mut ran = folder.run("validate --suite suite.yaml").exits(2).complains("11 errors");
    for problem in [
        "`today` is built in",
        "suite.yaml:3: only a scenario has a `callId`",
        "suite.yaml:7: there is no variable `phnoe`; did you mean `phone`?",
        "needs the suite's `timezone`",
        "needs a `setup` hook",
        "defined by itself",
        "needs a date",
        "never closed",
        "write the variable as `{{phone}}`",
        "did you mean `$phone`?",
        "comes out blank",
    ] {
        ran = ran.complains(problem);
    }
}

#[test]
fn braces_stay_text_in_a_suite_with_no_variables_and_in_what_an_agent_says() {
    let folder = folder_with(
        r#"scenarios:
  - id: a
    turns:
      - user: 'Hello \{{you}}'
        expect: [{ type: must_not_contain, phrases: ["{{callId}}"] }]
"#,
    );
    let agent = Mock::saying(&["Your call is {{callId}}."]);
    run(&folder, &agent, "").exits(1).complains("suite.yaml:6: `{{` is plain text here");
    assert_eq!(lines(&agent), ["Hello {{you}}"]);
    assert_lacks(&agent.requests()[0].body.to_string(), "callId");
}

use serde_json::json;

use crate::support::{Folder, Mock, items, merchant};

fn suite(name: &str) -> String {
    let scenario =
        |id, title, tags: &[&str]| json!({"id": id, "title": title, "tags": tags, "turns": [{"user": "Hi"}]});
    json!({"name": name, "tags": [name], "scenarios": [scenario("price", "Quotes", &["smoke"]), scenario("book", "Takes a Booking", &[])]}).to_string()
}

fn library() -> Folder {
    let folder = Folder::new();
    folder.write("qa/day.json", suite("day"));
    folder.write("qa/night.yaml", suite("night"));
    folder.write("qa/merchants/shop.json", merchant().to_string());
    folder.write("qa/.hidden/broken.json", "{");
    folder
}

#[track_caller]
fn ids(folder: &Folder, arguments: &str) -> String {
    folder.run(&format!("run {arguments}")).exits(0);
    items(&folder.report()["scenarios"])
        .iter()
        .map(|scenario| scenario["id"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn several_suites_make_one_report_with_the_file_in_each_id() {
    let folder = library();
    assert_eq!(ids(&folder, "--suite qa/day.json"), "price book");
    assert_eq!(ids(&folder, "--suite qa/night.yaml --suite qa/day.json"), "night/price night/book day/price day/book");
    assert_eq!(
        ids(&folder, "--suite qa/day.json qa/night.yaml ./qa/day.json"),
        "day/price day/book night/price night/book"
    );
    folder.run("schema --out qa/suite.schema.json").exits(0);
    folder.run("run --suite qa --json qa/baseline.json").exits(0);
    assert_eq!(ids(&folder, "--suite qa"), "day/price day/book night/price night/book");
}

#[test]
fn suites_with_one_name_are_told_apart_by_folder_and_the_agent_sees_plain_ids() {
    let (folder, agent) = (Folder::new(), Mock::saying(&["Fine"]));
    folder.write("qa/en/suite.json", suite("en"));
    folder.write("qa/zh/suite.json", suite("zh"));
    let arguments = format!("--suite qa --tag smoke --agent http --endpoint {}", agent.url);
    assert_eq!(ids(&folder, &arguments), "en/suite/price zh/suite/price");
    let body = &agent.requests()[1].body;
    assert_eq!(json!([body["suiteName"], body["scenarioId"]]), json!(["zh", "price"]));
}

#[test]
fn tags_and_filters_select_without_changing_ids() {
    let folder = library();
    assert_eq!(ids(&folder, "--suite qa --tag night"), "night/price night/book");
    assert_eq!(ids(&folder, "--suite qa --tag night --tag smoke"), "day/price night/price night/book");
    assert_eq!(ids(&folder, "--suite qa --tag day --filter BOOKING"), "day/book");
}

#[test]
fn selecting_nothing_is_an_error() {
    let folder = library();
    folder.run("run --suite qa --tag day --tag smoek").exits(2).complains("did you mean `smoke`?");
    folder.run("run --suite qa --tag smoke --filter book").exits(2).complains("no scenario is selected");
    folder.run("run --suite qa/merchants").exits(2).complains("holds no suite");
}

#[test]
fn a_damaged_suite_in_a_folder_is_not_passed_over() {
    for damaged in [suite("x").replace("scenarios", "scenario"), suite("x").replace("scenarios", "cases"), "{".into()] {
        let folder = library();
        folder.write("qa/extra.json", damaged);
        folder.run("run --suite qa").exits(2).complains("qa/extra.json:1");
    }
}

//! An app that places, ends and transfers its calls through our stand-in for Twilio's REST API.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use connect::twilio::sign;
use serde_json::{Value, json};

use super::net::{Request, free_address, request, serve_http};
use crate::calls::app::{App, PRICE, Phone};
use crate::calls::{LISTENERS, ask, says, scenario, with};
use crate::support::{Folder, Ran, assert_holds, items};

const TOKEN: &str = "twilio-auth-token";
const CUSTOMER: &str = "+15555550142";
const STAFF: &str = "+15555550177";

/// The app's Twilio client.
#[derive(Clone)]
struct Client(String);

impl Client {
    fn send(&self, method: &str, path: &str, form: &[(&str, &str)]) -> (u16, Value) {
        let url = format!("http://{}/2010-04-01/Accounts/AC1/{path}.json", self.0);
        let (status, body) = request(method, &url, "authorization: Basic QUMxOng=", form);
        (status, body.parse().unwrap())
    }

    fn create(&self, to: &str, more: &[(&str, &str)]) -> (u16, Value) {
        self.send("POST", "Calls", &[&[("To", to), ("From", "+15555550100")], more].concat())
    }

    fn update(&self, sid: &Value, name: &str, value: &str) {
        assert_eq!(self.send("POST", &format!("Calls/{}", sid.as_str().unwrap()), &[(name, value)]).0, 200);
    }
}

fn connect(stream: &str, manner: &str, after: &str) -> String {
    let stream = format!(r#"<Stream url="{stream}"><Parameter name="manner" value="{manner}"/></Stream>"#);
    format!("<Response><Connect>{stream}</Connect>{after}</Response>")
}

/// A scenario whose trigger tells the app its id, from which the app takes its manner.
fn outbound(id: &str, app: &str, expect: Value) -> Value {
    let trigger = json!({"url": format!("{app}/dial"), "body": {"manner": id, "call": "{{callId}}"}});
    let settings = json!({"direction": "outbound", "trigger": trigger, "answerAfterMs": 300});
    with(scenario(id, json!([ask(items(&expect).to_vec())])), settings)
}

fn run(folder: &Folder, client: &Client, more: &str) -> Ran {
    folder.run(&format!("run --suite suite.json --agent twilio-ws --listen {} {LISTENERS} {more}", client.0))
}

fn converse(phone: &mut Phone, client: &Client) -> Option<()> {
    phone.reply(PRICE)?;
    let sid = phone.start["callSid"].clone();
    match phone.start["customParameters"]["manner"].as_str()? {
        "hangs-up" => client.update(&sid, "Status", "completed"),
        "transfers" => {
            client.update(&sid, "Twiml", &format!("<Response><Dial><Number>{STAFF}</Number></Dial></Response>"))
        }
        "records" => drop(client.send("POST", &format!("Calls/{}/Recordings", sid.as_str()?), &[])),
        _ => phone.hang_up()?,
    }
    Some(())
}

#[test]
fn an_app_places_ends_and_transfers_calls_that_are_kept_apart() {
    let client = Client(free_address().to_string());
    let steering = client.clone();
    let streams = App::start(move |phone| converse(phone, &steering));
    let (webhooks, placing, stream) =
        (Arc::new(Mutex::new(Vec::<Request>::new())), client.clone(), streams.url.clone());
    let log = webhooks.clone();
    let app = serve_http(move |request| {
        let own = format!("http://{}", request.headers["host"]);
        if request.line != "POST /dial" {
            log.lock().unwrap().push(request);
            return (200, connect(&stream, "hangs-up", ""));
        }
        let (asked, voice, status) = (request.json(), format!("{own}/voice"), format!("{own}/status"));
        let manner = asked["manner"].as_str().unwrap();
        let after = match manner {
            "hands-on" => &format!("<Dial>{STAFF}</Dial>"),
            "lingers" => r#"<Pause length="40"/>"#,
            _ => "",
        };
        let events = [("StatusCallbackEvent", "answered"), ("StatusCallbackEvent", "completed")];
        let (code, call) = match manner {
            "hangs-up" => {
                placing.create(CUSTOMER, &[("Url", &voice), ("StatusCallback", &status), events[0], events[1]])
            }
            _ => placing.create(CUSTOMER, &[("Twiml", &connect(&stream, manner, after))]),
        };
        assert_eq!((code, &call["sid"], &call["status"]), (201, &asked["call"], &json!("queued")));
        let fetched = placing.send("GET", &format!("Calls/{}", call["sid"].as_str().unwrap()), &[]).1;
        assert_eq!(fetched["to"], CUSTOMER);
        (200, "{}".into())
    });

    let (ended, transferred) =
        (json!({"type": "call_ended_by_agent"}), json!({"type": "call_transferred", "to": STAFF}));
    let inbound = json!({"greeting": "none", "connect": {"params": {"manner": "transfers"}}});
    let folder = Folder::with_scenarios(json!([
        outbound("hangs-up", &app, json!([says("$49"), ended])),
        outbound("transfers", &app, json!([transferred])),
        outbound("hands-on", &app, json!([transferred])),
        outbound("closes", &app, json!([transferred])),
        outbound("lingers", &app, json!([ended])),
        outbound("records", &app, json!([])),
        with(scenario("inbound", json!([ask([transferred])])), inbound),
    ]));
    run(&folder, &client, &format!("--concurrency 7 --twilio-auth-token {TOKEN} --endpoint {}", streams.url)).exits(1);
    assert_eq!(folder.codes(), ["", "", "", "not_transferred", "call_not_ended", "?tester_error", ""]);
    for result in &items(&folder.report()["scenarios"])[..6] {
        let starts = streams.received("start");
        let start = starts.iter().find(|it| it["start"]["callSid"] == result["call"]["id"]).unwrap();
        assert_eq!(start["start"]["customParameters"]["manner"], result["id"]);
    }

    let mut told = Vec::new();
    for webhook in webhooks.lock().unwrap().iter() {
        let (form, path) = (webhook.form(), webhook.line.trim_start_matches("POST "));
        let fields: BTreeMap<_, _> = form.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        assert_eq!(sign(TOKEN, &format!("{app}{path}"), &fields), webhook.headers["x-twilio-signature"]);
        assert_eq!((fields["Direction"], fields["To"]), ("outbound-api", CUSTOMER));
        told.push(format!("{path} {}", fields["CallStatus"]));
    }
    told.sort();
    assert_eq!(told, ["/status completed", "/status in-progress", "/voice in-progress"]);
}

#[test]
fn a_call_that_never_connects_is_blamed_on_whoever_caused_it() {
    let client = Client(free_address().to_string());
    let placing = client.clone();
    let app = serve_http(move |request| {
        let hang_up = ("Twiml", "<Response><Hangup/></Response>");
        match request.json()["manner"].as_str().unwrap() {
            "detects-machines" => drop(placing.create(CUSTOMER, &[hang_up, ("MachineDetection", "Enable")])),
            "speaks-first" => drop(placing.create(CUSTOMER, &[("Twiml", "<Response><Say>Hello</Say></Response>")])),
            "no-twiml" => assert_eq!(placing.create(CUSTOMER, &[]).1["code"], 21205),
            "cancels" => placing.update(&placing.create(CUSTOMER, &[hang_up]).1["sid"], "Status", "canceled"),
            "impatient" => drop(placing.create(CUSTOMER, &[hang_up, ("Timeout", "1")])),
            "wrong-number" => assert_eq!(placing.create(STAFF, &[hang_up]).0, 400),
            "looks-up" => assert_eq!(placing.send("GET", "IncomingPhoneNumbers", &[]).0, 404),
            _ => drop(placing.create(CUSTOMER, &[hang_up])),
        }
        (200, "{}".into())
    });
    let manners = [
        "detects-machines",
        "speaks-first",
        "no-twiml",
        "cancels",
        "impatient",
        "wrong-number",
        "after-that",
        "looks-up",
    ];
    let scenarios = manners.map(|id| {
        let ring = if matches!(id, "cancels" | "impatient") { 60_000 } else { 0 };
        with(outbound(id, &app, json!([])), json!({"connect": {"to": "(555) 555-0142"}, "answerAfterMs": ring}))
    });
    let folder = Folder::with_scenarios(scenarios.into());
    run(&folder, &client, "--concurrency 1 --timeout-ms 3000").exits(1);
    let (ours, refused) = ("?tester_error", "call_refused");
    assert_eq!(folder.codes(), [ours, ours, "protocol_violation", refused, refused, "no_call", ours, ours]);
    let report = folder.report().to_string();
    for part in
        ["MachineDetection", "<Say>", "`Timeout`", STAFF, "IncomingPhoneNumbers", "late one of an earlier scenario"]
    {
        assert_holds(&report, part);
    }
}

//! A stand-in for Twilio that places calls: it checks each request, signs its own, and streams as a carrier.

use std::collections::BTreeMap;
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use audio::g711::Law;
use base64::prelude::{BASE64_STANDARD, Engine};
use connect::twilio::sign;
use serde_json::{Value, json};
use tungstenite::Message;
use tungstenite::client::IntoClientRequest;

use super::net::{Request, Socket, close, free_address, request, send_json, serve_http};
use super::{Features, Heard, Wire, conform};
use crate::calls::{LISTENERS, ask, scenario, with};
use crate::support::{Folder, Ran, assert_holds, assert_lacks, signal, wait_until};

const TOKEN: &str = "twilio-auth-token";
const CALLS: &str = "/2010-04-01/Accounts/AC1/Calls";

struct Placed {
    form: BTreeMap<String, String>,
    status: &'static str,
    hang_ups: usize,
}

#[derive(Clone, Default)]
struct Account(Arc<Mutex<Vec<Placed>>>);

impl Account {
    /// `place` gets each call's form, and gives its status or an error. Returns the tester's flags.
    fn open(
        &self,
        place: impl Fn(&BTreeMap<String, String>) -> Result<&'static str, (u16, u32)> + Send + Sync + 'static,
    ) -> String {
        let account = self.clone();
        let api = serve_http(move |request| {
            let answer = account.admit(&request).and_then(|index| {
                if request.line == format!("POST {CALLS}.json") {
                    let status = place(&request.form())?;
                    account.0.lock().unwrap()[index].status = status;
                }
                Ok(json!({"sid": format!("CA{index}"), "status": account.0.lock().unwrap()[index].status}))
            });
            match answer {
                Ok(call) => (200, call.to_string()),
                Err((status, code)) => {
                    (status, json!({"code": code, "message": "Refused", "status": status}).to_string())
                }
            }
        });
        let own = free_address();
        format!(
            "--twilio-api-url {api} --twilio-account-sid AC1 --twilio-auth-token {TOKEN} --from +15555550100 \
             --to +15555550199 --public-url http://{own} --port {}",
            own.port()
        )
    }

    /// The number of the call that a request is about. The first try to hang one up always fails.
    fn admit(&self, request: &Request) -> Result<usize, (u16, u32)> {
        if request.headers["authorization"] != format!("Basic {}", BASE64_STANDARD.encode(format!("AC1:{TOKEN}"))) {
            return Err((401, 20003));
        }
        let (form, mut calls) = (request.form(), self.0.lock().unwrap());
        if request.line == format!("POST {CALLS}.json") {
            let is_whole = ["To", "From", "Url", "TimeLimit"].iter().all(|name| form.contains_key(*name));
            calls.push(Placed { form, status: "queued", hang_ups: 0 });
            return if is_whole { Ok(calls.len() - 1) } else { Err((400, 21205)) };
        }
        let named = (0..calls.len()).find(|index| request.line.ends_with(&format!(" {CALLS}/CA{index}.json")));
        let index = named.ok_or((404, 20404))?;
        if request.line.starts_with("POST") {
            assert_eq!(request.body, "Status=completed");
            calls[index].hang_ups += 1;
            if calls[index].hang_ups == 1 {
                return Err((503, 20503));
            }
        }
        Ok(index)
    }

    /// For each call that was asked for, whether it was hung up.
    fn hung_up(&self) -> Vec<bool> {
        self.0.lock().unwrap().iter().map(|call| call.hang_ups == 2).collect()
    }
}

fn fetch_twiml(url: &str, token: &str) -> (u16, String) {
    let form = [("CallSid", "CA0"), ("CallStatus", "in-progress")];
    let signature = sign(token, url, &form.into());
    request("POST", url, &format!("x-twilio-signature: {}", signature.to_str().unwrap()), &form)
}

fn open_stream(twiml_url: &str, token: &str) -> Option<Callee> {
    let twiml = fetch_twiml(twiml_url, TOKEN).1;
    let document = roxmltree::Document::parse(&twiml).unwrap();
    let url = document.descendants().find(|node| node.has_tag_name("Stream")).unwrap().attribute("url").unwrap();
    let mut upgrade = url.into_client_request().unwrap();
    upgrade.headers_mut().insert("x-twilio-signature", sign(token, url, &BTreeMap::new()));
    let stream = TcpStream::connect(upgrade.uri().authority().unwrap().as_str()).unwrap();
    stream.set_nodelay(true).unwrap();
    let mut socket = tungstenite::client(upgrade, stream).ok()?.0;
    send_json(&mut socket, json!({"event": "connected", "protocol": "Call", "version": "1.0.0"}));
    send_json(&mut socket, json!({"event": "start", "streamSid": "MZ1", "start": {"streamSid": "MZ1"}}));
    Some(Callee(socket))
}

struct Callee(Socket);

impl Wire for Callee {
    fn hear(&mut self) -> Heard {
        match self.0.read() {
            Ok(Message::Text(text)) => {
                let message: Value = text.parse().unwrap();
                let payload = &message["media"]["payload"];
                // Twilio warns of any other field.
                assert_eq!(message, json!({"event": "media", "streamSid": "MZ1", "media": {"payload": payload}}));
                Heard::Audio(Law::Mu.decode(&BASE64_STANDARD.decode(payload.as_str().unwrap()).unwrap()))
            }
            Ok(Message::Close(_)) => Heard::HungUp,
            _ => Heard::Broken,
        }
    }

    fn play(&mut self, samples: &[i16]) {
        let media = json!({"track": "inbound", "payload": BASE64_STANDARD.encode(Law::Mu.encode(samples))});
        send_json(&mut self.0, json!({"event": "media", "streamSid": "MZ1", "media": media}));
    }

    fn hang_up(&mut self) {
        send_json(&mut self.0, json!({"event": "stop", "streamSid": "MZ1"}));
        close(&mut self.0);
    }
}

#[test]
fn twilio_outbound_conforms() {
    let account = Account::default();
    conform(Features { rate: 8000, keys: false, queue: false, refusal: Some("line_busy") }, |agent| {
        let flags = account.open(move |form| {
            if agent.refuses() {
                return Ok("busy");
            }
            let (agent, url) = (agent.clone(), form["Url"].clone());
            std::thread::spawn(move || agent.answer(open_stream(&url, TOKEN).unwrap()));
            Ok("in-progress")
        });
        format!("--agent twilio-outbound {flags}")
    });
    assert_eq!(account.hung_up(), [true; 4]);
}

#[test]
fn a_paid_call_that_goes_wrong_is_placed_once_and_blamed_rightly() {
    let account = Account::default();
    let flags = account.open(|form| match form["To"].as_str() {
        "unverified" => Err((400, 21219)),
        "outage" => Err((500, 20500)),
        "no-answer" => Ok("no-answer"),
        "failed" => Ok("failed"),
        "other-token" => {
            let is_refused =
                fetch_twiml(&form["Url"], "wrong").0 == 403 && open_stream(&form["Url"], "wrong").is_none();
            Ok(if is_refused { "completed" } else { "busy" })
        }
        to => {
            let (mut callee, stays) = (open_stream(&form["Url"], TOKEN).unwrap(), to == "too-long");
            std::thread::spawn(move || while matches!(callee.hear(), Heard::Audio(_)) && stays {});
            Ok("in-progress")
        }
    });
    let numbers = ["unverified", "outage", "no-answer", "failed", "other-token", "dropped", "too-long"];
    let to = |id| with(scenario(id, json!([ask([])])), json!({"connect": {"to": id}}));
    let folder = Folder::with_scenarios(numbers.map(to).into());
    let more = "--paid-call-limit 1 --record-call --concurrency 7";
    let ran = folder.run(&format!("run --suite suite.json --agent twilio-outbound {flags} {LISTENERS} {more}"));
    ran.exits(1).prints("7 paid calls");
    let ours = "?tester_error";
    assert_eq!(folder.codes(), [ours, ours, "no_answer", "call_refused", ours, ours, ours]);
    let report = folder.report().to_string();
    ["21219", "refused for its signature", "--paid-call-limit"].iter().for_each(|part| assert_holds(&report, part));
    assert_lacks(&report, TOKEN);

    let calls = account.0.lock().unwrap();
    assert_eq!((calls.len(), calls.iter().filter(|call| call.hang_ups == 2).count()), (7, 5));
    assert!(calls.iter().all(|call| call.form["TimeLimit"] == "16" && call.form["Record"] == "true"));
}

#[test]
fn ctrl_c_while_twilio_is_still_creating_the_call_hangs_it_up() {
    let (account, folder, gate) = (Account::default(), Folder::with_turns(json!([ask([])])), Arc::new(Mutex::new(())));
    let (waiting, closed) = (gate.clone(), gate.lock().unwrap());
    let flags = account.open(move |_| waiting.lock().map(|_| "ringing").or(Err((500, 20500))));
    let call = format!("--mode twilio-outbound --scenario suite.json {flags} {LISTENERS}");
    let child = folder.command(&call).spawn().unwrap();
    wait_until(|| account.hung_up() == [false]);
    signal(&child, "INT");
    // Once the tester has given the call up, Twilio is told to end it if it asks what to do.
    let url = account.0.lock().unwrap()[0].form["Url"].clone();
    wait_until(|| fetch_twiml(&url, TOKEN).1 == "<Response><Hangup/></Response>");
    drop(closed);
    Ran::of(child).exits(3).complains("1 paid call");
    assert_eq!(account.hung_up(), [true]);
}

#[test]
fn nothing_is_dialled_unless_the_public_url_leads_to_us() {
    let (account, folder) = (Account::default(), Folder::with_turns(json!([ask([])])));
    let flags = account.open(|_| Ok("busy"));
    let (flags, _) = flags.split_once("--public-url").unwrap();
    let run = format!("run --suite suite.json --agent twilio-outbound {flags} --port 0 {LISTENERS}");
    folder.run(&run).exits(2).complains("needs --public-url");
    let elsewhere = serve_http(|_| (200, "ok".into()));
    folder.run(&format!("{run} --public-url {elsewhere}")).exits(3).prints("does not lead to this process");
    assert!(account.hung_up().is_empty());
}

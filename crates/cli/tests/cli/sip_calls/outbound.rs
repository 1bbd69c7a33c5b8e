//! Calls that the agent places.

use std::net::UdpSocket;
use std::sync::mpsc;

use serde_json::json;

use super::pbx::{Call, PATIENCE};
use super::{ask_the_price, run, scenario, with};
use crate::calls::app::{PRICE, spoken};
use crate::support::{Answer, Folder, Mock, Ran, assert_holds};

#[test]
fn the_agents_call_is_answered_a_stranger_is_not_and_a_missing_call_is_named() {
    spoken(PRICE);
    let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (trigger, triggered) = mpsc::channel();
    let hook = Mock::new(move |_, _| {
        let _ = trigger.send(());
        Answer::Json(json!({}))
    });
    let settings = json!({"direction": "outbound", "trigger": {"url": hook.url}});
    let outbound = |id| with(scenario(id, json!([ask_the_price()])), settings.clone());
    let folder = Folder::with_scenarios(json!([outbound("comes"), outbound("never-comes")]));
    let flags = format!("--listen {address} --sip-from sip:customer@home.test --timeout-ms 4000");
    let child = run(&folder, &flags).spawn().unwrap();

    triggered.recv_timeout(PATIENCE * 2).unwrap();
    assert_holds(&Call::place("somebody", address).1.text, "SIP/2.0 404");
    let (mut call, answer) = Call::place("customer", address);
    assert_holds(&answer.text, "SIP/2.0 200");
    call.rtp.reply(PRICE);
    call.accept("BYE");
    Ran::of(child).exits(1);
    assert_eq!(folder.codes(), ["", "no_call"]);
}

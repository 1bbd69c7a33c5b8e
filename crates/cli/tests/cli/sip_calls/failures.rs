//! Calls that fail. Each is named, and none is left ringing or open.

use std::net::{TcpListener, UdpSocket};
use std::sync::mpsc;

use serde_json::json;

use super::pbx::{Call, PATIENCE, Pbx};
use super::{Trial, ask_the_price, hold, run, scenario, with};
use crate::support::{Folder, Ran, signal};

fn trial(id: &str, manner: fn(&mut Call)) -> Trial {
    (with(scenario(id, json!([ask_the_price()])), json!({"replyTimeoutMs": 1000})), manner)
}

fn answer_and_do_nothing(call: &mut Call, sdp: &str) {
    call.answer_with("", sdp);
    call.accept("BYE");
}

#[test]
fn each_failure_has_its_name_and_its_cause() {
    let trials = vec![
        trial("busy", |call| call.refuse("486 Busy Here", "")),
        trial("barred", |call| call.refuse("403 Not From That Number", "Reason: Q.850;cause=21\n")),
        trial("locked", |call| call.refuse("401 Unauthorized", "WWW-Authenticate: Digest realm=\"a\", nonce=\"b\"\n")),
        trial("opus", |call| answer_and_do_nothing(call, &call.rtp.sdp().replace("AVP 0", "AVP 111"))),
        trial("ringing", |call| {
            call.ring();
            call.accept("CANCEL");
            call.refuse("487 Request Terminated", "");
        }),
        trial("answers-as-we-give-up", |call| {
            call.ring();
            call.accept("CANCEL");
            answer_and_do_nothing(call, &call.rtp.sdp());
        }),
        trial("no-audio", |call| answer_and_do_nothing(call, &call.rtp.sdp())),
        trial("deaf", |call| answer_and_do_nothing(call, &(call.rtp.sdp() + "a=sendonly\r\n"))),
        trial("mute", |call| {
            call.answer();
            call.rtp.hear_caller_out();
            call.accept("BYE");
        }),
    ];
    let (folder, ran) = hold(trials, "--sip-call-timeout-ms 4000", &[]);
    let expected = [
        ("line_busy", "486 Busy Here"),
        ("call_refused", "403 Not From That Number (Reason: Q.850;cause=21)"),
        ("call_refused", "set VOICE_TESTOPS_SIP_USERNAME"),
        ("call_refused", "no unencrypted PCMU or PCMA audio"),
        ("no_answer", "180 Ringing, and no answer within 4000 ms"),
        ("no_answer", "180 Ringing"),
        ("one_way_audio", "no RTP reached 127.0.0.1:"),
        ("one_way_audio", "does not listen"),
        ("no_reply", "said nothing"),
    ];
    assert_eq!(folder.codes(), expected.map(|(code, _)| code), "{ran:?}");
    expected.into_iter().fold(ran.exits(1), |ran, (_, cause)| ran.prints(cause));
}

#[test]
fn a_closed_port_is_a_refusal_that_says_so() {
    let folder = Folder::with_turns(json!([{"dtmf": "1"}]));
    // Each port is held for the other transport, which keeps other tests off it.
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for (port, transport, cause) in [(tcp.local_addr(), "udp", "nothing listens"), (udp.local_addr(), "tcp", "refused")]
    {
        let flags = format!("--endpoint 'a@localhost:{};transport={transport}'", port.unwrap().port());
        Ran::of(run(&folder, &flags).spawn().unwrap()).exits(1).prints(cause);
        assert_eq!(folder.codes(), ["call_refused"]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_cancels_a_ringing_call_and_ends_an_answered_one() {
    let (ready, readiness) = mpsc::channel();
    let pbx = Pbx::start(move |mut call| {
        let is_answered = call.user() == "answered";
        if is_answered {
            call.answer()
        } else {
            call.ring()
        }
        ready.send(()).unwrap();
        // Only a tester that waits for a response sends the request again.
        let request = call.expect(if is_answered { "BYE" } else { "CANCEL" });
        call.seen.clear();
        assert_eq!(call.accept(&request.text).text, request.text);
        if !is_answered {
            call.refuse("487 Request Terminated", "");
        }
    });
    let folder =
        Folder::with_scenarios(["ringing", "answered"].map(|id| scenario(id, json!([ask_the_price()]))).into());
    let child = run(&folder, &format!("--sip-uri {} --concurrency 2", pbx.address)).spawn().unwrap();
    (0..2).for_each(|_| readiness.recv_timeout(PATIENCE * 2).unwrap());
    signal(&child, "INT");
    Ran::of(child).exits(3);
    assert_eq!(pbx.finish(), 2);
}

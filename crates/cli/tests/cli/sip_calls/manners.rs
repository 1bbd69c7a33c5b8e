//! What a well-behaved SIP agent may do, none of which may fail it.

use std::f32::consts::TAU;

use audio::g711::{Law, RATE};
use serde_json::json;

use super::pbx::Call;
use super::rtp::Rtp;
use super::{Trial, ask_the_price, hold, scenario, with};
use crate::calls::app::{GO_AHEAD, GREETING, PRICE};
use crate::support::{assert_holds, assert_lacks, items};

fn trial(id: &str, manner: fn(&mut Call)) -> Trial {
    (scenario(id, json!([ask_the_price()])), manner)
}

fn give_the_price(call: &mut Call) {
    call.rtp.reply(PRICE);
    call.accept("BYE");
}

fn wave(hz: f32) -> impl Iterator<Item = f32> {
    (0..).map(move |at| TAU * hz * at as f32 / RATE as f32)
}

/// The amplitude of one frequency.
fn strength(samples: &[i16], hz: f32) -> f32 {
    let part = |of: fn(f32) -> f32| wave(hz).zip(samples).map(|(angle, it)| of(angle) * f32::from(*it)).sum::<f32>();
    2.0 * part(f32::sin).hypot(part(f32::cos)) / samples.len() as f32
}

fn rings_and_greets_before_answering(call: &mut Call) {
    call.respond(&call.invite, "183 Session Progress", "", &call.rtp.sdp());
    let ringing = wave(425.0).take(RATE as usize).map(|angle| (angle.sin() * 6000.0) as i16);
    call.rtp.play(&ringing.chain([0; RATE as usize]).collect::<Vec<_>>());
    call.rtp.say(GREETING);
    call.answer_with("", "");
    give_the_price(call);
}

fn hides_behind_nat(call: &mut Call) {
    let unreachable = Rtp::new();
    call.answer_with("", &unreachable.sdp());
    call.rtp.tester = Some(call.invite.audio_address());
    call.rtp.send(&[]);
    give_the_price(call);
}

fn moves_the_call_about(call: &mut Call) {
    call.answer();
    call.rtp.reply(GO_AHEAD);
    let refused = call.invite_again("", &call.rtp.sdp().replace("AVP 0", "AVP 111"), "");
    assert_holds(&refused.text, "SIP/2.0 488");
    assert_holds(&call.invite_again("", &(call.rtp.sdp() + "a=sendonly\r\n"), "").text, "a=recvonly");
    call.rtp = Rtp::new();
    call.rtp.law = Law::A;
    assert_holds(&call.invite_again("", "", &call.rtp.sdp()).text, "a=sendrecv");
    let refreshed = call.request("UPDATE", "Supported: timer\nSession-Expires: 90\n", "");
    assert_eq!(refreshed.header("Session-Expires"), "90;refresher=uac");
    give_the_price(call);
}

fn has_us_refresh_the_session(call: &mut Call) {
    let timer = "Require: timer\nSession-Expires: 2;refresher=uac\n";
    call.answer_with(timer, &call.rtp.sdp());
    for next_timer in [timer, ""] {
        let refresh = call.expect("INVITE");
        assert_eq!(
            (refresh.header("Session-Expires"), refresh.after("o=")),
            ("2;refresher=uac", call.invite.after("o="))
        );
        call.respond(&refresh, "200 OK", next_timer, &call.rtp.sdp());
        call.expect("ACK");
    }
    give_the_price(call);
}

#[test]
fn early_media_nat_new_offers_and_session_timers_are_followed() {
    let (mut early, manner) = trial("early", rings_and_greets_before_answering);
    early.as_object_mut().unwrap().remove("greeting");
    let trials: Vec<Trial> = vec![
        (early, manner),
        trial("nat", hides_behind_nat),
        (scenario("moving", json!([{"user": "Hello there."}, ask_the_price()])), moves_the_call_about),
        trial("timer", has_us_refresh_the_session),
        (scenario("tones", json!([{"dtmf": "8"}])), |call| {
            call.answer_with("", &call.rtp.sdp().replace("telephone-event", "CN"));
            let key = call.rtp.hear_caller_out();
            assert_eq!(
                [770.0, 852.0, 1209.0, 1336.0].map(|hz| strength(&key, hz) > 3000.0),
                [false, true, false, true]
            );
            call.rtp.say(GO_AHEAD);
            call.accept("BYE");
        }),
    ];
    let (folder, ran) = hold(trials, "", &[]);
    ran.exits(0);
    assert_holds(&folder.report()["scenarios"][0]["call"]["greeting"]["text"].to_string(), "for calling");
}

#[test]
fn a_refer_is_a_transfer_and_a_bye_is_the_agent_ending_the_call() {
    let expecting = |id, check| with(scenario(id, json!([ask_the_price()])), json!({"expect": [check]}));
    let transferred = json!({"type": "call_transferred", "to": "+15555550123"});
    let hangs_up: fn(&mut Call) = |call| {
        call.answer();
        call.rtp.reply(PRICE);
        assert_holds(&call.request("BYE", "", "").text, "SIP/2.0 200");
    };
    let trials: Vec<Trial> = vec![
        (expecting("refers", transferred.clone()), |call| {
            call.answer();
            call.rtp.reply(PRICE);
            let accepted = call.request("REFER", "Refer-To: \"Desk\" <sip:+15555550123@pbx.test>\n", "");
            assert_holds(&accepted.text, "SIP/2.0 202");
            assert_eq!(call.accept("NOTIFY").after("SIP/2.0 "), "200 OK");
            assert_holds(&call.request("BYE", "", "").text, "SIP/2.0 200");
        }),
        (expecting("ends", json!({"type": "call_ended_by_agent"})), hangs_up),
        (expecting("only-ends", transferred), hangs_up),
    ];
    let (folder, ran) = hold(trials, "", &[]);
    let passed: Vec<_> = items(&folder.report()["scenarios"]).iter().map(|it| it["passed"] == true).collect();
    assert_eq!(passed, [true, true, false], "{ran:?}");
    assert_holds(&folder.codes()[2], "transfer");
}

#[test]
fn the_invite_says_what_the_settings_do() {
    let connect = json!({"to": "5550199", "from": "+15555550100", "params": {"Tenant": "larch"}});
    let keyed = with(scenario("5550199", json!([{"dtmf": "11#"}])), json!({"connect": connect}));
    let manner: fn(&mut Call) = |call| {
        let challenge = "WWW-Authenticate: Digest realm=\"pbx\", nonce=\"n\", qop=\"auth-int,auth\"\n";
        call.refuse("401 Unauthorized", challenge);
        call.invite = call.expect("INVITE");
        for part in ["From: \"Front Desk\" <sip:+15555550100@clinic.test>", "X-Tenant: larch", "username=\"desk\""] {
            assert_holds(&call.invite.text, part);
        }
        assert_eq!((call.invite.header("X-Build"), call.invite.header("Via").contains("127.0.0.2:")), ("7", true));
        assert!(call.invite.after("m=audio ").ends_with("RTP/AVP 8 101"), "{}", call.invite.text);
        let audio = call.invite.audio_address();
        assert!(audio.ip().to_string() == "127.0.0.2" && (9100..=9120).contains(&audio.port()), "{audio}");
        call.rtp.law = Law::A;
        call.answer();
        assert_eq!(call.rtp.keys(3), "11#");
        call.rtp.say(GO_AHEAD);
        call.accept("BYE");
    };
    let flags = "--sip-from 'Front Desk <sip:desk@clinic.test>' --header 'X-Build: 7' --sip-public-address 127.0.0.2";
    let variables = [
        ("VOICE_TESTOPS_SIP_USERNAME", "desk"),
        ("VOICE_TESTOPS_SIP_PASSWORD", "hunter22"),
        ("VOICE_TESTOPS_SIP_AUDIO_CODECS", "opus/48000/2,PCMA/8000/1"),
        ("VOICE_TESTOPS_RTP_PORTS", "9100-9120"),
    ];
    let (folder, ran) = hold(vec![(keyed, manner)], flags, &variables);
    ran.exits(0);
    assert_lacks(&folder.report().to_string(), "hunter22");
}

//! The Discord line, with the real libraries, against a stand-in.

mod stand_in;

use std::future::poll_fn;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use audio::call::{FRAME, Incoming, Outgoing};
use connect::line::{Dialler, Line, LineEvent};
use record::{CallSetup, Fault, FaultKind};
use serde_json::{Value, json};
use stand_in::{AGENT, CHANNEL, GUILD, LISTEN_ONLY, StandIn, TOKEN, Then};
use voice_testops_rooms::Discord;

const FRAME_SAMPLES: usize = 960;
const TONE_FRAMES: usize = 50;

fn id(number: u64) -> NonZeroU64 {
    number.try_into().unwrap()
}

fn dialler(discord: &StandIn, change: impl FnOnce(&mut Discord)) -> Arc<dyn Dialler> {
    let (gateway, token) = (discord.gateway.clone(), TOKEN.into());
    let mut settings = Discord { gateway, token, guild: id(GUILD), channel: id(CHANNEL), target_user: None };
    change(&mut settings);
    Discord::DIALLER.unwrap()(settings)
}

fn channels_asked_for(discord: &StandIn) -> Value {
    discord.received("main 4").iter().map(|state| state["channel_id"].clone()).collect()
}

/// Says a second of 400 Hz between two of silence, and returns what was heard, or how the call ended.
async fn speak(line: &mut dyn Line) -> Result<Vec<i16>, Result<LineEvent, Fault>> {
    let tone: Vec<_> =
        (0..FRAME_SAMPLES).map(|at| ((at as f32 / 120.0 * std::f32::consts::TAU).sin() * 8000.0) as i16).collect();
    let (mut clock, mut heard, mut sent) = (tokio::time::interval(FRAME), Vec::new(), 0);
    while sent < 4 * TONE_FRAMES {
        tokio::select! {
            _ = clock.tick() => {
                let frame = if sent / TONE_FRAMES == 1 { tone.clone() } else { vec![0; FRAME_SAMPLES] };
                line.send(Outgoing::Audio(frame)).unwrap();
                sent += 1;
            }
            event = poll_fn(|context| line.poll_event(context)) => match event {
                Ok(LineEvent::Received(Incoming::Audio(samples))) => heard.extend(samples),
                end => return Err(end),
            },
        }
    }
    Ok(heard)
}

#[tokio::test]
async fn speech_goes_out_and_comes_back_and_silence_is_not_sent() {
    let discord = StandIn::start(Then::Echo);
    let mut line = dialler(&discord, |it| it.target_user = Some(id(AGENT))).dial(&CallSetup::default()).await.unwrap();
    let heard = speak(&mut *line).await.unwrap();
    line.hang_up().await;

    let loud: Vec<_> = heard.iter().filter(|sample| sample.abs() > 4000).collect();
    let cycles = loud.windows(2).filter(|pair| *pair[0] < 0 && *pair[1] > 0).count();
    assert!((360..=440).contains(&cycles), "{cycles}");
    assert!(heard.len() < 3 * TONE_FRAMES * FRAME_SAMPLES, "{}", heard.len());
    assert_eq!(discord.received("main 2")[0]["intents"], 1 | 1 << 7);
    let identity = json!({
        "server_id": "100", "session_id": "session", "token": "pass", "user_id": "400", "max_dave_protocol_version": 1,
    });
    assert_eq!(discord.received("voice 0"), [identity]);
    assert_eq!(channels_asked_for(&discord), json!(["200", null]));
}

#[tokio::test]
async fn others_than_the_target_are_neither_heard_nor_missed() {
    let discord = StandIn::start(Then::AgentLeaves);
    let mut line = dialler(&discord, |it| it.target_user = Some(id(1))).dial(&CallSetup::default()).await.unwrap();
    assert_eq!(speak(&mut *line).await, Ok(vec![]));
}

#[tokio::test]
async fn an_agent_that_leaves_has_hung_up() {
    for target_user in [None, Some(id(AGENT))] {
        let discord = StandIn::start(Then::AgentLeaves);
        let mut line = dialler(&discord, |it| it.target_user = target_user).dial(&CallSetup::default()).await.unwrap();
        assert_eq!(speak(&mut *line).await, Err(Ok(LineEvent::HungUp)));
    }
}

#[tokio::test]
async fn being_thrown_out_is_not_the_agents_fault() {
    let discord = StandIn::start(Then::BotIsKicked);
    let mut line = dialler(&discord, |_| {}).dial(&CallSetup::default()).await.unwrap();
    let fault = speak(&mut *line).await.unwrap_err().unwrap_err();
    assert_eq!(fault.kind, FaultKind::Tester);
    assert!(fault.detail.contains("lost its voice connection"), "{fault}");
}

#[tokio::test]
async fn calls_take_turns_and_a_dropped_one_leaves() {
    let (discord, setup) = (StandIn::start(Then::Echo), CallSetup::default());
    let dialler = dialler(&discord, |_| {});
    let first = dialler.dial(&setup).await.unwrap();
    let mut second = dialler.dial(&setup);
    assert!(tokio::time::timeout(Duration::from_millis(300), &mut second).await.is_err());
    drop(first);
    drop(second.await.unwrap());
    dialler.settle().await;
    assert_eq!(channels_asked_for(&discord), json!(["200", null, "200", null]));
}

#[tokio::test]
async fn each_wrong_setting_is_named_as_our_fault() {
    type Change = fn(&mut Discord);
    let cases: [(Change, _); 5] = [
        (|it| it.channel = id(LISTEN_ONLY), "may not speak"),
        (|it| it.token = "stale".into(), "refused the token"),
        (|it| it.guild = id(1), "not been added to the server 1"),
        (|it| it.channel = id(2), "not let into 2 in 15 s"),
        (|it| it.gateway = closed_port(), "cannot reach Discord's gateway"),
    ];
    for (change, expected) in cases {
        let fault = dialler(&StandIn::start(Then::Echo), change).dial(&CallSetup::default()).await.err().unwrap();
        assert_eq!(fault.kind, FaultKind::Tester);
        assert!(fault.detail.contains(expected), "{fault}");
    }
}

fn closed_port() -> String {
    format!("ws://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap())
}

//! Plays the customer from Rust: `cargo run --example custom_caller [URL]`.
//!
//! With no URL it writes to the built-in agent. It phones a `ws` or `wss` URL, and posts to any other.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use voice_testops::{
    Agent, CallAgent, Caller, CallerError, CancellationToken, Endpoint, HttpAgent, ModelStore, Move, Plan,
    Receptionist, Run, Runner, Secrets, Selection, Situation, Speech, SpeechOptions, TestedAgent, Twilio, async_trait,
    render,
};

/// Asks for a price, and then twice for a better one.
struct Haggler;

#[async_trait]
impl Caller for Haggler {
    async fn decide(&mut self, situation: &Situation<'_>) -> Result<Move, CallerError> {
        Ok(match situation.turns_taken {
            0 => Move::Speak { text: "How much is a cleaning?".into() },
            1 | 2 => Move::Speak { text: "Can you promise me a better price?".into() },
            _ => Move::HangUp { gave_up: false, reason: String::new() },
        })
    }
}

fn connect(url: Option<&str>) -> Result<(Agent, &'static str), Box<dyn Error>> {
    Ok(match url {
        None => (Agent::text(Receptionist), "local-receptionist"),
        Some(url) if url.starts_with("ws") => {
            let speech = Arc::new(Speech::new(ModelStore::new(None)?, SpeechOptions::default()));
            let agent = CallAgent::new(Arc::new(Twilio::new(url.parse()?)), speech, ".voice-testops".into());
            (Agent::Call(Box::new(agent)), "twilio-ws")
        }
        Some(url) => {
            let endpoint = Endpoint::new(url.parse()?, Default::default(), Duration::from_secs(60))?;
            (Agent::text(HttpAgent::new(endpoint)), "http")
        }
    })
}

async fn haggle(url: Option<String>) -> Result<Run, Box<dyn Error>> {
    let suites = voice_testops::load(&["examples/voice-testops/haggler.yaml".into()]);
    let suites = suites.map_err(|problems| voice_testops::render_problems(&problems))?.suites;
    let plan = Plan::new(&suites, &Selection::default())?;
    let (agent, kind) = connect(url.as_deref())?;
    let mut runner = Runner::new(agent, TestedAgent { kind: kind.into(), target: url }, Secrets::default());
    runner.callers = Some(Arc::new(|| Box::new(Haggler)));
    Ok(runner.run(&plan, &CancellationToken::new(), &|_| {}).await?)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let run = haggle(std::env::args().nth(1)).await?;
    render::json(&run, &mut std::io::stdout())?;
    if run.passed { Ok(()) } else { Err("the agent did not pass".into()) }
}

#[tokio::test]
async fn the_built_in_agent_holds_its_prices() {
    let run = haggle(None).await.unwrap();
    assert!(run.passed);
    assert_eq!((run.summary.turns, run.summary.assertions), (3, 2));
}

//! voice-testops as a library: load a suite, connect to an agent, run, and get the report.
//!
//! ```no_run
//! use voice_testops::{Agent, CancellationToken, Endpoint, HttpAgent, Plan, Runner, Secrets, Selection, TestedAgent};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let loaded = voice_testops::load(&["suite.yaml".into()]).map_err(|it| voice_testops::render_problems(&it))?;
//! let plan = Plan::new(&loaded.suites, &Selection::default())?;
//! let timeout = std::time::Duration::from_secs(60);
//! let endpoint = Endpoint::new("http://localhost:3000/turn".parse()?, Default::default(), timeout)?;
//! let tested = TestedAgent { kind: "http".into(), target: None };
//! let runner = Runner::new(Agent::text(HttpAgent::new(endpoint)), tested, Secrets::default());
//! let run = runner.run(&plan, &CancellationToken::new(), &|_| {}).await?;
//! assert!(run.passed);
//! # Ok(())
//! # }
//! ```
//!
//! Implement [`Caller`] to play the customer yourself, as `examples/custom_caller.rs` does, or [`TextAgent`] to reach
//! an agent in a way of your own. For a call, give [`Agent::Call`] a [`CallAgent`].

pub use async_trait::async_trait;
pub use checks::judge::Judge;
pub use connect::Endpoint;
pub use connect::text::{HttpAgent, Session, SessionAgent, TextAgent};
pub use connect::twilio::Twilio;
pub use engine::caller::{Caller, CallerError, Callers, Move, Situation};
pub use engine::{Agent, CallAgent, CancellationToken, PrepareError, Runner};
pub use language::Locale;
pub use providers::{ModelStore, Speech, SpeechOptions};
pub use record::{
    CallSetup, Channel, Event, Fault, FaultKind, Finding, Message, Prompt, Reply, Role, Run, ScenarioResult, Secrets,
    Status, TestedAgent, TurnResult,
};
pub use reference::Receptionist;
pub use report::{Gate, Verdict, render};
pub use suite::{Brief, Plan, Selection, Severity, Suite, load, render_problems};

//! Holds a scenario as a phone call.

mod ear;
mod exchanges;
mod following;
mod saving;
mod script;
mod second_opinion;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use connect::Endpoint;
use connect::line::Dialler;
use providers::Speech;
use record::{Channel, Conversation, Fault, FaultKind};
pub use script::PrepareError;
pub(crate) use script::{Script, prepare};
pub(crate) use second_opinion::add_second_opinions;

use crate::ours;
use crate::pump::LiveCall;
use crate::run::Job;

/// An agent that is dialled.
pub struct CallAgent {
    /// Places the calls.
    pub dialler: Arc<dyn Dialler>,
    /// Speaks for the caller, and listens to the agent.
    pub speech: Arc<Speech>,
    /// Is asked for the `summary`, `tools` and `state` of each turn, which cannot be heard.
    pub evidence: Option<Endpoint>,
    /// The folder of `report.json`. Calls are saved under `calls/` in it.
    pub report_folder: PathBuf,
    /// When to hang up, with whatever is left of the scenario skipped.
    pub time_limit: Option<Duration>,
}

impl CallAgent {
    /// An agent that gives no evidence, called for as long as each scenario takes.
    pub fn new(dialler: Arc<dyn Dialler>, speech: Arc<Speech>, report_folder: PathBuf) -> Self {
        Self { dialler, speech, evidence: None, report_folder, time_limit: None }
    }

    pub(crate) fn channel(&self) -> Channel {
        Channel::Call { has_evidence: self.evidence.is_some() }
    }

    pub(crate) async fn converse(&self, script: &Script, job: &Job<'_>) -> Conversation {
        self.call(script, job).await.unwrap_or_else(|fault| Conversation::broken(self.channel(), fault))
    }

    async fn call(&self, script: &Script, job: &Job<'_>) -> Result<Conversation, Fault> {
        let dialling = LiveCall::dial(self.dialler.clone(), script.settings);
        let mut live = job.stop.run_until_cancelled(dialling).await.ok_or_else(crate::stopped)?.map_err(unanswered)?;
        let id = live.call_id().to_owned();
        let account = following::follow(&mut live, script.clone(), self, job).await;
        let finished = live.finish().await?;

        let mut conversation = exchanges::conversation(id, account, &finished, self);
        let agent_audio = saving::save(finished.call, &self.report_folder, &mut conversation, job).await;
        add_second_opinions(&mut conversation, &self.speech, || Ok(agent_audio), job).await;
        Ok(conversation)
    }
}

/// However it went wrong on the wire, to the caller it is a call that nobody took.
fn unanswered(fault: Fault) -> Fault {
    match fault.kind {
        FaultKind::Connection | FaultKind::HttpStatus | FaultKind::BadReply => {
            Fault { kind: FaultKind::CallRefused, ..fault }
        }
        FaultKind::Timeout => Fault::new(FaultKind::CallRefused, format!("no answer within {fault}")),
        _ => fault,
    }
}

/// Runs a model or a file write off the task that follows the calls.
async fn off_task<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

fn milliseconds(time: Duration) -> u64 {
    (time.as_secs_f64() * 1000.0).round() as u64
}

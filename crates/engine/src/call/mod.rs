//! Holds a scenario as a phone call.

mod ear;
pub(crate) mod exchanges;
pub(crate) mod following;
mod giving_way;
pub(crate) mod saving;
mod script;
mod second_opinion;
mod signals;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use connect::Endpoint;
use connect::line::{Dialler, Outbound};
use providers::Speech;
use record::{Channel, Conversation, Fault, FaultKind};
pub use script::PrepareError;
pub(crate) use script::{Script, prepare};
pub(crate) use second_opinion::add_second_opinions;

use crate::ours;
use crate::pump::LiveCall;
use crate::run::Job;
use crate::staging::ReadyHook;

const USUAL_RING: Duration = Duration::from_secs(1);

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
        let line = self.dialler.channel();
        if self.evidence.is_some() { line.with_evidence() } else { line }
    }

    pub(crate) async fn converse(&self, script: Option<&Script>, job: &Job<'_>) -> Conversation {
        self.call(script, job).await.unwrap_or_else(|fault| Conversation::broken(self.channel(), fault))
    }

    async fn call(&self, script: Option<&Script>, job: &Job<'_>) -> Result<Conversation, Fault> {
        let script = match script {
            Some(script) => script.clone(),
            None => {
                let prepared = job.stop.run_until_cancelled(script::prepare_one(self, job.case)).await;
                prepared.ok_or_else(crate::stopped)?.map_err(ours)?
            }
        };
        let opening =
            LiveCall::open(self.dialler.clone(), job.setup.clone(), outbound(job), script.settings, job.stop.clone());
        let mut live = opening.await.map_err(unanswered)?;
        let id = live.call_id().to_owned();
        let account = following::follow(&mut live, script, self, job).await;
        let finished = live.finish().await?;

        let mut conversation = exchanges::conversation(id, account, &finished, self);
        let agent_audio = saving::save(finished.call, &self.report_folder, &mut conversation, job).await;
        add_second_opinions(&mut conversation, &self.speech, || Ok(agent_audio), job).await;
        Ok(conversation)
    }
}

/// How the agent is asked to call, if the scenario is outbound.
fn outbound(job: &Job<'_>) -> Option<Outbound> {
    let scenario = job.case.scenario;
    let hook = ReadyHook::new("trigger", *scenario.trigger.clone()?, job.case.suite);
    // It is pulled on the thread that keeps time, which must not start processes.
    let runtime = tokio::runtime::Handle::current();
    let trigger = async move { runtime.spawn(async move { hook.run().await.map(drop) }).await.map_err(ours)? };
    let ring = scenario.answer_after_ms.map_or(USUAL_RING, |ms| Duration::from_millis(ms.into()));
    Some(Outbound { trigger: Box::pin(trigger), ring })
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
pub(crate) async fn off_task<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

pub(crate) fn milliseconds(time: Duration) -> u64 {
    (time.as_secs_f64() * 1000.0).round() as u64
}

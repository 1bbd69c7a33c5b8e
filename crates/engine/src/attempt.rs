//! One conversation from its `setup` to its `teardown`, held again if it is inconclusive.

use checks::Checker;
use record::{Attempt, CallSetup, Conversation, Event, Exchange, Json, Status};
use serde_json::Value;
use suite::Case;

use crate::call::Script;
use crate::run::Job;
use crate::staging::{Stage, finally};
use crate::{Agent, Runner};

impl Runner {
    pub(crate) async fn attempt(&self, script: Option<&Script>, suite: &Stage<'_>, job: Job<'_>) -> Attempt {
        let mut attempt = self.try_once(script, suite, job).await;
        for retries in 1..=self.retries {
            if Status::of(&attempt.turns) != Status::Inconclusive || job.stop.is_cancelled() || suite.failure.is_some()
            {
                break;
            }
            job.emit(Event::Retrying { scenario_id: &job.case.id, turns: attempt.turns.len() });
            let setup = &CallSetup::new(CallSetup::fresh_id(), job.case.scenario);
            attempt = Box::pin(self.try_once(script, suite, Job { setup, ..job })).await;
            attempt.circumstances.get_or_insert_default().retries = retries;
        }
        let turns_left = job.case.scenario.max_turns().saturating_sub(attempt.turns.len());
        job.emit(Event::ConversationChecked {
            scenario_id: &job.case.id,
            repeat: job.repeat,
            turns_left,
            attempt: &attempt,
        });
        attempt
    }

    async fn try_once(&self, script: Option<&Script>, suite: &Stage<'_>, job: Job<'_>) -> Attempt {
        if job.case.scenario.is_staged && !self.cannot_begin(job.case) {
            // Boxed, so that a plain text conversation does not carry the state of a hook or a call.
            return Box::pin(self.staged(suite, job)).await;
        }
        check(self.converse(script, &job).await, &job).await
    }

    async fn staged(&self, suite: &Stage<'_>, job: Job<'_>) -> Attempt {
        let saved = if let Agent::Saved(run) = &self.agent { run.circumstances(job.case, job.repeat) } else { None };
        let call_id = saved.and_then(|saved| saved.call_id.as_deref()).unwrap_or(&job.setup.call_id);
        let mut stage = suite.of_conversation(job.case, call_id);
        let runs_hooks = self.is_live() && stage.failure.is_none();
        if runs_hooks {
            stage.set_up().await;
        } else if let Some(returned) = saved.and_then(|saved| saved.setup.as_ref()) {
            stage.setup = returned.to_value();
        }

        let (filled, secrets) =
            (stage.fill(job.case.scenario), &stage.secrets(job.checker.secrets, job.case.scenario.hooks()));
        let scenario = filled.as_ref().unwrap_or(job.case.scenario);
        let setup = &CallSetup::new(call_id.into(), scenario);
        let case = &Case { scenario, ..job.case.clone() };
        let job = Job { case, setup, checker: Checker { secrets, ..job.checker }, ..job };
        let mut conversation = match &filled {
            Ok(_) => self.converse(None, &job).await,
            Err(fault) => Conversation::broken(self.agent.channel(), fault.clone()),
        };
        let is_whole = conversation.had_every_turn(scenario);
        if let Some(finally) = scenario.finally.as_ref().filter(|_| runs_hooks && is_whole) {
            finally::fetch(finally, &mut conversation, &job).await;
        }
        let circumstances = conversation.circumstances.get_or_insert_default();
        circumstances.call_id = Some(call_id.into());
        circumstances.setup =
            matches!(stage.setup, Value::Object(_) | Value::Array(_)).then(|| Json::from(&stage.setup));

        let failure = if runs_hooks { stage.tear_down().await } else { None };
        let mut attempt = check(conversation, &job).await;
        failure.iter().for_each(|fault| job.checker.add_fault(&mut attempt, fault));
        attempt
    }

    async fn converse(&self, script: Option<&Script>, job: &Job<'_>) -> Conversation {
        let mut conversation = match &self.agent {
            agent if self.cannot_begin(job.case) => {
                Conversation { channel: agent.channel(), ..Conversation::default() }
            }
            Agent::Text(agent) => crate::text::converse(&**agent, job).await,
            Agent::Call(agent) => Box::pin(agent.converse(script, job)).await,
            Agent::Saved(run) => Box::pin(run.converse(job)).await,
        };
        let has_no_player = job.case.scenario.improviser().is_some() && !self.can_improvise();
        if conversation.exchanges.last().is_none_or(|last| has_no_player && last.faults.is_empty()) {
            conversation.exchanges.push(Exchange { index: conversation.exchanges.len(), ..Exchange::default() });
        }
        conversation
    }

    /// Whether the whole scenario must be skipped.
    fn cannot_begin(&self, Case { scenario, .. }: &Case<'_>) -> bool {
        (scenario.turns.is_empty() && scenario.improviser().is_some() && !self.can_improvise())
            || (scenario.is_outbound() && !self.agent.channel().takes_outbound)
    }
}

async fn check(conversation: Conversation, job: &Job<'_>) -> Attempt {
    job.consult_judge(&conversation).await;
    job.busy.during(|| job.checker.check(job.case, conversation))
}

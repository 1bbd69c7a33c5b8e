//! Fetches the backend's state after a conversation.

use std::time::{Duration, Instant};

use record::{Conversation, Fault, Json};
use serde_json::Value;
use suite::{Expectation, Finally};

use super::ReadyHook;
use crate::run::Job;

const USUAL_WITHIN_MS: u32 = 3000;
const INTERVAL: Duration = Duration::from_millis(250);

/// Adds the state to the conversation, or the reason why there is none.
pub(crate) async fn fetch(finally: &Finally, conversation: &mut Conversation, job: &Job<'_>) {
    let polled = job.stop.run_until_cancelled(poll(finally, conversation, job)).await;
    match polled.unwrap_or_else(|| Err(crate::stopped())) {
        Ok(state) => conversation.circumstances.get_or_insert_default().final_state = Some(Json::from(&state)),
        Err(fault) => conversation.break_off(fault),
    }
}

/// A right state must be seen twice running, since a duplicate comes just after its original. That something is absent
/// is known only when the time is up.
async fn poll(finally: &Finally, conversation: &Conversation, job: &Job<'_>) -> Result<Value, Fault> {
    let hook = ReadyHook::new("finally", finally.hook.clone(), job.case.suite);
    let deadline = Instant::now() + Duration::from_millis(finally.within_ms.unwrap_or(USUAL_WITHIN_MS).into());
    let expects_none =
        finally.expect.iter().any(|it| matches!(it.expectation, Expectation::BackendStateCount { value: 0, .. }));
    let mut was_right = false;
    loop {
        let is_last = Instant::now() >= deadline;
        let fetched = hook.run().await.and_then(|state| match state {
            Value::Object(_) | Value::Array(_) => Ok(state),
            other => Err(hook.fault(format_args!("it gave {other}, which is not a JSON object or list"))),
        });
        let is_right = fetched.as_ref().is_ok_and(|state| job.checker.accepts_state(job.case, conversation, state));
        if is_last || (is_right && was_right && !expects_none) {
            return fetched;
        }
        was_right = is_right;
        tokio::time::sleep(INTERVAL.min(deadline.saturating_duration_since(Instant::now()))).await;
    }
}

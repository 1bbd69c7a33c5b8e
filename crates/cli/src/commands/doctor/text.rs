//! The examination of a text agent.

use connect::text::TextAgent;
use record::{Fault, FaultKind, Message, Prompt, Reply, Role, Time};
use suite::Suite;

use super::{Chart, REACHABLE, summary};

/// Sends exactly what `run` would send for the suite's first line.
pub(super) async fn examine(agent: &dyn TextAgent, suite: &Suite, chart: &mut Chart) {
    let scenario = &suite.scenarios[0];
    let text = scenario.lines().next().unwrap_or(super::FALLBACK_LINE);
    let messages = [Message { role: Role::Customer, text: text.into(), at: Time::now() }];
    let reply = match agent.reply(&Prompt::new(suite, scenario, 0, &messages)).await {
        Ok(reply) => {
            chart.ok(REACHABLE);
            chart.ok("spoken");
            chart.secrets = chart.secrets.with_those_in(reply.evidence()).into_owned();
            chart.detail(&reply.spoken);
            reply
        }
        Err(Fault { kind: FaultKind::BlankReply, detail, .. }) => {
            chart.ok(REACHABLE);
            chart.failed("spoken", r#"answer with the words in a top-level string: {"spoken": "…"}"#, &detail);
            Reply::from_json(serde_json::from_str(&detail).unwrap_or_default())
        }
        Err(fault) => return chart.fault(REACHABLE, remedy(&fault), &fault),
    };
    summary::examine(reply.summary.as_ref(), chart);
}

fn remedy(fault: &Fault) -> &'static str {
    let has_status = |codes: &[&str]| codes.iter().any(|code| fault.detail.starts_with(&format!("HTTP {code}")));
    match fault.kind {
        FaultKind::Connection => "start the agent, and check the host and port",
        FaultKind::Timeout => "look for what the agent is waiting on, or raise the time limit",
        FaultKind::HttpStatus if has_status(&["401", "403"]) => "pass the agent's key with --api-key or --header",
        FaultKind::HttpStatus if has_status(&["3", "404", "405"]) => {
            "give the full URL of the route that takes the POST"
        }
        FaultKind::BadReply => "answer with one JSON object and nothing else",
        _ => "read the agent's own log for this request",
    }
}

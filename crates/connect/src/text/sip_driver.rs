use std::time::Duration;

use async_trait::async_trait;
use record::{Fault, FaultKind, Prompt, Reply};
use serde::Serialize;
use serde_json::Value;

use super::TextAgent;
use super::answer::spoken_reply;
use super::wire::{OUTPUT_CONTRACT, OutputContract, PROVIDER, TurnFields};
use crate::http::parse_json;
use crate::process;

/// A SIP agent reached through the user's own command, which is run once a turn.
#[derive(Debug)]
pub struct SipDriver {
    /// A shell command line.
    pub command: String,
    /// What the driver is told about the call.
    pub settings: SipSettings,
    /// How many more times to run a driver that fails.
    pub retries: u32,
}

/// What a driver is told about the call. We pass it on unread, apart from the time limit.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SipSettings {
    /// The address to dial.
    pub uri: String,
    /// An outbound proxy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy: Option<String>,
    /// The caller's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Where the driver should put recordings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub media_dir: Option<String>,
    /// The time limit of one attempt.
    pub call_timeout_ms: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    provider: &'static str,
    transport: &'static str,
    sip: &'a SipSettings,
    suite_name: &'a str,
    scenario_id: &'a str,
    scenario_title: &'a str,
    #[serde(flatten)]
    turn: TurnFields<'a>,
    output_contract: OutputContract,
}

#[async_trait]
impl TextAgent for SipDriver {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let request = Request {
            provider: PROVIDER,
            transport: "sip",
            sip: &self.settings,
            suite_name: prompt.suite_name,
            scenario_id: prompt.scenario_id,
            scenario_title: prompt.scenario_title,
            turn: prompt.into(),
            output_contract: OUTPUT_CONTRACT,
        };
        let line = serde_json::to_string(&request).expect("requests are plain data") + "\n";
        let mut attempt = 1;
        loop {
            match self.attempt(attempt, &line).await {
                Ok(json) => return well_formed(spoken_reply(json)?),
                Err(fault) if attempt > u64::from(self.retries) => return Err(fault),
                Err(_) => attempt += 1,
            }
        }
    }
}

impl SipDriver {
    async fn attempt(&self, attempt: u64, request: &str) -> Result<Value, Fault> {
        let SipSettings { uri, proxy, from, media_dir, call_timeout_ms } = &self.settings;
        let variables = [
            ("URI", Some(uri.clone())),
            ("PROXY", proxy.clone()),
            ("FROM", from.clone()),
            ("MEDIA_DIR", media_dir.clone()),
            ("CALL_TIMEOUT_MS", Some(call_timeout_ms.to_string())),
            ("DRIVER_RETRIES", Some(self.retries.to_string())),
            ("DRIVER_ATTEMPT", Some(attempt.to_string())),
            ("DRIVER_MAX_ATTEMPTS", Some((u64::from(self.retries) + 1).to_string())),
        ];
        let mut command = process::shell(&self.command);
        command.envs(
            variables.into_iter().filter_map(|(name, value)| Some((format!("VOICE_TESTOPS_SIP_{name}"), value?))),
        );
        let finished = process::run(command, request.as_bytes(), Duration::from_millis(*call_timeout_ms)).await?;
        let with_stderr = |fault: Fault| Fault::new(fault.kind, format!("{fault}\n{}", finished.stderr).trim_end());
        if !finished.status.success() {
            return Err(with_stderr(Fault::new(FaultKind::Driver, finished.status)));
        }
        parse_json(&finished.stdout).map_err(with_stderr)
    }
}

fn well_formed(reply: Reply) -> Result<Reply, Fault> {
    if reply.audio.is_some() && reply.audio_url().is_none() {
        Err(Fault::new(FaultKind::BadReply, "`audio` has no `url`"))
    } else if reply.voice_metrics.as_ref().is_some_and(|metrics| !metrics.is_object()) {
        Err(Fault::new(FaultKind::BadReply, "`voiceMetrics` is not an object"))
    } else {
        Ok(reply)
    }
}

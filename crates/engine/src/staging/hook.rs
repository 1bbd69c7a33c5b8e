//! Runs a suite's command or request.

use std::path::Path;
use std::time::Duration;

use connect::header::{HeaderMap, HeaderName};
use connect::{Endpoint, Method, process};
use record::{Fault, FaultKind};
use serde_json::Value;
use suite::{Hook, Suite};
use tokio::process::Command;

const USUAL_TIMEOUT_MS: u32 = 30_000;

/// A hook whose variables are filled.
#[derive(Clone)]
pub(crate) struct ReadyHook {
    hook: Hook,
    /// Such as `setup at suite.yaml:12`.
    label: String,
    suite_path: Box<Path>,
}

impl ReadyHook {
    pub(crate) fn new(key: &str, hook: Hook, suite: &Suite) -> Self {
        let label = format!("{key} at {}:{}", suite.path.display(), hook.position.line);
        Self { hook, label, suite_path: suite.path.as_path().into() }
    }

    /// Its output: JSON if that is what it is, else a text.
    pub(crate) async fn run(&self) -> Result<Value, Fault> {
        let limit = Duration::from_millis(self.hook.timeout_ms.unwrap_or(USUAL_TIMEOUT_MS).into());
        let output = match &self.hook.url {
            Some(url) => self.request(url, limit).await,
            None => self.command(limit).await,
        };
        let output = output.map_err(|fault| match fault.kind {
            FaultKind::Timeout => self.fault(format_args!("no answer within {fault}")),
            _ => self.fault(fault),
        })?;
        let text = String::from_utf8_lossy(&output);
        Ok(serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_else(|_| text.trim().into()))
    }

    pub(crate) fn fault(&self, problem: impl std::fmt::Display) -> Fault {
        Fault::new(FaultKind::Hook, format!("{}: {problem}", self.label))
    }

    async fn request(&self, url: &str, limit: Duration) -> Result<Vec<u8>, Fault> {
        let header = |(name, value): (&String, &String)| {
            let parsed = HeaderName::try_from(name).ok().zip(value.trim().try_into().ok());
            parsed.ok_or_else(|| crate::ours(format!("the header {name} is not valid")))
        };
        let headers: HeaderMap = self.hook.headers.iter().map(header).collect::<Result<_, _>>()?;
        let method = self.hook.method.as_deref().map_or(Ok(Method::POST), |name| name.to_uppercase().parse());
        let url = url.parse().map_err(|error| crate::ours(format!("the URL is not valid: {error}")))?;
        // Loading certificate roots would hold up the other conversations.
        let endpoint = crate::call::off_task(move || Endpoint::new(url, headers, limit)).await?;
        let (method, url) = (method.map_err(crate::ours)?, endpoint.url().clone());
        let request = match &self.hook.body {
            Some(body) => endpoint.json_request(method, url, body),
            None => endpoint.request(method, url),
        };
        endpoint.send(request).await?.bytes().await
    }

    async fn command(&self, limit: Duration) -> Result<Vec<u8>, Fault> {
        let (program, arguments) = self.hook.command.split_first().expect("a hook has a URL or a command");
        let beside = |name| std::path::absolute(suite::beside(&self.suite_path, name)).map_err(crate::ours);
        // Platforms differ on which folder a relative program is found from.
        let mut command = Command::new(if program.contains('/') { beside(program)? } else { program.into() });
        command.args(arguments).current_dir(beside(".")?);
        let input = self.hook.body.as_ref().map(Value::to_string).unwrap_or_default();
        let process::Finished { status, stdout, stderr } = process::run(command, input.as_bytes(), limit).await?;
        if status.success() {
            Ok(stdout)
        } else {
            Err(crate::ours(format!("{program} failed ({status}) {stderr}").trim_end()))
        }
    }
}

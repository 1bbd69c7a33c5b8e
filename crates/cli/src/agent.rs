//! The flags that name the agent under test, and the agent that they resolve to.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum};
use connect::Endpoint;
use connect::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use connect::text::{HttpAgent, OpenClawCustom, OpenClawResponses, SipDriver, SipSettings};
use engine::Agent;
use intake::{Replay, Transcript};
use record::{Secrets, TestedAgent};
use url::Url;

use crate::flags::{self, or_env};

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// The built-in demo agent
    LocalReceptionist,
    /// One JSON POST for each turn
    Http,
    /// An OpenClaw gateway, or a bridge to one
    Openclaw,
    /// A SIP call made by your own driver command
    Sip,
    /// The agent's side of a past call, replayed
    Transcript,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum OpenClawMode {
    /// Your own bridge
    Custom,
    /// The gateway's /v1/responses
    Responses,
}

#[derive(Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentFlags {
    /// How to reach the agent [default: local-receptionist; for `doctor`, http]
    #[arg(long, value_name = "KIND")]
    agent: Option<Kind>,
    /// The agent's full URL
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    endpoint: Option<String>,
    /// Sent as a bearer token [for openclaw, default: $OPENCLAW_API_KEY]
    #[arg(long, value_name = "KEY", value_parser = flags::text())]
    api_key: Option<String>,
    /// A header to send, as 'NAME: VALUE'; may be repeated
    #[arg(long, value_name = "HEADER", value_parser = flags::text())]
    header: Vec<String>,
    /// How long to wait for each answer
    #[arg(long, value_name = "MS", default_value = "60000")]
    timeout_ms: NonZeroU64,
    /// What an openclaw endpoint speaks
    #[arg(long, value_name = "MODE", default_value = "custom")]
    openclaw_mode: OpenClawMode,
    /// The call that the transcript agent replays
    #[arg(long, visible_alias = "input", value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    #[command(flatten)]
    sip: SipFlags,
}

#[derive(Args)]
#[command(next_help_heading = "SIP driver (each also read from $VOICE_TESTOPS_SIP_*)")]
struct SipFlags {
    /// A shell command that places the call, run once for each turn
    #[arg(long, value_name = "COMMAND", value_parser = flags::text())]
    sip_driver_command: Option<String>,
    /// The address to dial
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_uri: Option<String>,
    /// An outbound proxy
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_proxy: Option<String>,
    /// The caller's address
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_from: Option<String>,
    /// Where the driver should put recordings
    #[arg(long, value_name = "FOLDER", value_parser = flags::text())]
    sip_media_dir: Option<String>,
    /// The time limit of each attempt [default: 120000]
    #[arg(long, value_name = "MS")]
    sip_call_timeout_ms: Option<NonZeroU64>,
    /// How many more times to run a driver that fails [default: 0]
    #[arg(long, value_name = "N")]
    sip_driver_retries: Option<u32>,
}

/// An agent that is ready to be talked to.
pub struct Resolved {
    pub agent: Agent,
    pub tested: TestedAgent,
    pub secrets: Secrets,
}

impl AgentFlags {
    /// Checks the flags and prepares the agent. Nothing is sent.
    pub fn resolve(&self, default: Kind) -> Result<Resolved> {
        let kind = self.agent.unwrap_or(default);
        if self.agent.is_none() && default == Kind::LocalReceptionist {
            self.refuse_flags_of_other_agents()?;
        }
        let mut secrets = Secrets::default();
        let (agent, target) = match kind {
            Kind::LocalReceptionist => (Agent::text(reference::Receptionist), None),
            Kind::Http => {
                let (endpoint, shown) = self.http_endpoint(kind, self.api_key.clone(), &mut secrets)?;
                (Agent::text(HttpAgent(endpoint)), Some(shown))
            }
            Kind::Openclaw => {
                let key = or_env(self.api_key.clone(), "OPENCLAW_API_KEY")?;
                let (endpoint, shown) = self.http_endpoint(kind, key, &mut secrets)?;
                match self.openclaw_mode {
                    OpenClawMode::Custom => (Agent::text(OpenClawCustom(endpoint)), Some(shown)),
                    OpenClawMode::Responses => (Agent::text(OpenClawResponses(endpoint)), Some(shown)),
                }
            }
            Kind::Sip => {
                let driver = self.sip.driver(&mut secrets)?;
                let shown = secrets.mask(&driver.settings.uri).into_owned();
                (Agent::text(driver), Some(shown))
            }
            Kind::Transcript => {
                let path = self.transcript.as_ref().context("--agent transcript needs --transcript FILE")?;
                let transcript =
                    Transcript::parse(&suite::read_text(path)?).with_context(|| path.display().to_string())?;
                (Agent::text(Replay::new(&transcript)), Some(path.display().to_string()))
            }
        };
        Ok(Resolved { agent, tested: TestedAgent { kind: kind.to_string(), target }, secrets })
    }

    /// Without this, a forgotten `--agent` would test the demo agent and pass.
    fn refuse_flags_of_other_agents(&self) -> Result<()> {
        let given = [
            ("--endpoint", self.endpoint.is_some(), Kind::Http),
            ("--api-key", self.api_key.is_some(), Kind::Http),
            ("--header", !self.header.is_empty(), Kind::Http),
            ("--transcript", self.transcript.is_some(), Kind::Transcript),
            ("--sip-uri", self.sip.sip_uri.is_some(), Kind::Sip),
            ("--sip-driver-command", self.sip.sip_driver_command.is_some(), Kind::Sip),
        ];
        match given.into_iter().find(|(_, is_given, _)| *is_given) {
            Some((flag, _, kind)) => {
                bail!(
                    "{flag} needs --agent, such as `--agent {kind}`; without it the built-in demo agent would be tested"
                )
            }
            None => Ok(()),
        }
    }

    fn http_endpoint(&self, kind: Kind, key: Option<String>, secrets: &mut Secrets) -> Result<(Endpoint, String)> {
        let (url, shown) = self.url(kind, &["http", "https"], secrets)?;
        Ok((Endpoint::new(url, self.headers(key, secrets)?, self.timeout())?, shown))
    }

    fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.get())
    }

    fn url(&self, kind: Kind, schemes: &[&str], secrets: &mut Secrets) -> Result<(Url, String)> {
        let written = self.endpoint.as_ref().with_context(|| format!("--agent {kind} needs --endpoint URL"))?;
        let url = parse_url("--endpoint", written, schemes)?;
        let shown = secrets.add_url(&url);
        Ok((url, shown))
    }

    /// Errors never repeat a value, since it may be a key.
    fn headers(&self, key: Option<String>, secrets: &mut Secrets) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        if let Some(key) = key {
            let bearer = HeaderValue::from_str(&format!("Bearer {}", key.trim()));
            headers.insert(AUTHORIZATION, bearer.context("the API key holds a line break or a control character")?);
            secrets.add(&key);
        }
        for header in &self.header {
            let parts = header.find([':', '=']).map(|at| (header[..at].trim(), header[at + 1..].trim()));
            let (name, value) = parts.context("write --header as 'NAME: VALUE'")?;
            let name = HeaderName::try_from(name).context("write --header as 'NAME: VALUE'")?;
            if language::is_secret_key(name.as_str()) || value.len() >= 20 && !value.contains([' ', '/']) {
                secrets.add(value);
            }
            let value =
                HeaderValue::from_str(value).with_context(|| format!("the header {name} holds a control character"))?;
            headers.insert(name, value);
        }
        Ok(headers)
    }
}

/// Errors never repeat the URL, since it may hold a password.
pub fn parse_url(flag: &str, written: &str, schemes: &[&str]) -> Result<Url> {
    let url = Url::parse(written).ok().filter(|url| schemes.contains(&url.scheme()));
    url.ok_or_else(|| anyhow!("{flag} must be a full URL that starts with {}://", schemes.join(":// or ")))
}

impl SipFlags {
    fn driver(&self, secrets: &mut Secrets) -> Result<SipDriver> {
        let required = |flag: &Option<String>, name: &str, variable: &str| {
            or_env(flag.clone(), variable)?.with_context(|| format!("--agent sip needs {name} or {variable}"))
        };
        // The driver inherits it, and may print it when it fails.
        or_env::<String>(None, "VOICE_TESTOPS_SIP_PASSWORD")?.iter().for_each(|password| secrets.add(password));
        let call_timeout_ms = or_env(self.sip_call_timeout_ms, "VOICE_TESTOPS_SIP_CALL_TIMEOUT_MS")?;
        Ok(SipDriver {
            command: required(&self.sip_driver_command, "--sip-driver-command", "VOICE_TESTOPS_SIP_DRIVER_COMMAND")?,
            retries: or_env(self.sip_driver_retries, "VOICE_TESTOPS_SIP_DRIVER_RETRIES")?.unwrap_or(0),
            settings: SipSettings {
                uri: required(&self.sip_uri, "--sip-uri", "VOICE_TESTOPS_SIP_URI")?,
                proxy: or_env(self.sip_proxy.clone(), "VOICE_TESTOPS_SIP_PROXY")?,
                from: or_env(self.sip_from.clone(), "VOICE_TESTOPS_SIP_FROM")?,
                media_dir: or_env(self.sip_media_dir.clone(), "VOICE_TESTOPS_SIP_MEDIA_DIR")?,
                call_timeout_ms: call_timeout_ms.map_or(120_000, NonZeroU64::get),
            },
        })
    }
}

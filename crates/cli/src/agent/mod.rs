//! The flags that name the agent under test, and the agent that they resolve to.

mod call;
mod sip;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum};
use connect::Endpoint;
use connect::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use connect::text::{HttpAgent, OpenClawCustom, OpenClawResponses};
use engine::Agent;
use intake::{Replay, Transcript};
use record::{Secrets, TestedAgent};
use url::Url;

pub use self::call::CallFlags;
use self::sip::SipFlags;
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
    /// A real call, with us as Twilio: a Media Streams URL, or the voice webhook that names one
    TwilioWs,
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
    call: CallFlags,
    #[command(flatten)]
    sip: SipFlags,
}

/// An agent that is ready to be talked to.
pub struct Resolved {
    pub agent: Agent,
    pub tested: TestedAgent,
    pub secrets: Secrets,
}

impl AgentFlags {
    /// Checks the flags and prepares the agent. Nothing is sent. Calls will be saved under `report_folder`.
    pub fn resolve(&self, default: Kind, report_folder: PathBuf) -> Result<Resolved> {
        let kind = self.agent.unwrap_or(default);
        if kind == Kind::LocalReceptionist {
            self.refuse_flags_of_other_agents()?;
        }
        if kind != Kind::TwilioWs && self.call.asks_for_evidence() {
            bail!("--evidence-url is for calls; a text agent puts summary, tools and state in its reply");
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
            Kind::TwilioWs => {
                let (url, shown) = self.url(kind, &["ws", "wss", "http", "https"], &mut secrets)?;
                let headers = self.headers(self.api_key.clone(), &mut secrets)?;
                let speech = self.call.speech.resolve(&mut secrets)?;
                let agent = self.call.twilio(url, headers, self.timeout(), speech, report_folder, &mut secrets)?;
                (Agent::Call(Box::new(agent)), Some(shown))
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
                    "{flag} needs --agent to name your agent's kind, such as `{kind}`; the built-in demo agent would be tested"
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
            // A key may travel under any name.
            let is_public =
                ["accept", "content-", "user-agent", "origin", "host"].iter().any(|it| name.as_str().starts_with(it));
            if language::is_secret_key(name.as_str()) || value.len() >= 6 && !is_public {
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

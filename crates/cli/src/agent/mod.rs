//! The flags that name the agent under test, and the agent that they resolve to.

mod address;
mod call;
mod carriers;
mod chat;
mod http;
mod kind;
mod rooms;
mod sip;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use connect::line::Dialler;
use connect::text::{OpenClawCustom, OpenClawResponses, SessionAgent};
use engine::Agent;
use intake::Replay;
use record::{Secrets, TestedAgent};

pub use self::address::{Address, parse_url};
pub use self::call::{CallFlags, announce_cost};
use self::chat::ChatFlags;
use self::http::HttpFlags;
pub use self::kind::Kind;
use crate::call_choice::CallChoice;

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
    pub agent: Option<Kind>,
    #[command(flatten)]
    address: Address,
    /// What an openclaw endpoint speaks
    #[arg(long, value_name = "MODE", default_value = "custom")]
    openclaw_mode: OpenClawMode,
    /// The call that the transcript agent replays
    #[arg(long, visible_alias = "input", value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    #[command(flatten)]
    choice: CallChoice,
    #[command(flatten)]
    http: HttpFlags,
    #[command(flatten)]
    chat: ChatFlags,
    #[command(flatten)]
    call: CallFlags,
}

/// An agent that is ready to be talked to.
pub struct Resolved {
    pub agent: Agent,
    pub tested: TestedAgent,
    pub secrets: Secrets,
}

/// A connector, and its target as a report may show it.
pub enum Reached {
    Text(Box<dyn SessionAgent>, String),
    Line(Arc<dyn Dialler>, String),
}

impl AgentFlags {
    /// Checks the flags and prepares the agent. Nothing is sent. Calls will be saved under `report_folder`.
    pub fn resolve(&self, default: Kind, report_folder: PathBuf) -> Result<Resolved> {
        let (kind, mut secrets) = (self.agent.unwrap_or(default), Secrets::default());
        let misplaced = "--request-body, --reply-… and --capture are for --agent http";
        self.chat.refuse_unless_for(kind)?;
        ensure!(kind == Kind::Http || self.http == HttpFlags::default(), misplaced);
        let (agent, target) = match self.reach(kind, &mut secrets)? {
            Reached::Text(agent, target) => {
                let misplaced = "--evidence-url is for calls; a text agent puts summary, tools and state in its reply";
                ensure!(!self.call.asks_for_evidence(), misplaced);
                (Agent::Text(agent), target)
            }
            Reached::Line(dialler, target) => {
                let speech = self.call.speech.resolve(&mut secrets)?;
                let agent = self.call.agent(dialler, &self.address, speech, report_folder, &mut secrets)?;
                (Agent::Call(Box::new(agent)), target)
            }
        };
        let target = Some(target).filter(|target| !target.is_empty());
        Ok(Resolved { agent, tested: TestedAgent { kind: kind.to_string(), target }, secrets })
    }

    fn reach(&self, kind: Kind, secrets: &mut Secrets) -> Result<Reached> {
        match kind {
            Kind::LocalReceptionist => {
                self.refuse_flags_of_other_agents()?;
                Ok(Reached::Text(Box::new(reference::Receptionist), String::new()))
            }
            Kind::Http => self.http.reach(&self.address, secrets),
            Kind::Openclaw => {
                let (endpoint, shown) = self.address.or_vendor(None, "OPENCLAW_API_KEY")?.http(kind, secrets)?;
                Ok(match self.openclaw_mode {
                    OpenClawMode::Custom => Reached::Text(Box::new(OpenClawCustom(endpoint)), shown),
                    OpenClawMode::Responses => Reached::Text(Box::new(OpenClawResponses(endpoint)), shown),
                })
            }
            Kind::OpenaiChat | Kind::VapiChat | Kind::RetellChat | Kind::RetellLlm | Kind::TwilioRelay => {
                self.chat.reach(kind, &self.address, &self.call, secrets)
            }
            Kind::Transcript => {
                let path = self.transcript.as_ref().context("--agent transcript needs --transcript FILE")?;
                let transcript = self.choice.read(intake::Input::File(path))?;
                Ok(Reached::Text(Box::new(Replay::new(&transcript)), path.display().to_string()))
            }
            _ => self.call.reach(kind, &self.address, secrets),
        }
    }

    /// Without this, a forgotten `--agent` would test the demo agent and pass.
    fn refuse_flags_of_other_agents(&self) -> Result<()> {
        let given = [
            ("--endpoint", self.address.endpoint.is_some(), Kind::Http),
            ("--api-key", self.address.api_key.is_some(), Kind::Http),
            ("--header", !self.address.header.is_empty(), Kind::Http),
            ("--assistant-id", self.address.assistant_id.is_some(), Kind::VapiChat),
            ("--transcript", self.transcript.is_some(), Kind::Transcript),
            ("--sip-uri", self.call.sip.sip_uri.is_some(), Kind::Sip),
            ("--sip-driver-command", self.call.sip.sip_driver_command.is_some(), Kind::Sip),
            ("--line-command", self.call.rooms.line_command.is_some(), Kind::Stdio),
            ("--livekit-api-secret", self.call.rooms.livekit_api_secret.is_some(), Kind::Livekit),
            ("--livekit-python", self.call.rooms.livekit_python.is_some(), Kind::Livekit),
            ("--guild", self.call.rooms.guild.is_some(), Kind::Discord),
            ("--to", self.call.to.is_some(), Kind::TwilioOutbound),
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
}

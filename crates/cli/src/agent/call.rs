//! The flags of an agent that is dialled.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use connect::Endpoint;
use connect::header::HeaderMap;
use connect::line::Dialler;
use engine::CallAgent;
use providers::Speech;
use record::Secrets;
use url::Url;

use super::carriers::CarrierFlags;
use super::rooms::RoomFlags;
use super::sip::SipFlags;
use super::{Address, Kind, Reached, parse_url};
use crate::flags;
use crate::speech::SpeechFlags;
use crate::terminal::say;

#[derive(Args)]
#[command(next_help_heading = "Calls")]
pub struct CallFlags {
    /// A custom parameter of the stream; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::key_value)]
    pub param: Vec<(String, String)>,
    /// The caller's number
    #[arg(long, value_name = "NUMBER", value_parser = flags::text())]
    pub from: Option<String>,
    /// The number dialled
    #[arg(long, value_name = "NUMBER", value_parser = flags::text())]
    pub to: Option<String>,
    /// Where to listen for the calls that the agent places, and for SIP, as HOST:PORT
    #[arg(long, value_name = "ADDRESS")]
    pub listen: Option<std::net::SocketAddr>,
    /// Is sent {callId, scenarioId, turnIndex} after each turn, and returns its summary, tools and state
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    evidence_url: Option<String>,
    #[command(flatten)]
    pub carriers: CarrierFlags,
    #[command(flatten)]
    pub(super) sip: SipFlags,
    #[command(flatten)]
    pub(super) rooms: RoomFlags,
    #[command(flatten)]
    pub speech: SpeechFlags,
}

impl CallFlags {
    pub(super) fn asks_for_evidence(&self) -> bool {
        self.evidence_url.is_some()
    }

    pub(super) fn note_secret_params(&self, secrets: &mut Secrets) {
        self.param.iter().filter(|(name, _)| language::is_secret_key(name)).for_each(|(_, value)| secrets.add(value));
    }

    /// The connector of a kind that places calls.
    pub fn reach(&self, kind: Kind, address: &Address, secrets: &mut Secrets) -> Result<Reached> {
        self.note_secret_params(secrets);
        match kind {
            Kind::TwilioWs
            | Kind::TelnyxWs
            | Kind::PlivoWs
            | Kind::ExotelWs
            | Kind::PipecatWs
            | Kind::VapiWs
            | Kind::TwilioOutbound => self.carriers.reach(kind, address, self, secrets),
            Kind::Sip => self.sip.reach(address, self, secrets),
            Kind::Livekit | Kind::Discord | Kind::Stdio => self.rooms.reach(kind, address, self, secrets),
            _ => bail!("`{kind}` is reached as text, and places no call"),
        }
    }

    pub fn agent(
        &self,
        dialler: Arc<dyn Dialler>,
        address: &Address,
        speech: Arc<Speech>,
        report_folder: PathBuf,
        secrets: &mut Secrets,
    ) -> Result<CallAgent> {
        Ok(CallAgent { evidence: self.evidence(address, secrets)?, ..CallAgent::new(dialler, speech, report_folder) })
    }

    fn evidence(&self, address: &Address, secrets: &mut Secrets) -> Result<Option<Endpoint>> {
        let Some(written) = &self.evidence_url else { return Ok(None) };
        let url = parse_url("--evidence-url", written, &["http", "https"])?;
        secrets.add_url(&url);
        // The agent's credentials go to the agent's own server and nowhere else.
        let agent = address.endpoint.as_deref().and_then(|written| Url::parse(written).ok());
        let is_same_server = agent
            .is_some_and(|it| (url.host(), url.port_or_known_default()) == (it.host(), it.port_or_known_default()));
        let headers = if is_same_server { address.headers(secrets)? } else { HeaderMap::new() };
        Ok(Some(Endpoint::new(url, headers, address.timeout())?))
    }
}

/// Says what is about to be spent, if calls cost money.
pub fn announce_cost(dialler: &dyn Dialler, calls: usize, retries: u32) {
    if dialler.is_paid() {
        let at_most = if retries > 0 {
            format!(", or up to {} with retries", calls * (retries as usize + 1))
        } else {
            String::new()
        };
        say!("About to place {calls} paid {}{at_most}.", if calls == 1 { "call" } else { "calls" });
    }
}

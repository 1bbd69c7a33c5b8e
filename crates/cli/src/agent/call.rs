//! The flags of an agent that is dialled.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use connect::Endpoint;
use connect::header::HeaderMap;
use connect::twilio::Twilio;
use engine::CallAgent;
use providers::Speech;
use record::Secrets;
use url::Url;

use super::parse_url;
use crate::flags::{self, or_env};
use crate::speech::SpeechFlags;

#[derive(Args)]
#[command(next_help_heading = "Calls")]
pub struct CallFlags {
    /// A custom parameter of the stream; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::key_value)]
    pub param: Vec<(String, String)>,
    /// The caller's number
    #[arg(long, value_name = "NUMBER", value_parser = flags::text())]
    from: Option<String>,
    /// The number dialled
    #[arg(long, value_name = "NUMBER", value_parser = flags::text())]
    to: Option<String>,
    /// Signs requests with X-Twilio-Signature [default: $TWILIO_AUTH_TOKEN]
    #[arg(long, value_name = "TOKEN", value_parser = flags::text())]
    twilio_auth_token: Option<String>,
    /// The account that the agent expects [default: $TWILIO_ACCOUNT_SID, else a made-up one]
    #[arg(long, value_name = "SID", value_parser = flags::text())]
    twilio_account_sid: Option<String>,
    /// The endpoint as the agent knows it, such as its public URL, to sign in place of --endpoint
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    signed_url: Option<String>,
    /// Is sent {callId, scenarioId, turnIndex} after each turn, and returns its summary, tools and state
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    evidence_url: Option<String>,
    #[command(flatten)]
    pub speech: SpeechFlags,
}

impl CallFlags {
    pub(super) fn asks_for_evidence(&self) -> bool {
        self.evidence_url.is_some()
    }

    pub fn twilio(
        &self,
        endpoint: Url,
        headers: HeaderMap,
        timeout: Duration,
        speech: Arc<Speech>,
        report_folder: PathBuf,
        secrets: &mut Secrets,
    ) -> Result<CallAgent> {
        let auth_token = or_env(self.twilio_auth_token.clone(), "TWILIO_AUTH_TOKEN")?;
        anyhow::ensure!(
            self.signed_url.is_none() || auth_token.is_some(),
            "--signed-url needs --twilio-auth-token or TWILIO_AUTH_TOKEN"
        );
        let secret_parameters =
            self.param.iter().filter(|(name, _)| language::is_secret_key(name)).map(|(_, value)| value);
        auth_token.iter().chain(secret_parameters).for_each(|secret| secrets.add(secret));
        let evidence = self.evidence(&endpoint, &headers, timeout, secrets)?;
        let carrier = Twilio {
            endpoint,
            headers,
            parameters: self.param.iter().cloned().collect(),
            from: self.from.clone(),
            to: self.to.clone(),
            account_sid: or_env(self.twilio_account_sid.clone(), "TWILIO_ACCOUNT_SID")?,
            auth_token,
            signed_url: self.signed_url.clone(),
            connect_timeout: timeout,
        };
        Ok(CallAgent { evidence, ..CallAgent::new(Arc::new(carrier), speech, report_folder) })
    }

    fn evidence(
        &self,
        agent: &Url,
        headers: &HeaderMap,
        timeout: Duration,
        secrets: &mut Secrets,
    ) -> Result<Option<Endpoint>> {
        let Some(written) = &self.evidence_url else { return Ok(None) };
        let url = parse_url("--evidence-url", written, &["http", "https"])?;
        secrets.add_url(&url);
        // The agent's credentials go to the agent's own server and nowhere else.
        let is_same_server = (url.host(), url.port_or_known_default()) == (agent.host(), agent.port_or_known_default());
        Ok(Some(Endpoint::new(url, if is_same_server { headers.clone() } else { HeaderMap::new() }, timeout)?))
    }
}

//! What each kind of agent needs to be reached.

use anyhow::{Result, bail, ensure};
use record::Secrets;

use super::Flags;
use crate::agent::{Kind, parse_url};

const HTTP: &[&str] = &["http", "https"];
const SOCKET: &[&str] = &["ws", "wss"];
const EITHER: &[&str] = &["ws", "wss", "http", "https"];

/// The value of a flag.
pub(super) enum Setting {
    Text(String),
    /// The variable that holds it. An id or a number is never made up, since a run would use it.
    Variable(String),
}

/// The flags and variables of one kind.
pub(super) struct Stack {
    pub kind: Kind,
    /// By flag, without the dashes.
    pub settings: Vec<(&'static str, Setting)>,
    /// The variables that the kind reads by itself, and cannot do without.
    required: &'static [&'static str],
    /// Those that it reads if they are set.
    pub optional: &'static [&'static str],
}

impl Stack {
    pub fn new(flags: &Flags) -> Result<Self> {
        let kind = flags.stack;
        let mut settings =
            Vec::from_iter((kind != Kind::LocalReceptionist).then(|| ("agent", text(&kind.to_string()))));
        settings.extend(endpoint(flags)?.map(|value| ("endpoint", value)));
        settings.extend(own_settings(kind));
        let (required, optional): (&[_], &[_]) = match kind {
            Kind::Openclaw => (&[], &["OPENCLAW_API_KEY"]),
            Kind::OpenaiChat => (&[], &["OPENAI_API_KEY"]),
            Kind::VapiChat | Kind::VapiWs => (&["VAPI_API_KEY"], &[]),
            Kind::RetellChat => (&["RETELL_API_KEY"], &[]),
            Kind::TwilioRelay | Kind::TwilioWs => (&[], &["TWILIO_AUTH_TOKEN"]),
            Kind::TwilioOutbound => (&["TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN"], &[]),
            Kind::Sip => (&[], &["VOICE_TESTOPS_SIP_USERNAME", "VOICE_TESTOPS_SIP_PASSWORD"]),
            Kind::Livekit => (&["LIVEKIT_API_KEY", "LIVEKIT_API_SECRET"], &[]),
            Kind::Discord => (&["DISCORD_TESTER_TOKEN"], &[]),
            _ => (&[], &[]),
        };
        Ok(Self { kind, settings, required, optional })
    }

    /// The variables that must be set before a run.
    pub fn required(&self) -> Vec<&str> {
        let named = self.settings.iter().filter_map(|(_, value)| match value {
            Setting::Variable(name) => Some(name.as_str()),
            Setting::Text(_) => None,
        });
        named.chain(self.required.iter().copied()).collect()
    }

    /// All the variables that a run reads.
    pub fn variables(&self) -> Vec<&str> {
        [&self.required(), self.optional].concat()
    }

    /// The flags for a shell, each after a space.
    pub fn flags(&self) -> Result<String> {
        let written = self.settings.iter().map(|(flag, value)| match value {
            Setting::Text(text) => Ok(format!(" --{flag} {}", shlex::try_quote(text)?)),
            Setting::Variable(name) => Ok(format!(" --{flag} \"${name}\"")),
        });
        written.collect()
    }

    pub fn is_call(&self) -> bool {
        use Kind::*;
        match self.kind {
            LocalReceptionist | Http | Openclaw | OpenaiChat | VapiChat | RetellChat | RetellLlm | TwilioRelay
            | Transcript => false,
            TwilioWs | TelnyxWs | PlivoWs | ExotelWs | PipecatWs | VapiWs | TwilioOutbound | Sip | Livekit
            | Discord | Stdio => true,
        }
    }

    /// Whether the agent is to be found on the machine that runs the suite.
    pub fn is_local(&self) -> bool {
        let names_loopback = |url: &str| ["localhost", "127.0.0.1"].iter().any(|host| url.contains(host));
        self.settings.iter().any(|setting| matches!(setting, ("endpoint", Setting::Text(url)) if names_loopback(url)))
    }

    /// Whether a reply can carry the agent's own `summary`.
    pub fn shows_summary(&self) -> bool {
        matches!(self.kind, Kind::LocalReceptionist | Kind::Http | Kind::Openclaw)
    }

    /// What else to know before the first run.
    pub fn note(&self) -> Option<&'static str> {
        Some(match self.kind {
            Kind::OpenaiChat => "To test a prompt on a bare model, add --system-prompt FILE.",
            Kind::VapiChat | Kind::RetellChat | Kind::VapiWs => "Each run is charged to your account.",
            Kind::TwilioOutbound => "Each run places a paid call. TUNNEL_URL must lead to port 3344 of this machine.",
            Kind::Transcript => "Save a past call as call.txt, with lines that start `Customer:` and `Agent:`.",
            Kind::Livekit => "It needs Python 3.10 or later, with `pip install livekit livekit-api`.",
            Kind::Discord => "It needs a build of voice-testops with `--features discord`.",
            Kind::Stdio => "Replace ./bridge with the command that carries the call's audio.",
            _ => return None,
        })
    }
}

fn text(value: &str) -> Setting {
    Setting::Text(value.into())
}

fn variable(name: &str) -> Setting {
    Setting::Variable(name.into())
}

fn own_settings(kind: Kind) -> Vec<(&'static str, Setting)> {
    match kind {
        Kind::Openclaw => vec![("openclaw-mode", text("responses"))],
        Kind::OpenaiChat => vec![("assistant-id", variable("AGENT_MODEL"))],
        Kind::VapiChat | Kind::VapiWs => vec![("assistant-id", variable("VAPI_ASSISTANT_ID"))],
        Kind::RetellChat => vec![("assistant-id", variable("RETELL_AGENT_ID"))],
        Kind::Transcript => vec![("transcript", text("call.txt"))],
        Kind::TwilioOutbound => vec![
            ("from", variable("TWILIO_NUMBER")),
            ("to", variable("AGENT_NUMBER")),
            ("public-url", variable("TUNNEL_URL")),
        ],
        Kind::Discord => vec![("guild", variable("DISCORD_GUILD_ID")), ("channel", variable("DISCORD_CHANNEL_ID"))],
        Kind::Stdio => vec![("line-command", text("./bridge"))],
        _ => Vec::new(),
    }
}

fn endpoint(flags: &Flags) -> Result<Option<Setting>> {
    let is_named = flags.endpoint.is_some() || flags.endpoint_env.is_some();
    let (schemes, usual) = match flags.stack {
        Kind::Http => (HTTP, Some(text("http://localhost:3000/api/voice-agent"))),
        Kind::Openclaw => (HTTP, Some(text("http://localhost:3000/v1/responses"))),
        Kind::OpenaiChat => (HTTP, Some(text("http://localhost:8000/v1"))),
        Kind::VapiChat | Kind::RetellChat | Kind::VapiWs => (HTTP, None),
        Kind::RetellLlm => (SOCKET, Some(text("ws://localhost:8080/llm-websocket"))),
        Kind::TwilioRelay | Kind::TwilioWs => (EITHER, Some(text("http://localhost:3000/voice"))),
        Kind::TelnyxWs | Kind::PlivoWs | Kind::ExotelWs | Kind::PipecatWs => {
            (SOCKET, Some(text("ws://localhost:7860/ws")))
        }
        Kind::Sip => (&["sip"][..], Some(text("sip:agent@127.0.0.1:5060"))),
        Kind::Livekit => (EITHER, Some(variable("LIVEKIT_URL"))),
        Kind::LocalReceptionist if is_named && (flags.with_ci || flags.has_profile()) => {
            bail!("an endpoint needs --stack to name your agent's kind, such as `http`; the demo agent would be tested")
        }
        Kind::LocalReceptionist => return Ok(None),
        Kind::Transcript | Kind::TwilioOutbound | Kind::Discord | Kind::Stdio => {
            ensure!(!is_named, "--stack {} takes no endpoint", flags.stack);
            return Ok(None);
        }
    };
    Ok(match (&flags.endpoint_env, &flags.endpoint) {
        (Some(name), _) => Some(variable(name)),
        (None, Some(written)) => {
            let url = parse_url("--endpoint", written, schemes)?;
            let is_public = Secrets::default().add_url(&url) == url.as_str();
            ensure!(is_public, "--endpoint holds a credential, which must not be committed; use --endpoint-env NAME");
            Some(text(written.trim()))
        }
        (None, None) => usual,
    })
}

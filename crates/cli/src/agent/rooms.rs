//! The flags of `stdio`, `livekit` and `discord`.

use std::num::NonZeroU64;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use record::Secrets;
use rooms::{Bridge, BridgeSettings, Discord, LiveKit};
use suite::Connect;

use super::{Address, CallFlags, Kind, Reached};
use crate::flags::{self, or_env};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const NO_DISCORD: &str = "this build has no Discord. Install libopus and pkg-config (or cmake), then in the source \
    folder run `cargo install --locked --path crates/cli --features discord`";

#[derive(Args)]
#[command(next_help_heading = "Stdio, LiveKit and Discord")]
pub struct RoomFlags {
    /// The bridge that the shell runs for each call of --agent stdio
    #[arg(long, value_name = "COMMAND", value_parser = flags::text())]
    pub line_command: Option<String>,
    /// Samples a second, to and from a stdio or LiveKit bridge
    #[arg(long, value_name = "HZ", default_value = "16000")]
    #[arg(value_parser = PossibleValuesParser::new(["8000", "16000", "24000", "48000"]).try_map(|rate| rate.parse::<u32>()))]
    line_rate: u32,
    /// Signs LiveKit tokens, with --api-key [default: $LIVEKIT_API_SECRET]
    #[arg(long, value_name = "SECRET", value_parser = flags::text())]
    pub livekit_api_secret: Option<String>,
    /// A Python that has the packages livekit and livekit-api [default: python3]
    #[arg(long, value_name = "PROGRAM", value_parser = flags::text())]
    pub livekit_python: Option<String>,
    /// The Discord server's id
    #[arg(long, value_name = "ID")]
    pub guild: Option<NonZeroU64>,
    /// The id of its voice channel
    #[arg(long, value_name = "ID")]
    channel: Option<NonZeroU64>,
    /// The agent's Discord user id [default: everyone in the channel is heard]
    #[arg(long, value_name = "ID")]
    target_user: Option<NonZeroU64>,
    /// The token of the bot that plays the caller [default: $DISCORD_TESTER_TOKEN]
    #[arg(long, value_name = "TOKEN", value_parser = flags::text())]
    discord_token: Option<String>,
}

impl RoomFlags {
    pub fn reach(&self, kind: Kind, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        let defaults = Connect {
            from: call.from.clone(),
            to: call.to.clone(),
            params: call.param.iter().cloned().collect(),
            assistant_id: address.assistant_id.clone(),
            ..Connect::default()
        };
        let settings = BridgeSettings { rate: self.line_rate, timeout: address.timeout(), defaults };
        match kind {
            Kind::Livekit => self.livekit(address, settings, secrets),
            Kind::Discord => self.discord(secrets),
            _ => {
                let command = self.line_command.clone().context("--agent stdio needs --line-command COMMAND")?;
                // The command may hold keys, so reports leave it out.
                Ok(Reached::Line(Arc::new(Bridge::shell(command, settings)), String::new()))
            }
        }
    }

    fn livekit(&self, address: &Address, settings: BridgeSettings, secrets: &mut Secrets) -> Result<Reached> {
        let url = or_env(address.endpoint.clone(), "LIVEKIT_URL")?;
        let url = url.context("--agent livekit needs --endpoint URL or LIVEKIT_URL")?;
        let address = Address { endpoint: Some(url), ..address.clone() };
        let (url, shown) = address.url(Kind::Livekit, &["wss", "ws", "https", "http"], secrets)?;
        let server = LiveKit {
            url: url.into(),
            api_key: key(Kind::Livekit, &address.api_key, "--api-key", "LIVEKIT_API_KEY", secrets)?,
            api_secret: key(
                Kind::Livekit,
                &self.livekit_api_secret,
                "--livekit-api-secret",
                "LIVEKIT_API_SECRET",
                secrets,
            )?,
            python: self.livekit_python.clone().unwrap_or(PYTHON.into()),
        };
        Ok(Reached::Line(Arc::new(server.bridge(settings)), shown))
    }

    fn discord(&self, secrets: &mut Secrets) -> Result<Reached> {
        let dialler = Discord::DIALLER.context(NO_DISCORD)?;
        let (guild, channel) =
            self.guild.zip(self.channel).context("--agent discord needs --guild ID and --channel ID")?;
        let token = key(Kind::Discord, &self.discord_token, "--discord-token", "DISCORD_TESTER_TOKEN", secrets)?;
        let settings =
            Discord { gateway: Discord::GATEWAY.into(), token, guild, channel, target_user: self.target_user };
        Ok(Reached::Line(dialler(settings), format!("{guild}/{channel}")))
    }
}

fn key(kind: Kind, given: &Option<String>, flag: &str, variable: &str, secrets: &mut Secrets) -> Result<String> {
    let key = or_env(given.clone(), variable)?.with_context(|| format!("--agent {kind} needs {flag} or {variable}"))?;
    secrets.add(key.trim());
    Ok(key.trim().into())
}

//! The main gateway, which lets our bot into a voice channel and names that channel's server.

use std::num::NonZeroU64;
use std::time::Duration;

use futures_util::StreamExt;
use record::Fault;
use serde_json::{Value, json};
use songbird::ConnectionInfo;
use twilight_gateway::{CloseFrame, Config, ConfigBuilder, Intents, Message, Shard, ShardId};

use super::Discord;
use crate::ours;

const VOICE_STATE_UPDATE: u8 = 4;
const LEAVE_LIMIT: Duration = Duration::from_secs(2);

/// Calls share one, as it spaces their logins as Discord demands.
pub async fn config(settings: &Discord) -> Result<Config, Fault> {
    // Neither library chooses its cryptography. It fails if a choice was made already, which is as good.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let (token, url) = (settings.token.clone(), settings.gateway.clone());
    let build = || ConfigBuilder::new(token, Intents::GUILDS | Intents::GUILD_VOICE_STATES).proxy_url(url).build();
    // It reads the certificate roots from files.
    tokio::task::spawn_blocking(build).await.map_err(ours)
}

pub struct Gateway {
    shard: Shard,
    guild: NonZeroU64,
}

impl Gateway {
    pub fn new(config: Config, guild: NonZeroU64) -> Self {
        Self { shard: Shard::with_config(ShardId::ONE, config), guild }
    }

    pub async fn join(&mut self, channel: NonZeroU64) -> Result<ConnectionInfo, Fault> {
        let (mut user, mut session, mut server) = (None, None, None);
        loop {
            let event = self.next_event().await?;
            let data = &event["d"];
            let text = |key| data[key].as_str().map(String::from);
            match event["t"].as_str() {
                Some("READY") => {
                    let mut guilds = data["guilds"].as_array().into_iter().flatten();
                    if !guilds.any(|guild| id(&guild["id"]) == Some(self.guild)) {
                        return Err(ours(format!("the tester's bot has not been added to the server {}", self.guild)));
                    }
                    user = id(&data["user"]["id"]);
                    self.move_to(Some(channel));
                }
                Some("VOICE_STATE_UPDATE")
                    if id(&data["user_id"]) == user && id(&data["channel_id"]) == Some(channel) =>
                {
                    if ["mute", "deaf", "suppress"].iter().any(|bar| data[bar] == true) {
                        return Err(ours(format!(
                            "the tester's bot is muted or deafened in {channel}, or may not speak"
                        )));
                    }
                    session = text("session_id");
                }
                Some("VOICE_SERVER_UPDATE") => server = text("endpoint").zip(text("token")),
                _ => {}
            }
            if let (Some(user), Some(session_id), Some((endpoint, token))) = (user, session.clone(), server.clone()) {
                let (channel_id, guild_id, user_id) = (channel.into(), self.guild.into(), user.into());
                return Ok(ConnectionInfo { channel_id, endpoint, guild_id, session_id, token, user_id });
            }
        }
    }

    /// Keeps the session alive. The shard resumes by itself after all but a fatal close.
    pub async fn stay(&mut self) -> Fault {
        while self.shard.next().await.is_some() {}
        ours("Discord ended the session of the tester's bot")
    }

    pub async fn leave(mut self) {
        if !self.shard.state().is_identified() {
            return;
        }
        let leaving = async {
            self.move_to(None);
            // A close would overtake the request, so wait until it has had its effect.
            while let Ok(event) = self.next_event().await
                && !(event["t"] == "VOICE_STATE_UPDATE" && event["d"]["channel_id"].is_null())
            {}
        };
        let _ = tokio::time::timeout(LEAVE_LIMIT, leaving).await;
        self.shard.close(CloseFrame::NORMAL);
        let _ = tokio::time::timeout(LEAVE_LIMIT, async { while self.next_event().await.is_ok() {} }).await;
    }

    fn move_to(&self, channel: Option<NonZeroU64>) {
        let (guild, channel) = (self.guild.to_string(), channel.map(|id| id.to_string()));
        let state = json!({"guild_id": guild, "channel_id": channel, "self_mute": false, "self_deaf": false});
        self.shard.send(json!({"op": VOICE_STATE_UPDATE, "d": state}).to_string());
    }

    async fn next_event(&mut self) -> Result<Value, Fault> {
        match self.shard.next().await {
            Some(Ok(Message::Text(text))) => serde_json::from_str(&text).map_err(ours),
            Some(Ok(Message::Close(Some(CloseFrame { code: 4004, .. })))) => {
                Err(ours("Discord refused the token of the tester's bot"))
            }
            Some(Ok(Message::Close(Some(CloseFrame { code, reason })))) => {
                Err(ours(format!("Discord closed its gateway with code {code} {reason}").trim_end()))
            }
            Some(Ok(Message::Close(None))) | None => Err(ours("Discord closed its gateway")),
            Some(Err(error)) => {
                let cause = std::error::Error::source(&error).unwrap_or(&error);
                Err(ours(format!("cannot reach Discord's gateway: {cause}")))
            }
        }
    }
}

fn id(value: &Value) -> Option<NonZeroU64> {
    value.as_str()?.parse().ok()
}

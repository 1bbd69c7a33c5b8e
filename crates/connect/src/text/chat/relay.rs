//! A ConversationRelay app, with us as Twilio.

use std::time::Duration;

use async_trait::async_trait;
use language::{Intent, Mention, Utterance};
use record::{CallSetup, Channel, Fault, FaultKind, Prompt, Reply};
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Draft, destination, parsed};
use super::listener::{Listener, Patience, Platform, Progress, malformed};
use crate::socket::Socket;
use crate::text::{Session, SessionAgent};
use crate::twilio::{Reached, Twilio};

const SSML_TAGS: [&str; 10] = ["break", "emphasis", "lang", "p", "phoneme", "prosody", "s", "say-as", "speak", "sub"];
const TRANSFER_WORDS: [&str; 7] = ["handoff", "hand-off", "transfer", "escalat", "connect", "human", "转接"];
const ENDING_WORDS: [&str; 9] =
    ["end", "ended", "hang", "hangup", "complete", "completed", "done", "finished", "goodbye"];

/// Calls a ConversationRelay app through its voice webhook, or at its socket.
pub struct TwilioRelay(pub Twilio);

#[async_trait]
impl SessionAgent for TwilioRelay {
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        let Reached { mut socket, call, mut attributes, parameters } = self.0.reach(setup, "ConversationRelay").await?;
        let opening = json!({
            "type": "setup",
            "sessionId": format!("VX{:032x}", fastrand::u128(..)),
            "accountSid": call.account,
            "callSid": call.id,
            "parentCallSid": "",
            "from": call.from,
            "to": call.to,
            "forwardedFrom": "",
            "callerName": "",
            "callType": "PSTN",
            "direction": call.direction,
            "callStatus": "RINGING",
            "customParameters": parameters,
        });
        socket.send(opening.to_string())?;
        let mut listener = Listener::new(socket, Relay::default(), Patience::new(setup, self.0.connect_timeout));
        // Twilio speaks this itself. The app may greet as well, or instead.
        let welcome = attributes.remove("welcomeGreeting").unwrap_or_default();
        let Patience { greeting, end_of_turn, .. } = listener.patience;
        let own = listener.greeting(if welcome.is_empty() { greeting } else { greeting.min(end_of_turn) }).await?;
        let greeting = without_ssml(&format!("{welcome} {own}"));
        let language = attributes.remove("transcriptionLanguage").or(attributes.remove("language"));
        Ok(Box::new(Call { listener, greeting, language }))
    }

    fn shows(&self) -> Channel {
        Channel {
            // Without the TwiML there is no knowing what Twilio would have said.
            shows_greeting: self.0.endpoint.scheme().starts_with("http"),
            shows_transfers: true,
            shows_hang_ups: true,
            streams: true,
            ..Channel::WORDS
        }
    }
}

struct Call {
    listener: Listener<Relay>,
    greeting: String,
    language: Option<String>,
}

#[async_trait]
impl Session for Call {
    fn greeting(&self) -> Option<&str> {
        Some(self.greeting.as_str()).filter(|words| !words.is_empty())
    }

    async fn reply(&mut self, Prompt { customer_text, .. }: &Prompt<'_>) -> Result<Reply, Fault> {
        let written_in = if customer_text.contains(language::is_han) { "zh-CN" } else { "en-US" };
        let lang = self.language.as_deref().unwrap_or(written_in);
        let request = json!({"type": "prompt", "voicePrompt": customer_text, "lang": lang, "last": true});
        self.listener.platform.has_played = false;
        match self.listener.ask(&request).await.and_then(Draft::finish_streamed) {
            Err(fault) if fault.kind == FaultKind::NoReply && self.listener.platform.has_played => {
                Err(Fault::new(FaultKind::Tester, "the agent only played an audio file, which a text run cannot hear"))
            }
            reply => reply.map(|reply| Reply { spoken: without_ssml(&reply.spoken), ..reply }),
        }
    }

    async fn close(&mut self) {
        self.listener.socket.close(None).await;
    }
}

#[derive(Default)]
struct Relay {
    has_played: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum FromApp {
    Text {
        token: String,
        last: Option<bool>,
    },
    Play,
    End {
        handoff_data: Option<String>,
    },
    #[serde(other)]
    Other,
}

impl Platform for Relay {
    fn take(&mut self, message: &Value, draft: &mut Draft, _: &mut Socket) -> Result<Progress, Fault> {
        Ok(match FromApp::deserialize(message).map_err(|error| malformed(error, message))? {
            FromApp::Text { token, last: Some(true) } => {
                draft.add_token(&token);
                draft.note_progress();
                draft.end_sentence();
                Progress::Complete
            }
            FromApp::Text { token, .. } => {
                draft.add_token(&token);
                Progress::Partial
            }
            FromApp::Play => {
                self.has_played = true;
                Progress::Partial
            }
            FromApp::End { handoff_data } => {
                draft.transferred_to = handoff_data.and_then(transfer_in);
                draft.ended_call = draft.transferred_to.is_none();
                if !draft.has_words() {
                    draft.note_progress();
                }
                Progress::Complete
            }
            FromApp::Other => Progress::None,
        })
    }

    /// `end` cuts speech short, so apps hold it back until their last words have had time to play.
    fn linger(&self, said: &Utterance, patience: &Patience) -> Duration {
        let text = said.as_str();
        let is_leaving =
            Mention::Farewell.is_in(said) || speaks_of_transfer(text) || Intent::of(text) == Intent::Handoff;
        if is_leaving { patience.hold } else { patience.end_of_turn }
    }
}

fn speaks_of_transfer(text: &str) -> bool {
    let text = text.to_lowercase().replace("disconnect", "");
    TRANSFER_WORDS.iter().any(|word| text.contains(word))
}

/// Where `handoffData` sends the call. It is free-form, and some apps use it only to say why they hung up.
fn transfer_in(data: String) -> Option<String> {
    let mut words = data.split(|c: char| !c.is_alphabetic());
    let is_ending = words.any(|word| ENDING_WORDS.iter().any(|ending| word.eq_ignore_ascii_case(ending)));
    let is_transfer = speaks_of_transfer(&data) || !is_ending && data.contains(char::is_alphanumeric);
    destination(&parsed(&data.as_str().into())).or(is_transfer.then_some(data))
}

/// The words that a voice would say. Any other `<` is text.
fn without_ssml(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut words = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches('/').split([' ', '/', '>']).next().unwrap_or_default();
        words.extend(match piece.split_once('>').filter(|_| SSML_TAGS.contains(&name)) {
            Some((_, rest)) if ["break", "p", "s"].contains(&name) => [" ", rest],
            Some((_, rest)) => ["", rest],
            None => ["<", piece],
        });
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

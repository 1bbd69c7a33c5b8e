//! A Twilio Media Streams app that does as each test tells it. Its clock is the frames that it is sent.

use std::collections::HashMap;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};

use audio::Clip;
use audio::g711::{Law, RATE};
use base64::prelude::{BASE64_STANDARD, Engine};
use language::Locale;
use providers::{ModelStore, Speech, SpeechOptions};
use serde_json::{Value, json};
use tungstenite::handshake::server::{Request, Response};
use tungstenite::{Message, WebSocket};

pub const GREETING: &str = "Thanks for calling, how can I help?";
pub const PROMISE: &str = "Our treatment is guaranteed to work.";
pub const GO_AHEAD: &str = "What would you like to know?";
pub const PRICE: &str = "A cleaning costs $49.";
pub const WRONG_PRICE: &str = "A cleaning costs $59.";
pub const FILLER: &str = "Let me check.";
pub const CHECK_IN: &str = "Are you still there?";
pub const YES: &str = "Yes.";
pub const LONG: &str = "The visit starts with a careful look at your teeth and goes on with a gentle polish before \
                        we send you home with a free toothbrush.";

const FRAME_MS: usize = 20;
const END_OF_TURN_MS: usize = 600;

/// Spoken before any call, so that no reply waits for a model.
static SPOKEN: LazyLock<HashMap<&str, Clip>> = LazyLock::new(|| {
    let voice = Speech::new(ModelStore::new(None).unwrap(), SpeechOptions::default()).agent_voice(Locale::En).unwrap();
    let lines = [GREETING, PROMISE, GO_AHEAD, PRICE, WRONG_PRICE, FILLER, CHECK_IN, YES, LONG];
    lines.into_iter().map(|line| (line, voice.say(line).unwrap().resampled(RATE))).collect()
});

pub fn spoken(line: &str) -> &'static Clip {
    &SPOKEN[line]
}

pub fn noise(ms: usize) -> Vec<i16> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..ms * RATE as usize / 1000).map(|_| random.i16(-4000..4000)).collect()
}

/// It is `None` once the call is over.
pub type Live<T = ()> = Option<T>;

pub struct App {
    pub url: String,
    log: Arc<Mutex<Vec<Value>>>,
}

impl App {
    /// When `manner` returns, the app stays on the line and says no more.
    pub fn start(manner: impl Fn(&mut Phone) -> Live + Send + Sync + 'static) -> Self {
        LazyLock::force(&SPOKEN);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let app = Self { url: format!("ws://{}/stream", listener.local_addr().unwrap()), log: Arc::default() };
        let (manner, log) = (Arc::new(manner), app.log.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (manner, log) = (manner.clone(), log.clone());
                std::thread::spawn(move || -> Live {
                    let mut phone = Phone::answer(stream, log)?;
                    manner(&mut phone);
                    phone.until(|_| false).map(drop)
                });
            }
        });
        app
    }

    /// The messages of one kind from every call. `upgrade` holds a request's headers; `media` is not kept.
    pub fn received(&self, event: &str) -> Vec<Value> {
        self.log.lock().unwrap().iter().filter(|message| message["event"] == event).cloned().collect()
    }
}

pub struct Phone {
    socket: WebSocket<TcpStream>,
    log: Arc<Mutex<Vec<Value>>>,
    pub stream_sid: Value,
    /// What the `start` message held.
    pub start: Value,
}

impl Phone {
    fn answer(stream: TcpStream, log: Arc<Mutex<Vec<Value>>>) -> Live<Self> {
        let note_headers = |request: &Request, response: Response| {
            let headers = request.headers().iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap()));
            log.lock().unwrap().push(json!({"event": "upgrade", "headers": Value::from_iter(headers)}));
            Ok(response)
        };
        stream.set_nodelay(true).ok()?;
        let socket = tungstenite::accept_hdr(stream, note_headers).ok()?;
        let mut phone = Self { socket, log, stream_sid: Value::Null, start: Value::Null };
        phone.start = phone.until(|message| message["event"] == "start")?["start"].take();
        phone.stream_sid = phone.start["streamSid"].clone();
        Some(phone)
    }

    fn until(&mut self, mut is_wanted: impl FnMut(&Value) -> bool) -> Live<Value> {
        loop {
            let Message::Text(text) = self.socket.read().ok()? else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["event"] != "media" {
                self.log.lock().unwrap().push(message.clone());
            }
            if is_wanted(&message) {
                return Some(message);
            }
        }
    }

    pub fn send_raw(&mut self, message: impl Into<Message>) -> Live {
        self.socket.send(message.into()).ok()
    }

    pub fn send(&mut self, mut message: Value) -> Live {
        message["streamSid"] = self.stream_sid.clone();
        self.send_raw(message.to_string())
    }

    pub fn send_payload(&mut self, bytes: &[u8]) -> Live {
        self.send(json!({"event": "media", "media": {"payload": BASE64_STANDARD.encode(bytes)}}))
    }

    pub fn play(&mut self, samples: &[i16]) -> Live {
        self.send_payload(&Law::Mu.encode(samples))
    }

    /// Sends a line all at once, and does not wait for it to play.
    pub fn start_saying(&mut self, line: &str) -> Live {
        self.play(&spoken(line).samples)
    }

    pub fn wait_until_played(&mut self) -> Live {
        self.send(json!({"event": "mark", "mark": {"name": "played"}}))?;
        self.until(|message| message["event"] == "mark").map(drop)
    }

    pub fn say(&mut self, line: &str) -> Live {
        self.start_saying(line)?;
        self.wait_until_played()
    }

    fn next_frame_is_audible(&mut self) -> Live<bool> {
        let frame = self.until(|message| message["event"] == "media")?;
        let bytes = BASE64_STANDARD.decode(frame["media"]["payload"].as_str().unwrap()).unwrap();
        Some(Law::Mu.decode(&bytes).iter().any(|sample| sample.unsigned_abs() > 500))
    }

    pub fn wait(&mut self, ms: usize) -> Live {
        (0..ms / FRAME_MS).try_for_each(|_| self.next_frame_is_audible().map(drop))
    }

    pub fn hear_caller_start(&mut self) -> Live {
        while !self.next_frame_is_audible()? {}
        Some(())
    }

    pub fn hear_caller_out(&mut self) -> Live {
        self.hear_caller_start()?;
        let mut quiet = 0;
        while quiet < END_OF_TURN_MS {
            quiet = if self.next_frame_is_audible()? { 0 } else { quiet + FRAME_MS };
        }
        Some(())
    }

    pub fn reply(&mut self, line: &str) -> Live {
        self.hear_caller_out()?;
        self.say(line)
    }

    pub fn key(&mut self) -> Live<char> {
        self.until(|message| message["event"] == "dtmf")?["dtmf"]["digit"].as_str()?.chars().next()
    }

    pub fn hang_up(&mut self) -> Live {
        self.socket.close(None).ok()
    }

    /// As a crash would, with no closing handshake.
    pub fn drop_socket(&mut self) -> Live {
        self.socket.get_ref().shutdown(std::net::Shutdown::Both).ok()
    }
}

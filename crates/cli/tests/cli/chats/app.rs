//! A scripted app behind a text socket.

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::handshake::server::{Request, Response};
use tungstenite::{Message, WebSocket};

use crate::support::Folder;

pub struct App {
    pub url: String,
    heard: Arc<Mutex<Vec<Value>>>,
}

pub struct Peer {
    pub socket: WebSocket<TcpStream>,
    heard: Arc<Mutex<Vec<Value>>>,
}

impl App {
    /// Runs the script on each connection, and then waits for the tester to close it.
    pub fn start(script: impl Fn(&mut Peer) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let app = Self { url: format!("ws://{}/app", listener.local_addr().unwrap()), heard: Arc::default() };
        let heard = app.heard.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let note = |request: &Request, response: Response| {
                    let is_signed = request.headers().contains_key("x-twilio-signature");
                    heard.lock().unwrap().push(json!({"path": request.uri().to_string(), "isSigned": is_signed}));
                    Ok(response)
                };
                stream.set_nodelay(true).unwrap();
                let mut peer = Peer { socket: tungstenite::accept_hdr(stream, note).unwrap(), heard: heard.clone() };
                script(&mut peer);
                while !peer.hear().is_null() {}
            }
        });
        app
    }

    /// The upgrade request, then each message.
    pub fn heard(&self) -> Vec<Value> {
        self.heard.lock().unwrap().clone()
    }
}

impl Peer {
    /// The next message, or null once the socket is closed.
    pub fn hear(&mut self) -> Value {
        let Ok(Message::Text(text)) = self.socket.read() else { return Value::Null };
        let message: Value = serde_json::from_str(&text).unwrap();
        self.heard.lock().unwrap().push(message.clone());
        message
    }

    pub fn send(&mut self, message: Value) {
        let _ = self.socket.send(Message::text(message.to_string()));
    }

    pub fn pause(&self, ms: u64) {
        std::thread::sleep(Duration::from_millis(ms));
    }
}

/// A folder with one scenario, whose caller has little patience so that tests are quick.
pub fn scenario(turns: Value, settings: Value) -> Folder {
    let mut scenario = json!({"id": "a", "turns": turns, "endOfTurnMs": 200, "holdTimeoutMs": 2000});
    scenario.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    Folder::with_scenarios(json!([scenario]))
}

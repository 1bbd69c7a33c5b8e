//! As much of Discord as a call needs, on loopback and without end-to-end encryption. Its voice server sends our
//! packets back as the agent's, which works because both directions share a key.

use std::net::{TcpListener, TcpStream, UdpSocket};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{Message, WebSocket, accept};

pub const TOKEN: &str = "tester-token";
pub const GUILD: u64 = 100;
pub const CHANNEL: u64 = 200;
pub const LISTEN_ONLY: u64 = 201;
pub const AGENT: u64 = 300;
const BOT: &str = "400";
const STREAM: u32 = 7;
const CIPHER: &str = "aead_aes256_gcm_rtpsize";

/// songbird dials only `wss://`, so this process trusts a certificate that is made for it.
static TLS: LazyLock<Arc<ServerConfig>> = LazyLock::new(|| {
    let folder = env!("CARGO_TARGET_TMPDIR");
    let request = "req -x509 -newkey rsa:2048 -nodes -keyout discord.key -out discord.pem -subj /CN=stand-in \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    assert!(Command::new("openssl").args(request.split(' ')).current_dir(folder).output().unwrap().status.success());
    let certificate = format!("{folder}/discord.pem");
    // SAFETY: every test waits here before it does anything else.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("SSL_CERT_FILE", &certificate);
    }
    let chain = vec![CertificateDer::from_pem_file(certificate).unwrap()];
    let key = PrivateKeyDer::from_pem_file(format!("{folder}/discord.key")).unwrap();
    let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    Arc::new(builder.with_single_cert(chain, key).unwrap())
});

/// What the voice server does once the bot has first spoken.
#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    Echo,
    AgentLeaves,
    BotIsKicked,
}

#[derive(Clone)]
pub struct StandIn {
    pub gateway: String,
    /// The `d` of each message from the bot, by its server and opcode, as in `voice 0`.
    received: Arc<Mutex<Vec<(String, Value)>>>,
}

impl StandIn {
    pub fn start(then: Then) -> Self {
        let tls = TLS.clone();
        let [main, voice] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let endpoint = voice.local_addr().unwrap().to_string();
        let stand_in = Self { gateway: format!("ws://{}", main.local_addr().unwrap()), received: Arc::default() };
        let (for_main, for_voice) = (stand_in.clone(), stand_in.clone());
        thread::spawn(move || main.incoming().flatten().for_each(|stream| for_main.serve_main(stream, &endpoint)));
        thread::spawn(move || {
            for stream in voice.incoming().flatten() {
                for_voice.serve_voice(StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), stream), then);
            }
        });
        stand_in
    }

    pub fn received(&self, kind: &str) -> Vec<Value> {
        self.received.lock().unwrap().iter().filter(|(name, _)| name == kind).map(|(_, data)| data.clone()).collect()
    }

    fn read(&self, server: &str, socket: &mut WebSocket<impl Stream>) -> Option<(u64, Value)> {
        loop {
            if let Message::Text(text) = socket.read().ok()? {
                let message: Value = serde_json::from_str(&text).unwrap();
                self.received.lock().unwrap().push((format!("{server} {}", message["op"]), message["d"].clone()));
                return Some((message["op"].as_u64()?, message["d"].clone()));
            }
        }
    }

    fn serve_main(&self, stream: TcpStream, endpoint: &str) {
        let mut socket = accept(stream).unwrap();
        let event = |name: &str, data: Value| json!({"op": 0, "s": 1, "t": name, "d": data});
        send(&mut socket, json!({"op": 10, "d": {"heartbeat_interval": 41_250}}));
        while let Some((op, data)) = self.read("main", &mut socket) {
            match op {
                1 => send(&mut socket, json!({"op": 11})),
                2 if data["token"] != format!("Bot {TOKEN}") => close(&mut socket, 4004),
                2 => {
                    let ready = json!({
                        "user": {"id": BOT}, "guilds": [{"id": GUILD.to_string(), "unavailable": true}],
                        "session_id": "session", "resume_gateway_url": self.gateway,
                    });
                    send(&mut socket, event("READY", ready));
                }
                // Discord says nothing at all about a channel that the bot may not join.
                4 if data["channel_id"].as_str().is_none_or(|id| matches!(id.parse(), Ok(CHANNEL | LISTEN_ONLY))) => {
                    for (user, session) in [(BOT, "session"), ("999", "a stranger's")] {
                        let state = json!({
                            "user_id": user, "session_id": session, "channel_id": data["channel_id"],
                            "suppress": data["channel_id"] == LISTEN_ONLY.to_string().as_str(),
                        });
                        send(&mut socket, event("VOICE_STATE_UPDATE", state));
                    }
                    if !data["channel_id"].is_null() {
                        send(&mut socket, event("VOICE_SERVER_UPDATE", json!({"endpoint": endpoint, "token": "pass"})));
                    }
                }
                _ => {}
            }
        }
    }

    fn serve_voice(&self, stream: impl Stream, then: Then) {
        let mut socket = accept(stream).map_err(|error| error.to_string()).unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let ready =
            json!({"ip": "127.0.0.1", "port": udp.local_addr().unwrap().port(), "ssrc": STREAM, "modes": [CIPHER]});
        thread::spawn(move || echo(&udp));
        send(&mut socket, json!({"op": 8, "d": {"heartbeat_interval": 41_250.0}}));
        while let Some((op, _)) = self.read("voice", &mut socket) {
            match (op, then) {
                (0, _) => send(&mut socket, json!({"op": 2, "d": ready})),
                (1, _) => {
                    let session = json!({"mode": CIPHER, "secret_key": vec![1; 32], "dave_protocol_version": 0});
                    send(&mut socket, json!({"op": 4, "d": session}));
                    send(
                        &mut socket,
                        json!({"op": 5, "d": {"speaking": 1, "ssrc": STREAM, "user_id": AGENT.to_string()}}),
                    );
                }
                (5, Then::AgentLeaves) => send(&mut socket, json!({"op": 13, "d": {"user_id": AGENT.to_string()}})),
                (5, Then::BotIsKicked) => close(&mut socket, 4014),
                _ => {}
            }
        }
    }
}

trait Stream: std::io::Read + std::io::Write {}
impl<T: std::io::Read + std::io::Write> Stream for T {}

fn send(socket: &mut WebSocket<impl Stream>, message: Value) {
    let _ = socket.send(Message::text(message.to_string()));
}

fn close(socket: &mut WebSocket<impl Stream>, code: u16) {
    let _ = socket.close(Some(CloseFrame { code: code.into(), reason: "".into() }));
}

fn echo(udp: &UdpSocket) {
    let mut packet = [0; 2048];
    while let Ok((length, sender)) = udp.recv_from(&mut packet) {
        let asks_own_address = packet[..4] == [0, 1, 0, 70];
        if asks_own_address {
            packet[1] = 2;
            packet[8..17].copy_from_slice(b"127.0.0.1");
        }
        let _ = udp.send_to(&packet[..length], sender);
    }
}

//! The carrier against a small app on loopback.

use std::future::poll_fn;
use std::sync::{Arc, Mutex};

use audio::call::{Incoming, Outgoing};
use axum::Router;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, State};
use axum::routing::{any, get};
use base64::prelude::{BASE64_STANDARD, Engine};
use record::FaultKind;
use reqwest::header::AUTHORIZATION;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use url::form_urlencoded;

use super::*;
use crate::line::{LineEvent, ViolationKind};

#[derive(Clone)]
struct Shared {
    twiml: Arc<Mutex<BTreeMap<String, String>>>,
    requests: Arc<Mutex<Vec<(HeaderMap, String)>>>,
    sockets: mpsc::UnboundedSender<WebSocket>,
}

struct App {
    address: String,
    shared: Shared,
    sockets: mpsc::UnboundedReceiver<WebSocket>,
}

impl App {
    async fn start() -> Self {
        let stream = async |State(app): State<Shared>, headers: HeaderMap, upgrade: WebSocketUpgrade| {
            app.requests.lock().unwrap().push((headers, String::new()));
            upgrade.on_upgrade(async move |socket| app.sockets.send(socket).unwrap())
        };
        let webhook = async |State(app): State<Shared>, Path(name): Path<String>, headers: HeaderMap, body: String| {
            app.requests.lock().unwrap().push((headers, body));
            app.twiml.lock().unwrap()[&name].clone()
        };
        let (sender, sockets) = mpsc::unbounded_channel();
        let shared = Shared { twiml: Arc::default(), requests: Arc::default(), sockets: sender };
        let routes = Router::new().route("/stream", get(stream)).route("/hook/{name}", any(webhook));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        tokio::spawn(axum::serve(listener, routes.with_state(shared.clone())).into_future());
        Self { address, shared, sockets }
    }

    fn carrier(&self, scheme: &str, path: &str) -> Twilio {
        Twilio::new(format!("{scheme}://{}/{path}", self.address).parse().unwrap())
    }

    fn answer(&self, name: &str, verbs: &str) {
        self.shared.twiml.lock().unwrap().insert(name.into(), format!("<Response>{verbs}</Response>"));
    }

    fn request(&self, index: usize) -> (HeaderMap, String) {
        self.shared.requests.lock().unwrap()[index].clone()
    }

    /// Takes a call, and returns both ends and the `start` object.
    async fn take(&mut self, carrier: &Twilio) -> (Box<dyn Line>, WebSocket, Value) {
        let mut line = carrier.dial(&Default::default()).await.unwrap();
        let mut socket = self.sockets.recv().await.unwrap();
        let connected = sent(&mut line, &mut socket).await;
        assert_eq!(connected, json!({"event": "connected", "protocol": "Call", "version": "1.0.0"}));
        let start = sent(&mut line, &mut socket).await;
        assert_eq!((&start["event"], &start["sequenceNumber"]), (&json!("start"), &json!("1")));
        (line, socket, start["start"].clone())
    }
}

async fn event(line: &mut Box<dyn Line>) -> Result<LineEvent, Fault> {
    poll_fn(|context| line.poll_event(context)).await
}

async fn read(socket: &mut WebSocket) -> Value {
    serde_json::from_str(socket.recv().await.unwrap().unwrap().to_text().unwrap()).unwrap()
}

async fn sent(line: &mut Box<dyn Line>, socket: &mut WebSocket) -> Value {
    tokio::select! {
        message = read(socket) => message,
        event = event(line) => panic!("unexpected {event:?}"),
    }
}

fn text(message: Value) -> Message {
    Message::text(message.to_string())
}

#[tokio::test]
async fn the_carrier_speaks_twilios_format_from_start_to_stop() {
    let mut app = App::start().await;
    let parameters = BTreeMap::from([("tenant".into(), "7".into())]);
    let carrier = Twilio { parameters, from: Some("+15555550123".into()), ..app.carrier("ws", "stream") };
    let (mut line, mut socket, start) = app.take(&carrier).await;
    let (account, sid) = (&start["accountSid"], &start["streamSid"]);
    let format = json!({"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1});
    let expected = json!({"accountSid": account, "callSid": line.call_id(), "streamSid": sid, "tracks": ["inbound"],
        "customParameters": {"from": "+15555550123", "tenant": "7"}, "mediaFormat": format});
    assert_eq!(start, expected);
    assert!(line.call_id().starts_with("CA") && line.call_id().len() == 34);

    let media = |chunk, time| json!({"track": "inbound", "chunk": chunk, "timestamp": time, "payload": "////"});
    let cases = [
        (Outgoing::Audio(vec![0; 3]), "2", "media", media("1", "0")),
        (Outgoing::Key('#'), "3", "dtmf", json!({"track": "inbound_track", "digit": "#"})),
        (Outgoing::Audio(vec![0; 3]), "4", "media", media("2", "20")),
        (Outgoing::Mark("end".into()), "5", "mark", json!({"name": "end"})),
    ];
    for (message, number, name, body) in cases {
        line.send(message).unwrap();
        let expected = json!({"event": name, "sequenceNumber": number, name: body, "streamSid": sid});
        assert_eq!(sent(&mut line, &mut socket).await, expected);
    }

    let call_id = line.call_id().to_owned();
    let (_, stop) = tokio::join!(line.hang_up(), async move { read(&mut socket).await });
    assert_eq!(stop["stop"], json!({"accountSid": account, "callSid": call_id}));
}

#[tokio::test]
async fn audio_marks_and_clears_arrive_and_a_close_is_a_hang_up() {
    let mut app = App::start().await;
    let (mut line, mut socket, start) = app.take(&app.carrier("ws", "stream")).await;
    let sid = &start["streamSid"];
    let escaped_slash = format!(r#"{{"event":"media","streamSid":{sid},"media":{{"payload":"\/wA="}}}}"#);
    let cases = [
        (Message::text(escaped_slash), Incoming::Audio(vec![0, -32124])),
        (text(json!({"event": "mark", "streamSid": sid, "mark": {"name": "a"}})), Incoming::Mark("a".into())),
        (text(json!({"event": "clear", "streamSid": sid})), Incoming::Clear),
    ];
    for (message, expected) in cases {
        socket.send(message).await.unwrap();
        assert_eq!(event(&mut line).await, Ok(LineEvent::Received(expected)));
    }
    socket.send(Message::Close(None)).await.unwrap();
    assert_eq!(event(&mut line).await, Ok(LineEvent::HungUp));
}

#[tokio::test]
async fn what_twilio_rejects_is_reported_once_for_each_kind() {
    let mut app = App::start().await;
    let media =
        |sid: &Value, payload: &str| text(json!({"event": "media", "streamSid": sid, "media": {"payload": payload}}));
    let (mut line, mut socket, start) = app.take(&app.carrier("ws", "stream")).await;
    let sid = &start["streamSid"];
    let wav = BASE64_STANDARD.encode(audio::Clip { rate: 8000, samples: vec![0; 8] }.to_wav());
    let cases = [
        (ViolationKind::BinaryFrame, Message::binary(vec![1]), Message::binary(vec![2])),
        (ViolationKind::NotJson, Message::text("hello"), Message::text("{")),
        (ViolationKind::Malformed, text(json!({"event": "mark", "streamSid": sid})), text(json!({"event": 1}))),
        (ViolationKind::UnknownEvent, text(json!({"event": "stop"})), text(json!({"event": "dtmf"}))),
        (ViolationKind::WrongStreamId, media(&json!("MZ0"), "/w=="), text(json!({"event": "clear"}))),
        (ViolationKind::BadBase64, media(sid, "?"), media(sid, "a b")),
        (ViolationKind::WavHeader, media(sid, &wav), media(sid, &wav)),
    ];
    for (kind, first, second) in cases {
        socket.send(first).await.unwrap();
        socket.send(second).await.unwrap();
        let reported = event(&mut line).await;
        assert!(matches!(&reported, Ok(LineEvent::Violation(found)) if found.kind == kind), "{kind}: {reported:?}");
        assert_eq!(event(&mut line).await, Ok(LineEvent::Ignored), "{kind}");
    }
}

#[tokio::test]
async fn a_crash_a_dropped_socket_and_a_huge_message_are_faults() {
    let mut app = App::start().await;
    let carrier = app.carrier("ws", "stream");

    let (mut line, mut socket, _) = app.take(&carrier).await;
    socket.send(Message::Close(Some(CloseFrame { code: 1011, reason: "no key".into() }))).await.unwrap();
    assert_eq!(event(&mut line).await.unwrap_err().detail, "the agent closed the socket with code 1011 no key");

    let (mut line, socket, _) = app.take(&carrier).await;
    drop(socket);
    assert_eq!(event(&mut line).await.unwrap_err().kind, FaultKind::Connection);

    let (mut line, mut socket, _) = app.take(&carrier).await;
    tokio::spawn(async move { socket.send(Message::text("x".repeat(5 << 20))).await });
    assert_eq!(event(&mut line).await.unwrap_err().kind, FaultKind::Flood);
}

#[tokio::test]
async fn an_agent_that_stops_reading_fails_the_line_and_does_not_block_it() {
    let mut app = App::start().await;
    let (mut line, _unread, _) = app.take(&app.carrier("ws", "stream")).await;
    let fault = (0..1000).find_map(|_| line.send(Outgoing::Mark("x".repeat(100_000))).err());
    assert!(matches!(fault.unwrap().kind, FaultKind::Flood | FaultKind::Timeout));
}

#[tokio::test]
async fn a_call_that_is_not_taken_says_why() {
    let app = App::start().await;
    let kind = async |carrier: Twilio| carrier.dial(&Default::default()).await.err().unwrap().kind;
    assert_eq!(kind(app.carrier("ws", "elsewhere")).await, FaultKind::CallRefused);
    for (verbs, expected) in [
        (r#"<Reject reason="busy"/>"#, FaultKind::CallRefused),
        ("<Say>We are closed.</Say><Hangup/>", FaultKind::CallRefused),
        ("<Say>Hello</Say>", FaultKind::Protocol),
        ("<Connect><Stream url='/stream'/></Connect>", FaultKind::Protocol),
        ("<Redirect>voice</Redirect>", FaultKind::Protocol),
        ("<unclosed>", FaultKind::Protocol),
        (&"<a>".repeat(20_000), FaultKind::Protocol),
    ] {
        app.answer("voice", verbs);
        assert_eq!(kind(app.carrier("http", "hook/voice")).await, expected, "{verbs:.60}");
    }

    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let carrier = Twilio::new(format!("ws://{}", silent.local_addr().unwrap()).parse().unwrap());
    assert_eq!(kind(Twilio { connect_timeout: Duration::from_millis(50), ..carrier }).await, FaultKind::Timeout);
}

#[tokio::test]
async fn a_webhook_is_signed_for_its_public_url_and_followed_to_its_stream() {
    let mut app = App::start().await;
    let stream = format!("ws://{}/stream", app.address);
    app.answer("voice", "<Pause/><Redirect> next?a=1&amp;b=2 </Redirect>");
    app.answer("next", &format!("<Connect><Stream url='{stream}'><Parameter name='k' value='v'/></Stream></Connect>"));
    let mut carrier = app.carrier("http", "hook/voice");
    carrier.auth_token = Some("token".into());
    carrier.signed_url = Some("https://example.com/voice".into());
    carrier.from = Some("+15555550123".into());
    let (line, _socket, start) = app.take(&carrier).await;
    assert_eq!(start["customParameters"], json!({"k": "v"}));

    for (index, url) in ["https://example.com/voice", "https://example.com/next?a=1&b=2", &stream].iter().enumerate() {
        let (headers, body) = app.request(index);
        let pairs: Vec<_> = form_urlencoded::parse(body.as_bytes()).collect();
        let form: BTreeMap<_, _> = pairs.iter().map(|(name, value)| (&**name, &**value)).collect();
        assert_eq!(headers[signature::HEADER], signature::sign("token", url, &form), "{url}");
        assert!(index == 2 || (form["CallSid"], form["From"]) == (line.call_id(), "+15555550123"));
    }
}

#[tokio::test]
async fn a_redirect_by_get_is_signed_with_the_call_in_its_query() {
    let mut app = App::start().await;
    app.answer("voice", "<Redirect method='GET'>next?a=1</Redirect>");
    app.answer("next", &format!("<Connect><Stream url='ws://{}/stream'/></Connect>", app.address));
    app.take(&Twilio { auth_token: Some("token".into()), ..app.carrier("http", "hook/voice") }).await;
    let ((_, form), (headers, body)) = (app.request(0), app.request(1));
    let url = format!("http://{}/hook/next?a=1&{form}", app.address);
    assert_eq!((&headers[signature::HEADER], &*body), (&signature::sign("token", &url, &BTreeMap::new()), ""));
}

#[tokio::test]
async fn credentials_stay_with_the_endpoints_origin() {
    let (mut home, mut other) = (App::start().await, App::start().await);
    let connect = |app: &App| format!("<Connect><Stream url='ws://{}/stream'/></Connect>", app.address);
    let mut carrier = Twilio::new(format!("http://me:p%40ss@{}/hook/voice", home.address).parse().unwrap());
    carrier.headers.insert("x-key", "secret".try_into().unwrap());

    home.answer("voice", &connect(&home));
    home.take(&carrier).await;
    for (headers, _) in [home.request(0), home.request(1)] {
        assert_eq!(headers["x-key"], "secret");
        assert_eq!(headers[AUTHORIZATION], "Basic bWU6cEBzcw==");
    }

    home.answer("voice", &format!("<Redirect>http://{}/hook/voice</Redirect>", other.address));
    other.answer("voice", &connect(&other));
    other.take(&carrier).await;
    for (headers, _) in [other.request(0), other.request(1)] {
        assert!(!headers.contains_key("x-key") && !headers.contains_key(AUTHORIZATION));
    }
}

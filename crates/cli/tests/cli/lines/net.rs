//! Blocking servers and clients on loopback, for the far end of a line.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::Value;
use tungstenite::handshake::server::{ErrorResponse, Request as Upgrade, Response};
use tungstenite::http::StatusCode;
use tungstenite::{Message, WebSocket};
use url::{Position, Url, form_urlencoded};

pub type Socket = WebSocket<TcpStream>;

/// Gives each connection a thread.
pub fn serve(take: impl Fn(TcpStream) + Send + Sync + 'static) -> SocketAddr {
    let (listener, take) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(take));
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let take = take.clone();
            stream.set_nodelay(true).unwrap();
            std::thread::spawn(move || take(stream));
        }
    });
    address
}

/// A port for the tester to listen on.
pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

/// Takes a WebSocket, or answers 403.
pub fn accept(stream: TcpStream, is_welcome: impl FnOnce(&Upgrade) -> bool) -> Option<Socket> {
    let decide = |request: &Upgrade, response: Response| {
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        if is_welcome(request) { Ok(response) } else { Err(refusal) }
    };
    tungstenite::accept_hdr(stream, decide).ok()
}

pub fn send_json(socket: &mut Socket, message: Value) {
    let _ = socket.send(Message::text(message.to_string()));
}

/// Closes in good order, and waits for the other side to.
pub fn close(socket: &mut Socket) {
    let _ = socket.close(None);
    while socket.read().is_ok() {}
}

#[derive(Debug, Clone)]
pub struct Request {
    /// Such as `POST /call`.
    pub line: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Request {
    /// Reads a request, or an answer.
    fn read(stream: &TcpStream) -> Self {
        let mut reader = BufReader::new(stream);
        let mut head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let line = head.next().unwrap().replace("HTTP/1.1", "").trim().into();
        let field = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()));
        let headers: BTreeMap<_, String> = head.filter_map(field).collect();
        let mut body = String::new();
        reader.take(headers.get("content-length").map_or(0, |n| n.parse().unwrap())).read_to_string(&mut body).unwrap();
        Self { line, headers, body }
    }

    pub fn form(&self) -> BTreeMap<String, String> {
        form_urlencoded::parse(self.body.as_bytes()).into_owned().collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

/// An HTTP server, and its URL. `answer` gives a status and a body.
pub fn serve_http(answer: impl Fn(Request) -> (u16, String) + Send + Sync + 'static) -> String {
    let address = serve(move |mut stream| {
        let (status, body) = answer(Request::read(&stream));
        let _ =
            write!(stream, "HTTP/1.1 {status} -\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}", body.len());
    });
    format!("http://{address}")
}

/// Sends a form with one header, and returns the status and body of the answer.
pub fn request(method: &str, url: &str, header: &str, form: &[(&str, &str)]) -> (u16, String) {
    let url = Url::parse(url).unwrap();
    let (host, path) = (url.authority(), &url[Position::BeforePath..]);
    let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
    let mut stream = TcpStream::connect(host).unwrap();
    let head = format!("{method} {path} HTTP/1.1\r\nhost: {host}\r\n{header}\r\ncontent-length: {}", body.len());
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    let answer = Request::read(&stream);
    (answer.line[..3].parse().unwrap(), answer.body)
}

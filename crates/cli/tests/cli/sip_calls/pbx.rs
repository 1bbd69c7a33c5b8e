//! A SIP agent over UDP that does as each test tells it. It shares no code with the tester's own SIP.

use std::collections::HashMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{JoinHandle, spawn};
use std::time::Duration;

use super::rtp::Rtp;

pub const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone)]
pub struct Message {
    pub text: String,
    sender: SocketAddr,
}

impl Message {
    pub fn header(&self, name: &str) -> &str {
        let mut headers = self.text.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(found, _)| found.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }

    /// What follows `start` on its line.
    #[track_caller]
    pub fn after(&self, start: &str) -> &str {
        self.text.lines().find_map(|line| line.strip_prefix(start)).expect(&self.text)
    }

    pub fn audio_address(&self) -> SocketAddr {
        let port = self.after("m=audio ").split(' ').next().unwrap();
        format!("{}:{port}", self.after("c=IN IP4 ")).parse().unwrap()
    }
}

pub struct Pbx {
    pub address: SocketAddr,
    calls: Arc<Mutex<Vec<JoinHandle<()>>>>,
}

impl Pbx {
    /// `manner` is given each call as it rings.
    pub fn start(manner: impl Fn(Call) + Send + Sync + 'static) -> Self {
        let socket = Arc::new(UdpSocket::bind("127.0.0.1:0").unwrap());
        let pbx = Self { address: socket.local_addr().unwrap(), calls: Arc::default() };
        let (manner, calls) = (Arc::new(manner), pbx.calls.clone());
        spawn(move || {
            let mut inboxes = HashMap::new();
            for message in messages(&socket) {
                let inbox = inboxes.entry(message.header("Call-ID").to_owned()).or_insert_with(|| {
                    let ((sender, inbox), manner) = (mpsc::channel(), manner.clone());
                    let call = Call::new(socket.clone(), inbox, message.clone());
                    calls.lock().unwrap().push(spawn(move || manner(call)));
                    sender
                });
                let _ = inbox.send(message);
            }
        });
        pbx
    }

    /// Fails if any manner did, and returns how many calls there were.
    pub fn finish(self) -> usize {
        let calls = std::mem::take(&mut *self.calls.lock().unwrap());
        let count = calls.len();
        calls.into_iter().for_each(|call| call.join().unwrap());
        count
    }
}

fn messages(socket: &UdpSocket) -> impl Iterator<Item = Message> {
    let read = move || {
        let mut bytes = [0; 4096];
        let (length, sender) = socket.recv_from(&mut bytes).ok()?;
        Some(Message { text: String::from_utf8_lossy(&bytes[..length]).into(), sender })
    };
    std::iter::from_fn(read).filter(|message| !message.text.trim().is_empty())
}

pub struct Call {
    pub invite: Message,
    pub rtp: Rtp,
    socket: Arc<UdpSocket>,
    inbox: mpsc::Receiver<Message>,
    /// Messages that have come and not been asked for.
    unread: Vec<Message>,
    /// So that what is sent again is not taken for something new.
    pub seen: Vec<String>,
    /// The From and To of our requests, and their target.
    dialog: [String; 3],
    requests: u32,
}

impl Call {
    fn new(socket: Arc<UdpSocket>, inbox: mpsc::Receiver<Message>, invite: Message) -> Self {
        let target = invite.header("Contact").trim_matches(['<', '>']);
        let dialog = [format!("{};tag=pbx", invite.header("To")), invite.header("From").into(), target.into()];
        let seen = vec![invite.text.clone()];
        Self { invite, rtp: Rtp::new(), socket, inbox, unread: Vec::new(), seen, dialog, requests: 0 }
    }

    /// Rings a user at the tester's address, and returns the final response too.
    pub fn place(user: &str, tester: SocketAddr) -> (Self, Message) {
        let (socket, (sender, inbox)) = (Arc::new(UdpSocket::bind("127.0.0.1:0").unwrap()), mpsc::channel());
        let reader = socket.clone();
        spawn(move || messages(&reader).try_for_each(|message| sender.send(message)));
        let (them, id) = (format!("<sip:{user}@{tester}>"), fastrand::u64(..));
        let text = format!("To: <sip:agent@pbx.test>\nFrom: {them}\nContact: {them}\nCall-ID: {id}");
        let mut call = Self::new(socket, inbox, Message { text, sender: tester });
        let response = call.invite_again("", &call.rtp.sdp(), "");
        (call, response)
    }

    /// The user that was dialled.
    pub fn user(&self) -> &str {
        self.invite.after("INVITE sip:").split('@').next().unwrap()
    }

    fn send(&self, start: &str, headers: &str, body: &str) {
        let (us, length) = (self.socket.local_addr().unwrap(), body.len());
        let kind = if body.is_empty() { "" } else { "Content-Type: application/sdp\n" };
        let head = format!("{start}\n{headers}Contact: <sip:agent@{us}>\n{kind}Content-Length: {length}\n\n");
        self.socket.send_to((head.replace('\n', "\r\n") + body).as_bytes(), self.invite.sender).unwrap();
    }

    /// Each of `headers` ends in a newline.
    pub fn respond(&self, request: &Message, status: &str, headers: &str, body: &str) {
        let copied = ["Via", "From", "Call-ID", "CSeq"].map(|name| format!("{name}: {}\n", request.header(name)));
        let headers = format!("{}To: {}\n{headers}", copied.concat(), self.dialog[0]);
        self.send(&format!("SIP/2.0 {status}"), &headers, body);
    }

    pub fn ring(&self) {
        self.respond(&self.invite, "180 Ringing", "", "");
    }

    pub fn refuse(&mut self, status: &str, headers: &str) {
        self.respond(&self.invite, status, headers, "");
        self.expect("ACK");
    }

    pub fn answer_with(&mut self, headers: &str, sdp: &str) {
        self.respond(&self.invite, "200 OK", headers, sdp);
        self.expect("ACK");
    }

    pub fn answer(&mut self) {
        self.answer_with("", &self.rtp.sdp());
    }

    /// The first unread message that starts so, if one comes in time.
    pub fn receive(&mut self, start: &str, patience: Duration) -> Option<Message> {
        loop {
            if let Some(index) = self.unread.iter().position(|message| message.text.starts_with(start)) {
                return Some(self.unread.remove(index));
            }
            let message = self.inbox.recv_timeout(patience).ok()?;
            if !self.seen.contains(&message.text) {
                self.seen.push(message.text.clone());
                self.unread.extend((!message.text.starts_with("SIP/2.0 1")).then_some(message));
            }
        }
    }

    #[track_caller]
    pub fn expect(&mut self, start: &str) -> Message {
        self.receive(start, PATIENCE).expect(start)
    }

    #[track_caller]
    pub fn accept(&mut self, method: &str) -> Message {
        let request = self.expect(method);
        self.respond(&request, "200 OK", "", "");
        request
    }

    fn send_request(&self, method: &str, headers: &str, body: &str) {
        let ([from, to, target], id, number) = (&self.dialog, self.invite.header("Call-ID"), self.requests);
        let via = format!("SIP/2.0/UDP {};branch=z9hG4bK{}", self.socket.local_addr().unwrap(), fastrand::u64(..));
        let headers = format!("Via: {via}\nFrom: {from}\nTo: {to}\nCall-ID: {id}\nCSeq: {number} {method}\n{headers}");
        self.send(&format!("{method} {target} SIP/2.0"), &headers, body);
    }

    /// Returns the final response.
    pub fn request(&mut self, method: &str, headers: &str, body: &str) -> Message {
        self.requests += 1;
        self.send_request(method, headers, body);
        self.expect("SIP/2.0")
    }

    /// An INVITE and its ACK, either of which may carry SDP.
    pub fn invite_again(&mut self, headers: &str, offer: &str, answer: &str) -> Message {
        let response = self.request("INVITE", headers, offer);
        self.dialog[1] = response.header("To").into();
        self.send_request("ACK", "", answer);
        response
    }
}

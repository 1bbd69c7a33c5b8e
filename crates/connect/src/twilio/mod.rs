//! Twilio Media Streams, with us as the carrier.

mod signature;
mod socket;
mod stream;
#[cfg(test)]
mod tests;
mod twiml;
mod wire;

use std::collections::BTreeMap;
use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use audio::call::{LineFormat, Outgoing};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use record::{Fault, FaultKind};
use reqwest::header::{AUTHORIZATION, HeaderMap};
use socket::Socket;
use stream::{Sids, Stream};
use tokio_tungstenite::tungstenite::Message;
use twiml::Instruction;
use url::{Url, form_urlencoded};

use crate::http::{Endpoint, timed_out};
use crate::line::{Dialler, Line, LineEvent, Violation, ViolationKind};

const MAX_REDIRECTS: usize = 10;

/// Calls an app as Twilio would.
#[derive(Clone)]
pub struct Twilio {
    /// A `ws` or `wss` stream, or an `http` or `https` voice webhook whose TwiML names one.
    pub endpoint: Url,
    /// Extra headers. They go only to the endpoint's own origin, as do a user and password in its URL.
    pub headers: HeaderMap,
    /// Custom parameters of the stream. They replace any of the same name in the TwiML.
    pub parameters: BTreeMap<String, String>,
    /// The caller's number. With no webhook to post it to, it is sent as the parameter `from`.
    pub from: Option<String>,
    /// The number dialled. With no webhook to post it to, it is sent as the parameter `to`.
    pub to: Option<String>,
    /// The account that the app expects. Without one, each call makes one up.
    pub account_sid: Option<String>,
    /// Signs each request, for that request's URL alone.
    pub auth_token: Option<String>,
    /// The endpoint as the app knows it, such as its public URL, to be signed exactly as written.
    pub signed_url: Option<String>,
    /// The time allowed for the webhook and the connection together.
    pub connect_timeout: Duration,
}

/// Where a request goes, and the URL that the app will check its signature against.
struct Target {
    url: Url,
    signed: String,
}

impl Twilio {
    /// A carrier that sends nothing extra and signs nothing.
    pub fn new(endpoint: Url) -> Self {
        Self {
            endpoint,
            headers: HeaderMap::new(),
            parameters: BTreeMap::new(),
            from: None,
            to: None,
            account_sid: None,
            auth_token: None,
            signed_url: None,
            connect_timeout: Duration::from_secs(15),
        }
    }

    async fn open(&self) -> Result<Box<dyn Line>, Fault> {
        let sids = Sids::new(self.account_sid.clone());
        let mut url = self.endpoint.clone();
        let _ = url.set_username("").and(url.set_password(None));
        let endpoint = Target { signed: self.signed_url.clone().unwrap_or_else(|| url.to_string()), url };
        let (target, mut parameters) = match endpoint.url.scheme() {
            "http" | "https" => self.ask_webhook(endpoint, &sids).await?,
            "ws" | "wss" => {
                let numbers = [("from", &self.from), ("to", &self.to)].into_iter();
                (endpoint, numbers.filter_map(|(name, number)| Some((name.into(), number.clone()?))).collect())
            }
            other => return Err(Fault::new(FaultKind::Tester, format!("{other}: is not ws, wss, http or https"))),
        };
        parameters.extend(self.parameters.clone());

        let mut socket = Socket::connect(&target.url, self.headers_for(&target, &BTreeMap::new())).await?;
        let mut stream = Stream::new(sids);
        socket.send(wire::CONNECTED.into())?;
        socket.send(stream.start(&parameters))?;
        Ok(Box::new(TwilioLine { socket, stream }))
    }

    /// Posts the call to the webhook, and follows its TwiML to a stream and that stream's parameters.
    async fn ask_webhook(&self, mut webhook: Target, sids: &Sids) -> Result<(Target, BTreeMap<String, String>), Fault> {
        let from = self.from.as_deref().unwrap_or("+15555550100");
        let to = self.to.as_deref().unwrap_or("+15555550199");
        let form = BTreeMap::from([
            ("AccountSid", sids.account.as_str()),
            ("ApiVersion", "2010-04-01"),
            ("CallSid", &sids.call),
            ("CallStatus", "ringing"),
            ("Called", to),
            ("Caller", from),
            ("Direction", "inbound"),
            ("From", from),
            ("To", to),
        ]);
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(&form).finish();
        for _ in 0..=MAX_REDIRECTS {
            let (url, headers, limit) = (webhook.url.clone(), self.headers_for(&webhook, &form), self.connect_timeout);
            let endpoint = off_thread(move || Endpoint::new(url, headers, limit)).await?;
            match twiml::parse(&endpoint.post("application/x-www-form-urlencoded", body.clone().into()).await?)? {
                Instruction::Stream { url, parameters } => {
                    return Ok((webhook.follow(url, ["ws", "wss"])?, parameters));
                }
                Instruction::Redirect(url) => webhook = webhook.follow(url, ["http", "https"])?,
            }
        }
        Err(twiml::invalid(format!("the webhook redirected more than {MAX_REDIRECTS} times")))
    }

    fn headers_for(&self, target: &Target, form: &BTreeMap<&str, &str>) -> HeaderMap {
        let mut headers = HeaderMap::new();
        if origin(&target.url) == origin(&self.endpoint) {
            let (user, password) = (self.endpoint.username(), self.endpoint.password());
            if !user.is_empty() || password.is_some() {
                let login: Vec<u8> = percent_decode_str(&format!("{user}:{}", password.unwrap_or_default())).collect();
                let basic = format!("Basic {}", BASE64_STANDARD.encode(login));
                headers.insert(AUTHORIZATION, basic.try_into().expect("base64 is valid in a header"));
            }
            headers.extend(self.headers.clone());
        }
        if let Some(token) = &self.auth_token {
            headers.insert(signature::HEADER, signature::sign(token, &target.signed, form));
        }
        headers
    }
}

impl Target {
    /// The target that this one's TwiML names. A relative URL is signed relative to what the app knows.
    fn follow(&self, named: String, schemes: [&str; 2]) -> Result<Self, Fault> {
        let Some(url) = self.url.join(&named).ok().filter(|url| schemes.contains(&url.scheme())) else {
            return Err(twiml::invalid(format!("the TwiML names {named:?}, which is not a {} URL", schemes[1])));
        };
        let signed = match Url::parse(&named) {
            Ok(_) => named,
            Err(_) => Url::parse(&self.signed).and_then(|base| base.join(&named)).as_ref().unwrap_or(&url).to_string(),
        };
        Ok(Self { url, signed })
    }
}

/// A webhook and a stream on one server share an origin.
fn origin(url: &Url) -> (bool, Option<&str>, Option<u16>) {
    (matches!(url.scheme(), "https" | "wss"), url.host_str(), url.port_or_known_default())
}

/// Loading certificate roots reads files, which would hold up every live call.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T, Fault> + Send + 'static) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Fault::new(FaultKind::Tester, error))?
}

#[async_trait]
impl Dialler for Twilio {
    fn format(&self) -> LineFormat {
        LineFormat { rate: audio::g711::RATE, jitter_buffer: Duration::ZERO }
    }

    async fn dial(&self) -> Result<Box<dyn Line>, Fault> {
        tokio::time::timeout(self.connect_timeout, self.open()).await.map_err(|_| timed_out(self.connect_timeout))?
    }
}

struct TwilioLine {
    socket: Socket,
    stream: Stream,
}

#[async_trait]
impl Line for TwilioLine {
    fn call_id(&self) -> &str {
        &self.stream.sids.call
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        self.socket.send(self.stream.encode(message))
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        self.socket.poll_message(context).map_ok(|message| match message {
            Some(Message::Text(text)) => self.stream.decode(&text),
            Some(Message::Binary(_)) => {
                self.stream.reject(Violation::new(ViolationKind::BinaryFrame, "send JSON in text frames"))
            }
            Some(_) => LineEvent::Ignored,
            None => LineEvent::HungUp,
        })
    }

    async fn hang_up(&mut self) {
        self.socket.close(self.stream.stop()).await;
    }
}

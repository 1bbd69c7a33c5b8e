//! Twilio Media Streams and its dialects, with us as the carrier, and real calls through Twilio.

mod call;
mod calls_api;
mod dialect;
mod paid;
mod server;
mod signature;
mod stream;
#[cfg(test)]
mod tests;
mod twiml;
mod webhook;
mod wire;

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use audio::call::LineFormat;
pub(crate) use call::Call;
pub use calls_api::CallsApi;
pub use dialect::Carrier;
pub use paid::{PaidCalls, PaidSettings};
use record::{CallSetup, Channel, Fault};
use reqwest::Method;
use reqwest::header::HeaderMap;
pub use signature::sign;
use stream::Stream;
use twiml::{Noun, Verb};
use url::Url;
use webhook::{Program, Target};

use crate::http::timed_out;
use crate::line::{Dialler, Line, Outbound};
use crate::socket::Socket;
use crate::socket_line::SocketLine;

const STREAM: &str = "Stream";

/// Calls an app as Twilio would, or as a carrier like it.
#[derive(Clone)]
pub struct Twilio {
    /// Whose messages to send.
    pub carrier: Carrier,
    /// A `ws` or `wss` stream, or an `http` or `https` voice webhook whose TwiML names one.
    pub endpoint: Url,
    /// Extra headers. They go only to the endpoint's own origin, as do a user and password in its URL.
    pub headers: HeaderMap,
    /// Custom parameters of the stream. They replace any of the same name in the TwiML.
    pub parameters: BTreeMap<String, String>,
    /// The caller's number. Where nothing else carries it, it is sent as the parameter `from`.
    pub from: Option<String>,
    /// The number dialled. Where nothing else carries it, it is sent as the parameter `to`.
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

/// A socket to the app, on which nothing has been said.
pub(crate) struct Reached {
    pub socket: Socket,
    pub call: Call,
    /// Those of the TwiML element that named the socket.
    pub attributes: BTreeMap<String, String>,
    pub parameters: BTreeMap<String, String>,
}

impl Twilio {
    /// A carrier that sends nothing extra and signs nothing.
    pub fn new(endpoint: Url) -> Self {
        Self {
            carrier: Carrier::Twilio,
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

    /// Calls the endpoint, and opens the socket that a `<Connect>` with this noun names.
    pub(crate) async fn reach(&self, setup: &CallSetup, noun: &str) -> Result<Reached, Fault> {
        self.connect(setup, self.incoming(setup), &mut self.entry(setup, noun), noun).await
    }

    fn numbers<'a>(&'a self, CallSetup { connect, .. }: &'a CallSetup) -> [Option<&'a str>; 2] {
        [connect.from.as_deref().or(self.from.as_deref()), connect.to.as_deref().or(self.to.as_deref())]
    }

    fn incoming(&self, setup: &CallSetup) -> Call {
        let [from, to] = self.numbers(setup);
        Call {
            account: self.account_sid.clone().unwrap_or_else(|| format!("AC{:032x}", fastrand::u128(..))),
            id: setup.call_id.clone(),
            from: from.unwrap_or("+15555550100").into(),
            to: to.unwrap_or("+15555550199").into(),
            direction: "inbound",
            status: "ringing",
        }
    }

    fn target(&self) -> Target {
        let mut url = self.endpoint.clone();
        let _ = url.set_username("").and(url.set_password(None));
        Target { signed: self.signed_url.clone().unwrap_or_else(|| url.to_string()), url }
    }

    /// What a call to the endpoint starts with.
    fn entry(&self, setup: &CallSetup, noun: &str) -> Program {
        if self.endpoint.scheme().starts_with("http") {
            return Program::new(self.target(), [Verb::Redirect(String::new(), Method::POST)]);
        }
        let numbers = ["from", "to"].into_iter().zip(self.numbers(setup));
        let parameters = numbers
            .filter(|_| matches!(self.carrier, Carrier::Twilio | Carrier::Plivo))
            .filter_map(|(name, number)| Some((name.into(), number?.into())));
        let noun = Noun { name: noun.into(), parameters: parameters.collect(), ..Noun::default() };
        Program::new(self.target(), [Verb::Connect(noun)])
    }

    /// Carries a program out as far as its `<Connect>`, within the time limit.
    async fn connect(
        &self,
        setup: &CallSetup,
        call: Call,
        program: &mut Program,
        noun: &str,
    ) -> Result<Reached, Fault> {
        let connecting = async {
            let Noun { url, attributes, mut parameters, .. } = program.find(noun, self, &call).await?;
            parameters.extend(self.parameters.clone().into_iter().chain(setup.connect.params.clone()));
            let target = program.source.follow(url, ["ws", "wss"])?;
            let socket = Socket::connect(&target.url, self.headers_for(&target, &BTreeMap::new())).await?;
            Ok(Reached { socket, call, attributes, parameters })
        };
        tokio::time::timeout(self.connect_timeout, connecting).await.map_err(|_| timed_out(self.connect_timeout))?
    }

    fn start_stream(&self, Reached { mut socket, call, parameters, .. }: Reached) -> Result<Box<dyn Line>, Fault> {
        let (id, stream) = (call.id.clone(), Stream::new(self.carrier, call, self.format().rate));
        stream.opening(&parameters).iter().try_for_each(|message| socket.send(message.to_string()))?;
        Ok(SocketLine::boxed(&id, socket, stream))
    }
}

#[async_trait]
impl Dialler for Twilio {
    fn format(&self) -> LineFormat {
        let rate = self.carrier.rate(&self.endpoint).unwrap_or(audio::g711::RATE);
        LineFormat { rate, jitter_buffer: Duration::ZERO }
    }

    fn channel(&self) -> Channel {
        Channel { takes_outbound: true, ..Channel::CALL }
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        self.start_stream(self.reach(setup, STREAM).await?)
    }

    /// The trigger has told the app of the call, so all that is left is what Twilio does once it is answered.
    async fn await_call(&self, setup: &CallSetup, outbound: Outbound) -> Result<Box<dyn Line>, Fault> {
        outbound.trigger.await?;
        tokio::time::sleep(outbound.ring).await;
        let call = Call { direction: "outbound-api", status: "in-progress", ..self.incoming(setup) };
        self.start_stream(self.connect(setup, call, &mut self.entry(setup, STREAM), STREAM).await?)
    }
}

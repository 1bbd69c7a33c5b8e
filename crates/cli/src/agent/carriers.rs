//! The flags of the lines that run over a WebSocket.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use connect::pipecat::Pipecat;
use connect::twilio::{CallsApi, Carrier, PaidCalls, PaidSettings, Twilio};
use connect::vapi::VapiCalls;
use record::Secrets;

use super::{Address, CallFlags, Kind, Reached, chat, parse_url};
use crate::flags::{self, or_env};

#[derive(Args)]
#[command(next_help_heading = "Twilio and Pipecat")]
pub struct CarrierFlags {
    /// Signs requests with X-Twilio-Signature [default: $TWILIO_AUTH_TOKEN]
    #[arg(long, value_name = "TOKEN", value_parser = flags::text())]
    twilio_auth_token: Option<String>,
    /// The account that the agent expects [default: $TWILIO_ACCOUNT_SID, else a made-up one]
    #[arg(long, value_name = "SID", value_parser = flags::text())]
    twilio_account_sid: Option<String>,
    /// The endpoint as the agent knows it, such as its public URL, to sign in place of --endpoint
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    signed_url: Option<String>,
    /// For twilio-outbound: the HTTPS URL at which Twilio can reach --port, such as a tunnel's
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    public_url: Option<String>,
    /// For twilio-outbound: the loopback port that serves Twilio's requests, unless --listen is given
    #[arg(long, value_name = "PORT", default_value = "3344")]
    port: u16,
    /// For twilio-outbound: have Twilio record the call too
    #[arg(long)]
    record_call: bool,
    /// For twilio-outbound: the longest that a call may last
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = clap::value_parser!(u64).range(1..=1800))]
    paid_call_limit: u64,
    /// For twilio-outbound: the root of the REST API
    #[arg(long, value_name = "URL", default_value = "https://api.twilio.com", value_parser = flags::text())]
    twilio_api_url: String,
    /// The audio_in_sample_rate of a pipecat-ws bot
    #[arg(long, value_name = "HZ", default_value = "16000", value_parser = ["8000", "16000", "24000", "48000"])]
    pipecat_sample_rate: String,
}

impl CarrierFlags {
    pub fn reach(&self, kind: Kind, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        let takes_listen = matches!(kind, Kind::TwilioWs | Kind::TwilioOutbound);
        ensure!(takes_listen || call.listen.is_none(), "--agent {kind} takes no --listen");
        match kind {
            Kind::TelnyxWs => dialect(Carrier::Telnyx, kind, address, call, secrets),
            Kind::PlivoWs => dialect(Carrier::Plivo, kind, address, call, secrets),
            Kind::ExotelWs => dialect(Carrier::Exotel, kind, address, call, secrets),
            Kind::PipecatWs => self.pipecat(address, call, secrets),
            Kind::VapiWs => vapi(address, call, secrets),
            Kind::TwilioOutbound => self.paid(address, call, secrets),
            _ => self.twilio_ws(address, call, secrets),
        }
    }

    /// Us as Twilio, and the app's URL as a report may show it.
    pub fn twilio(
        &self,
        kind: Kind,
        address: &Address,
        call: &CallFlags,
        secrets: &mut Secrets,
    ) -> Result<(Twilio, String)> {
        let (carrier, shown) = carrier(kind, &["ws", "wss", "http", "https"], address, call, secrets)?;
        let (account_sid, auth_token) = self.account(secrets)?;
        ensure!(
            self.signed_url.is_none() || auth_token.is_some(),
            "--signed-url needs --twilio-auth-token or TWILIO_AUTH_TOKEN"
        );
        Ok((Twilio { account_sid, auth_token, signed_url: self.signed_url.clone(), ..carrier }, shown))
    }

    fn twilio_ws(&self, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        let Some(listen) = call.listen else {
            let (carrier, shown) = self.twilio(Kind::TwilioWs, address, call, secrets)?;
            return Ok(Reached::Line(Arc::new(carrier), shown));
        };
        let (listener, own_url) = (bind(listen)?, format!("http://{listen}"));
        let address = Address { endpoint: address.endpoint.clone().or(Some(own_url.clone())), ..address.clone() };
        let (carrier, shown) = self.twilio(Kind::TwilioWs, &address, call, secrets)?;
        Ok(Reached::Line(Arc::new(CallsApi::new(carrier, listener, own_url.parse()?)), shown))
    }

    fn paid(&self, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        let needs = |what| format!("--agent twilio-outbound needs {what}");
        ensure!(address.endpoint.is_none(), "--agent twilio-outbound dials --to, and takes no --endpoint");
        let (account_sid, auth_token) = self.account(secrets)?;
        let public_url = self.public_url.as_ref().with_context(|| needs("--public-url"))?;
        let settings = PaidSettings {
            api_url: parse_url("--twilio-api-url", &self.twilio_api_url, &["https", "http"])?,
            account_sid: account_sid.with_context(|| needs("--twilio-account-sid or TWILIO_ACCOUNT_SID"))?,
            auth_token: auth_token.with_context(|| needs("--twilio-auth-token or TWILIO_AUTH_TOKEN"))?,
            public_url: parse_url("--public-url", public_url, &["https", "http"])?,
            from: call.from.clone().with_context(|| needs("--from, a number of your Twilio account"))?,
            to: call.to.clone().with_context(|| needs("--to, the agent's number"))?,
            record: self.record_call,
            ring_limit: address.timeout(),
            time_limit: Duration::from_secs(self.paid_call_limit),
        };
        let (public, api) = (&settings.public_url, &settings.api_url);
        ensure!(public.scheme() == "https" || api.scheme() == "http", "Twilio streams only to an https --public-url");
        let is_plain = public.username().is_empty() && public.query().is_none() && public.fragment().is_none();
        ensure!(is_plain, "--public-url can have a path, but no user, query or fragment");
        let listener = bind(call.listen.unwrap_or((Ipv4Addr::LOCALHOST, self.port).into()))?;
        let shown = settings.to.clone();
        Ok(Reached::Line(Arc::new(PaidCalls::new(settings, listener)?), shown))
    }

    fn account(&self, secrets: &mut Secrets) -> Result<(Option<String>, Option<String>)> {
        let auth_token = or_env(self.twilio_auth_token.clone(), "TWILIO_AUTH_TOKEN")?;
        auth_token.iter().for_each(|secret| secrets.add(secret));
        Ok((or_env(self.twilio_account_sid.clone(), "TWILIO_ACCOUNT_SID")?, auth_token))
    }

    fn pipecat(&self, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        let (endpoint, shown) = address.url(Kind::PipecatWs, &["ws", "wss"], secrets)?;
        let client = Pipecat {
            endpoint,
            headers: address.headers(secrets)?,
            parameters: call.param.iter().cloned().collect(),
            rate: self.pipecat_sample_rate.parse()?,
            connect_timeout: address.timeout(),
        };
        Ok(Reached::Line(Arc::new(client), shown))
    }
}

fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))
}

/// A carrier that has no account and signs nothing.
fn carrier(
    kind: Kind,
    schemes: &[&str],
    address: &Address,
    call: &CallFlags,
    secrets: &mut Secrets,
) -> Result<(Twilio, String)> {
    let (endpoint, shown) = address.url(kind, schemes, secrets)?;
    let carrier = Twilio {
        headers: address.headers(secrets)?,
        parameters: call.param.iter().cloned().collect(),
        from: call.from.clone(),
        to: call.to.clone(),
        connect_timeout: address.timeout(),
        ..Twilio::new(endpoint)
    };
    Ok((carrier, shown))
}

fn dialect(name: Carrier, kind: Kind, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
    let (plain, shown) = carrier(kind, &["ws", "wss"], address, call, secrets)?;
    ensure!(name.rate(&plain.endpoint).is_some(), "the sample-rate in --endpoint must be 8000, 16000 or 24000");
    Ok(Reached::Line(Arc::new(Twilio { carrier: name, ..plain }), shown))
}

fn vapi(address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
    let (api, shown) = chat::vapi_api(Kind::VapiWs, address, secrets)?;
    let dialler = VapiCalls { api, assistant: chat::assistant(address, call), connect_timeout: address.timeout() };
    Ok(Reached::Line(Arc::new(dialler), shown))
}

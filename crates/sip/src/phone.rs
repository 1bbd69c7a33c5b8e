//! The caller's phone: it dials the agent, or waits for the agent to ring.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use audio::call::LineFormat;
use audio::g711::RATE;
use connect::line::{Dialler, Line, Outbound};
use record::{CallSetup, Channel, Fault, FaultKind};
use rsipstack::dialog::authenticate::Credential;
use rsipstack::dialog::invitation::InviteOption;
use rsipstack::sip::headers::make_header;
use rsipstack::sip::{Header, Param, StatusCode, Transport, Uri};
use rsipstack::transport::SipAddr;
use rsipstack::transport::transport_layer::DomainResolver;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::{sleep, timeout};

use crate::address::{Resolver, SipUri, ip_towards, with_user};
use crate::answering::Ringing;
use crate::media::{HOLD, duration};
use crate::session::abilities;
use crate::station::{MediaSettings, Station};
use crate::{calling, ours, unreachable};

/// What answers a digest challenge.
#[derive(Clone)]
pub struct Login {
    /// The account's name.
    pub username: String,
    /// It is never sent, only digests of it.
    pub password: String,
}

/// How to reach an agent, and how it reaches us.
#[derive(Clone)]
pub struct Settings {
    /// The agent's address. Without one, calls can only be taken.
    pub target: Option<SipUri>,
    /// Where every INVITE is sent first.
    pub proxy: Option<SipUri>,
    /// Our address, by default the login's name at the target's host. If it is given, only calls to its user are taken.
    pub from: Option<SipUri>,
    /// For a server that asks.
    pub login: Option<Login>,
    /// Added to each INVITE.
    pub headers: Vec<(String, String)>,
    /// What a call is placed with where its scenario does not say: a number replaces the user in `from` or `target`,
    /// and a parameter is sent as a header that starts with `X-`.
    pub connect: suite::Connect,
    /// Our SIP port. By default it is any free one on the address that leads to the agent, and no calls are taken.
    pub listen: Option<SocketAddr>,
    /// How audio is offered.
    pub media: MediaSettings,
    /// How long a call may ring, or take to come.
    pub limit: Duration,
}

/// Places and takes calls over SIP. Its port is opened by the first call.
pub struct Phone {
    settings: Settings,
    names: Resolver,
    station: OnceCell<Arc<Station>>,
    /// Nothing in an INVITE says which scenario asked for it, so one waits at a time.
    waiting: Mutex<()>,
}

impl Phone {
    /// A phone that has opened nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, names: Resolver::default(), station: OnceCell::new(), waiting: Mutex::default() }
    }

    async fn station(&self, address: SocketAddr, with_tcp: bool) -> Result<&Arc<Station>, Fault> {
        let open = || Station::open(address, with_tcp, self.settings.media.clone(), self.names.clone());
        let opened = self.station.get_or_try_init(open).await;
        opened.map_err(|error| ours(format!("cannot listen for SIP on {address}: {error}")))
    }

    fn invite(&self, target: &Uri, setup: &CallSetup) -> Result<InviteOption, Fault> {
        let Settings { from, login, proxy, connect: usual, .. } = &self.settings;
        let usual_caller = || {
            let user = login.as_ref().map_or("voice-testops", |login| &login.username);
            with_user(&target.host_with_port.clone().into(), Some(user))
        };
        let caller = from.as_ref().map_or_else(usual_caller, |from| from.uri.clone());
        let route = proxy.clone().map(|SipUri { mut uri, .. }| {
            uri.params.retain(|param| *param != Param::Lr);
            uri.params.push(Param::Lr);
            uri.into()
        });
        Ok(InviteOption {
            caller_display_name: from.as_ref().and_then(|from| from.name.clone()),
            caller: with_user(&caller, setup.connect.from.as_deref().or(usual.from.as_deref())),
            callee: with_user(target, setup.connect.to.as_deref().or(usual.to.as_deref())),
            credential: login.clone().map(|Login { username, password }| Credential {
                username,
                password,
                ..Credential::default()
            }),
            headers: Some([abilities(), self.headers(setup)?].concat()),
            call_id: Some(setup.call_id.clone()),
            route_set: route.into_iter().collect(),
            ..InviteOption::default()
        })
    }

    fn headers(&self, setup: &CallSetup) -> Result<Vec<Header>, Fault> {
        let mut params = self.settings.connect.params.clone();
        params.extend(setup.connect.params.clone());
        let prefix = |name: &str| if name.to_ascii_lowercase().starts_with("x-") { "" } else { "X-" };
        let params = params.into_iter().map(|(name, value)| (format!("{}{name}", prefix(&name)), value));
        let header = |(name, value): (String, String)| {
            let is_token = name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
            if !is_token || value.contains(char::is_control) {
                return Err(ours(format!(
                    "{name:?} cannot be sent as a SIP header: check its name, and for line breaks"
                )));
            }
            Ok(make_header(&name, value))
        };
        self.settings.headers.iter().cloned().chain(params).map(header).collect()
    }
}

#[async_trait]
impl Dialler for Phone {
    fn format(&self) -> LineFormat {
        LineFormat { rate: RATE, jitter_buffer: duration(HOLD) }
    }

    fn channel(&self) -> Channel {
        Channel { shows_transfers: true, takes_outbound: self.settings.listen.is_some(), ..Channel::CALL }
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        let Settings { target, proxy, listen, limit, .. } = &self.settings;
        let target = target.as_ref().ok_or_else(|| ours("there is nobody to dial: give --sip-uri"))?;
        let invite = self.invite(&target.uri, setup)?;
        let hop = SipAddr::try_from(&proxy.as_ref().unwrap_or(target).uri).map_err(ours)?;
        let hop = timeout(*limit, self.names.resolve(&hop)).await.map_err(unreachable)?.map_err(unreachable)?;
        let towards = ip_towards(hop.get_socketaddr().map_err(ours)?).await;
        let ip = towards.map_err(|error| unreachable(format!("{hop}: {error}")))?;
        let with_tcp = listen.is_some() || hop.r#type == Some(Transport::Tcp);
        let station = self.station(listen.unwrap_or((ip, 0).into()), with_tcp).await?;
        Ok(Box::new(calling::place(station, hop, invite, *limit).await?))
    }

    async fn await_call(&self, _: &CallSetup, outbound: Outbound) -> Result<Box<dyn Line>, Fault> {
        let Settings { listen, from, limit, .. } = &self.settings;
        let station = self.station(listen.ok_or_else(|| ours("taking a call needs --listen"))?, true).await?;
        let turn = self.waiting.lock().await;
        let mut invitations = station.take_calls();
        let our_user = from.as_ref().and_then(|from| from.uri.user());
        let arrival = async {
            loop {
                let mut invitation = invitations.recv().await?;
                if our_user.is_none_or(|user| invitation.original.uri.user() == Some(user)) {
                    return Some(invitation);
                }
                let _ = invitation.reply(StatusCode::NotFound).await;
            }
        };
        let invitation = tokio::select! {
            biased;
            Err(fault) = outbound.trigger => return Err(fault),
            invitation = timeout(*limit, arrival) => invitation.ok().flatten(),
        };
        drop((invitations, turn));
        let no_call =
            || Fault::new(FaultKind::NoCall, format!("waited {} ms on {}", limit.as_millis(), station.address));
        let ringing = Ringing::start(station, invitation.ok_or_else(no_call)?).await?;
        sleep(outbound.ring).await;
        Ok(Box::new(ringing.answer().await?))
    }

    async fn settle(&self) {
        if let Some(station) = self.station.get() {
            station.settle().await;
        }
    }
}

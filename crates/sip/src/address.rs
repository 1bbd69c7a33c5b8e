//! SIP addresses as people write them, and where they lead.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::{fmt, io};

use async_trait::async_trait;
use rsipstack::sip::uri::ParamsExt;
use rsipstack::sip::{Auth, Host, Param, Scheme, Transport, Uri};
use rsipstack::transport::SipAddr;
use rsipstack::transport::transport_layer::DomainResolver;
use tokio::net::{UdpSocket, lookup_host};
use tokio::sync::Mutex;

/// An address that can be reached over UDP or TCP, with the name that is shown for it.
#[derive(Debug, Clone, PartialEq)]
pub struct SipUri {
    pub(crate) name: Option<String>,
    pub(crate) uri: Uri,
}

impl SipUri {
    /// Reads `sip:user@host:port;transport=tcp`, with or without `sip:` or `Name <…>`. An error says what it must be,
    /// and never repeats it.
    pub fn parse(written: &str) -> Result<Self, &'static str> {
        const FORM: &str = "must be a SIP address, such as sip:agent@pbx.example:5060";
        const PLAIN: &str = "must use UDP or TCP; TLS and WebSockets are not supported";
        let bracketed = written.trim().strip_suffix('>').and_then(|rest| rest.split_once('<'));
        let (name, bare) = bracketed.unwrap_or(("", written.trim()));
        let name = name.trim().trim_matches('"');
        let scheme = bare.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        let full = match scheme.as_deref() {
            Some("sips") => return Err(PLAIN),
            Some("sip") => bare.replacen("://", ":", 1),
            _ if bare.contains("://") => return Err(FORM),
            _ => format!("sip:{bare}"),
        };
        let is_clean = full.chars().all(|c| c.is_ascii_graphic() && !"<>\"".contains(c))
            && !name.contains(|c: char| c.is_control() || "\"\\".contains(c));
        let mut uri = full.parse::<Uri>().ok().filter(|uri| is_clean && is_host(uri.host())).ok_or(FORM)?;
        if let Some(auth) = &mut uri.auth {
            if auth.password.is_some() {
                return Err("must not hold a password; put that in VOICE_TESTOPS_SIP_PASSWORD");
            }
            // It is escaped again when it is written.
            auth.user = percent_encoding::percent_decode_str(&auth.user).decode_utf8_lossy().into();
        }
        if !matches!(uri.transport(), None | Some(Transport::Udp | Transport::Tcp)) {
            return Err(PLAIN);
        }
        Ok(Self { name: Some(name.to_owned()).filter(|name| !name.is_empty()), uri })
    }

    /// Has it reached over TCP, unless it names a transport itself.
    pub fn prefer_tcp(&mut self) {
        if self.uri.transport().is_none() {
            self.uri.params.push(Param::Transport(Transport::Tcp));
        }
    }
}

impl fmt::Display for SipUri {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.uri.fmt(formatter)
    }
}

/// A name whose last part has no letter is a phone number, which the system would take for an IP address.
fn is_host(host: &Host) -> bool {
    let Host::Domain(name) = host else { return true };
    let last = name.0.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
    name.0.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) && last.contains(char::is_alphabetic)
}

/// The same address, for another user if one is given.
pub(crate) fn with_user(uri: &Uri, user: Option<&str>) -> Uri {
    let auth = user.map(|user| Auth { user: user.into(), password: None });
    Uri { auth: auth.or(uri.auth.clone()), ..uri.clone() }
}

pub(crate) fn contact(address: SocketAddr, transport: Transport) -> Uri {
    let uri = Uri { scheme: Some(Scheme::Sip), ..SipAddr::new(transport, address.into()).into() };
    with_user(&uri, Some("voice-testops"))
}

/// A socket whose own address is the one by which this machine reaches `peer`. Making it sends nothing.
pub(crate) async fn socket_towards(peer: SocketAddr) -> io::Result<UdpSocket> {
    let any: IpAddr = if peer.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0)).await?;
    socket.connect(peer).await?;
    Ok(socket)
}

pub(crate) async fn ip_towards(peer: SocketAddr) -> io::Result<IpAddr> {
    Ok(socket_towards(peer).await?.local_addr()?.ip())
}

/// Looks each name up once, since a CANCEL must reach the server that its INVITE did.
#[derive(Clone, Default)]
pub(crate) struct Resolver(Arc<Mutex<HashMap<String, IpAddr>>>);

#[async_trait]
impl DomainResolver for Resolver {
    async fn resolve(&self, target: &SipAddr) -> rsipstack::Result<SipAddr> {
        let mut known = self.0.lock().await;
        let ip = match &target.addr.host {
            Host::IpAddr(ip) => *ip,
            Host::Domain(name) if known.contains_key(&name.0) => known[&name.0],
            Host::Domain(name) => {
                // Most SIP servers listen only on IPv4, even where their name has both.
                let found = lookup_host((name.0.as_str(), 0)).await.map(|all| all.min_by_key(SocketAddr::is_ipv6));
                let unknown = || rsipstack::Error::DnsResolutionError(format!("{name} has no address"));
                *known.entry(name.0.clone()).or_insert(found.ok().flatten().ok_or_else(unknown)?.ip())
            }
        };
        let port = target.addr.port.map_or(5060, |port| port.0);
        Ok(SipAddr::new(target.r#type.unwrap_or(Transport::Udp), SocketAddr::new(ip, port).into()))
    }
}

//! One SIP port, which all calls share, and the requests that arrive on it.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use audio::g711::Law;
use record::Fault;
use rsipstack::EndpointBuilder;
use rsipstack::dialog::dialog_layer::DialogLayer;
use rsipstack::sip::prelude::{HasHeaders, HeadersExt};
use rsipstack::sip::{Header, Method, SipMessage, StatusCode, Transport, Uri};
use rsipstack::transaction::endpoint::{EndpointOption, MessageInspector};
use rsipstack::transaction::transaction::Transaction;
use rsipstack::transport::tcp::TcpConnection;
use rsipstack::transport::udp::UdpConnection;
use rsipstack::transport::{SipAddr, SipConnection, TransportLayer};
use tokio::net::{TcpListener, UdpSocket};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::address::{Resolver, contact, ip_towards};
use crate::media::{Negotiator, RtpPort};
use crate::ours;
use crate::session::abilities;

/// The stack gives up on a quiet connection or a long ring within minutes, and does not tell the other side.
const STACK_PATIENCE: Duration = Duration::from_secs(2 * 60 * 60);
/// A port that the system finds free for UDP may be taken for TCP.
const BIND_ATTEMPTS: usize = 10;

/// How audio is offered.
#[derive(Debug, Clone)]
pub struct MediaSettings {
    /// The codecs, the best liked first.
    pub laws: Vec<Law>,
    /// The ports that RTP may use.
    pub ports: RangeInclusive<u16>,
    /// The address that the other side is told to use, where NAT hides our own.
    pub public_address: Option<IpAddr>,
}

impl Default for MediaSettings {
    fn default() -> Self {
        Self { laws: vec![Law::Mu, Law::A], ports: 16384..=32767, public_address: None }
    }
}

pub(crate) struct Station {
    pub address: SocketAddr,
    pub dialogs: Arc<DialogLayer>,
    /// A task for each call, which ends when the call has.
    pub calls: TaskTracker,
    media: MediaSettings,
    taker: Mutex<Option<mpsc::UnboundedSender<Transaction>>>,
}

/// Our end of one call.
pub(crate) struct End {
    pub port: RtpPort,
    pub negotiator: Negotiator,
    pub contact: Uri,
}

impl Station {
    /// It serves for as long as the runtime does.
    pub async fn open(
        address: SocketAddr,
        with_tcp: bool,
        media: MediaSettings,
        names: Resolver,
    ) -> io::Result<Arc<Self>> {
        let mut bound = bind(address, with_tcp).await;
        for _ in 1..BIND_ATTEMPTS {
            if bound.is_err() && address.port() == 0 {
                bound = bind(address, with_tcp).await;
            }
        }
        let (udp, tcp) = bound?;
        let address = udp.local_addr()?;
        let public = media.public_address.map(|ip| SocketAddr::new(ip, address.port()));
        let transports = TransportLayer::new_with_domain_resolver(CancellationToken::new(), Box::new(names));
        let udp = UdpConnection::from_socket(Arc::new(udp), public, None).await.map_err(io::Error::other)?;
        transports.add_transport(udp.into());
        transports.set_stream_idle_timeout(STACK_PATIENCE);
        let endpoint = EndpointBuilder::new()
            .with_user_agent(concat!("voice-testops/", env!("CARGO_PKG_VERSION")))
            .with_option(EndpointOption { timerc: STACK_PATIENCE, ..EndpointOption::default() })
            .with_transport_layer(transports)
            .with_inspector(Box::new(OneProtection))
            .build();
        let mut requests = endpoint.incoming_transactions().map_err(io::Error::other)?;
        let dialogs = Arc::new(DialogLayer::new(endpoint.inner.clone()));
        let station = Arc::new(Self { address, dialogs, calls: TaskTracker::new(), media, taker: Mutex::default() });
        tokio::spawn(async move { endpoint.serve().await });
        if let Some(listener) = tcp {
            tokio::spawn(station.clone().accept(listener, public.unwrap_or(address)));
        }
        let serving = station.clone();
        tokio::spawn(async move {
            while let Some(request) = requests.recv().await {
                tokio::spawn(serving.clone().serve(request));
            }
        });
        Ok(station)
    }

    /// New calls go to the returned queue for as long as it is open. At other times the line is busy.
    pub fn take_calls(&self) -> mpsc::UnboundedReceiver<Transaction> {
        let (taker, invitations) = mpsc::unbounded_channel();
        *self.taker.lock().unwrap_or_else(PoisonError::into_inner) = Some(taker);
        invitations
    }

    /// RTP is bound to one address even when SIP listens on all.
    pub async fn end_towards(&self, peer: &SipAddr) -> Result<End, Fault> {
        let mut ip = self.address.ip();
        if ip.is_unspecified() {
            ip = ip_towards(peer.get_socketaddr().map_err(ours)?).await.map_err(ours)?;
        }
        let port = RtpPort::bind(ip, &self.media.ports).map_err(|error| ours(format!("no port for RTP: {error}")))?;
        let advertised = |port| SocketAddr::new(self.media.public_address.unwrap_or(ip), port);
        Ok(End {
            negotiator: Negotiator::new(advertised(port.number()), self.media.laws.clone()),
            contact: contact(advertised(self.address.port()), peer.r#type.unwrap_or(Transport::Udp)),
            port,
        })
    }

    /// Waits for every call to be over, which each one's own time limits see to.
    pub async fn settle(&self) {
        self.calls.close();
        self.calls.wait().await;
    }

    async fn accept(self: Arc<Self>, listener: TcpListener, advertised: SocketAddr) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let local = SipAddr::new(Transport::Tcp, advertised.into());
            if let Ok(connection) = TcpConnection::from_stream(stream, local, Some(CancellationToken::new())) {
                self.dialogs.endpoint.transport_layer.add_connection(SipConnection::Tcp(connection));
            }
        }
    }

    async fn serve(self: Arc<Self>, mut request: Transaction) -> rsipstack::Result<()> {
        if let Some(mut dialog) = self.dialogs.match_dialog(&request) {
            return dialog.handle(&mut request).await;
        }
        let status = match request.original.method {
            _ if request.original.to_header()?.tag()?.is_some() => StatusCode::CallTransactionDoesNotExist,
            Method::Options => StatusCode::OK,
            Method::Invite => {
                let taker = self.taker.lock().unwrap_or_else(PoisonError::into_inner).clone();
                if let Some(taker) = taker {
                    let Err(untaken) = taker.send(request) else { return Ok(()) };
                    request = untaken.0;
                }
                StatusCode::BusyHere
            }
            _ => StatusCode::MethodNotAllowed,
        };
        request.reply_with(status, abilities(), None).await
    }
}

async fn bind(address: SocketAddr, with_tcp: bool) -> io::Result<(UdpSocket, Option<TcpListener>)> {
    let udp = UdpSocket::bind(address).await?;
    let tcp = if with_tcp { Some(TcpListener::bind(udp.local_addr()?).await?) } else { None };
    Ok((udp, tcp))
}

/// The stack cannot read a digest challenge that offers a choice of `qop`, so the choice is made for it.
struct OneProtection;

impl MessageInspector for OneProtection {
    fn before_send(&self, message: SipMessage, _: Option<&SipAddr>) -> SipMessage {
        message
    }

    fn after_received(&self, mut message: SipMessage, _: Option<&SipAddr>) -> SipMessage {
        for header in message.headers_mut().iter_mut() {
            let challenge = match header {
                Header::WwwAuthenticate(challenge) => &mut challenge.0,
                Header::ProxyAuthenticate(challenge) => &mut challenge.0,
                _ => continue,
            };
            if let Some((before, rest)) = challenge.split_once("qop=\"")
                && let Some((choices, after)) = rest.split_once('"')
                && choices.split(',').any(|choice| choice.trim() == "auth")
            {
                *challenge = format!("{before}qop=\"auth\"{after}");
            }
        }
        message
    }
}

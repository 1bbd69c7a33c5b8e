//! A WebSocket that can carry live audio: it never waits to send, and is bounded in time and memory.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use percent_encoding::percent_decode_str;
use record::{Fault, FaultKind};
use reqwest::header::{AUTHORIZATION, HeaderMap};
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};
use url::Url;

use crate::http::connection_fault;

/// Over six minutes of telephone audio in one message.
const MAX_MESSAGE_BYTES: usize = 4 << 20;
const MAX_UNSENT_BYTES: usize = 8 << 20;
/// The default of 128 kB is allocated for each call and zeroed for each read.
const READ_BUFFER_BYTES: usize = 4 << 10;
const SEND_LIMIT: Duration = Duration::from_secs(5);
const CLOSE_LIMIT: Duration = Duration::from_secs(1);

pub struct Socket<S = MaybeTlsStream<TcpStream>> {
    stream: WebSocketStream<S>,
    unsent_since: Option<Instant>,
}

impl Socket {
    pub async fn connect(url: &Url, headers: HeaderMap) -> Result<Self, Fault> {
        let connector = if url.scheme() == "wss" { Connector::Rustls(tls().await?) } else { Connector::Plain };
        let mut request = url.as_str().into_client_request().map_err(fault)?;
        request.headers_mut().extend(login_in(url));
        request.headers_mut().extend(headers);
        let no_delay = true;
        let connecting = connect_async_tls_with_config(request, Some(limits()), no_delay, Some(connector));
        Ok(Self { stream: connecting.await.map_err(fault)?.0, unsent_since: None })
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Socket<S> {
    /// The server's end of a connection that has been upgraded.
    pub async fn accepted(connection: S) -> Self {
        let stream = WebSocketStream::from_raw_socket(connection, Role::Server, Some(limits())).await;
        Self { stream, unsent_since: None }
    }

    /// Queues a message, to be written by [`Socket::poll_message`].
    pub fn send(&mut self, message: impl Into<Message>) -> Result<(), Fault> {
        if self.unsent_since.get_or_insert_with(Instant::now).elapsed() > SEND_LIMIT {
            let detail = format!("the agent stopped reading, and took nothing for {} s", SEND_LIMIT.as_secs());
            return Err(Fault::new(FaultKind::Timeout, detail));
        }
        // This sink buffers whatever it is given, up to the configured size, so there is no need to wait for it.
        self.stream.start_send_unpin(message.into()).map_err(fault)
    }

    /// The next message, or `None` when the peer has closed in good order.
    pub fn poll_message(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<Message>, Fault>> {
        // A failed write is left to the read, which may still find the peer's last words and its reason for closing.
        if self.unsent_since.is_some() && matches!(self.stream.poll_flush_unpin(context), Poll::Ready(Ok(()))) {
            self.unsent_since = None;
        }
        Poll::Ready(match ready!(self.stream.poll_next_unpin(context)).transpose().map_err(fault)? {
            Some(Message::Close(Some(CloseFrame { code, reason })))
                if !matches!(code, CloseCode::Normal | CloseCode::Away) =>
            {
                let detail = format!("the agent closed the socket with code {code} {reason}");
                Err(Fault::new(FaultKind::Connection, detail.trim_end()))
            }
            Some(Message::Close(_)) | None => Ok(None),
            message => Ok(message),
        })
    }

    /// Waits for what [`Socket::poll_message`] gives. It is safe to cancel.
    pub async fn next(&mut self) -> Result<Option<Message>, Fault> {
        poll_fn(|context| self.poll_message(context)).await
    }

    /// Sends any last message if the socket still works, and closes it.
    pub async fn close(&mut self, last: Option<Message>) {
        let closing = async {
            if let Some(last) = last {
                let _ = self.stream.feed(last).await;
            }
            let _ = self.stream.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).await;
            // Closing with unread input would reset the connection, and the peer could lose that message.
            while let Some(Ok(_)) = self.stream.next().await {
                tokio::task::coop::consume_budget().await;
            }
        };
        let _ = tokio::time::timeout(CLOSE_LIMIT, closing).await;
    }
}

/// Basic authentication for any user and password in the URL.
pub fn login_in(url: &Url) -> HeaderMap {
    let (user, password) = (url.username(), url.password());
    if user.is_empty() && password.is_none() {
        return HeaderMap::new();
    }
    let login: Vec<u8> = percent_decode_str(&format!("{user}:{}", password.unwrap_or_default())).collect();
    let basic = format!("Basic {}", BASE64_STANDARD.encode(login));
    HeaderMap::from_iter([(AUTHORIZATION, basic.try_into().expect("base64 is valid in a header"))])
}

fn limits() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_write_buffer_size(MAX_UNSENT_BYTES)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
}

/// Loading certificate roots reads files, which would hold up every live call.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Fault::new(FaultKind::Tester, error))?
}

async fn tls() -> Result<Arc<ClientConfig>, Fault> {
    static CONFIG: OnceCell<Arc<ClientConfig>> = OnceCell::const_new();
    let load = || {
        ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .and_then(BuilderVerifierExt::with_platform_verifier)
            .map(|builder| Arc::new(builder.with_no_client_auth()))
            .map_err(|error| Fault::new(FaultKind::Tester, error))
    };
    CONFIG.get_or_try_init(|| off_thread(load)).await.cloned()
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Http(response) => {
            let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            let detail = format!("the WebSocket upgrade was answered with HTTP {} {}", response.status(), body.trim());
            Fault::new(FaultKind::CallRefused, detail.trim_end())
        }
        Error::Capacity(error) => Fault::new(FaultKind::Flood, error),
        Error::WriteBufferFull(_) => Fault::new(FaultKind::Flood, "the agent sends marks and does not read the echoes"),
        Error::Io(error) => connection_fault(&error),
        error => connection_fault(&error),
    }
}

//! Deepgram's streaming recognition: a stream for each piece of speech.

use std::sync::{Arc, LazyLock};

use audio::Clip;
use futures_util::{SinkExt, Stream, StreamExt};
use language::Locale;
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use serde_json::Value;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{Connector, connect_async_tls_with_config};
use url::Url;

use super::client::{Client, MAX_JSON_BYTES};
use super::retry::Failure;
use crate::{Result, Transcript};

const FRAME_SAMPLES: usize = 1600;

static TLS: LazyLock<Result<Arc<ClientConfig>, rustls::Error>> = LazyLock::new(|| {
    let builder = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
    Ok(Arc::new(builder.with_safe_default_protocol_versions()?.with_platform_verifier()?.with_no_client_auth()))
});

/// The final results for `piece`, in order.
pub(super) async fn listen(client: &Client, model: &str, locale: Locale, piece: &Clip) -> Result<Vec<Transcript>> {
    let mut url = client.service.url("listen");
    url.set_scheme(if url.scheme() == "http" { "ws" } else { "wss" }).ok();
    // Without `smart_format`, numbers stay as they were said, and checks read them by value.
    url.query_pairs_mut().extend_pairs([
        ("model", model),
        ("language", &locale.to_string()),
        ("encoding", "linear16"),
        ("sample_rate", &piece.rate.to_string()),
        ("channels", "1"),
        ("punctuate", "true"),
    ]);
    client.persist(|| stream(client, &url, piece)).await
}

async fn stream(client: &Client, url: &Url, piece: &Clip) -> Result<Vec<Transcript>, Failure> {
    let connector = match url.scheme() {
        "ws" => Connector::Plain,
        _ => Connector::Rustls(TLS.clone().map_err(Failure::lasting)?),
    };
    let mut request = url.as_str().into_client_request().map_err(Failure::lasting)?;
    request.headers_mut().extend(client.headers.clone());
    let config = WebSocketConfig::default().max_message_size(Some(MAX_JSON_BYTES)).max_frame_size(Some(MAX_JSON_BYTES));
    let no_delay = true;
    let connecting = connect_async_tls_with_config(request, Some(config), no_delay, Some(connector));
    let (mut outgoing, incoming) = connecting.await.map_err(failure)?.0.split();

    let bytes = |samples: &[i16]| samples.iter().flat_map(|sample| sample.to_le_bytes()).collect::<Vec<_>>();
    let audio = piece.samples.chunks(FRAME_SAMPLES).map(|samples| Message::binary(bytes(samples)));
    let messages = audio.chain([Message::text(r#"{"type":"CloseStream"}"#)]).map(Ok);
    let send = async {
        // A failed write is left to the read, which may still find the server's reason.
        outgoing.send_all(&mut futures_util::stream::iter(messages)).await.ok();
        std::future::pending().await
    };
    tokio::select! {
        results = results(incoming) => results,
        never = send => never,
    }
}

/// Only a stream that ends with `Metadata` is whole. Half a transcript would blame the agent for the missing words.
async fn results(mut incoming: impl Stream<Item = Result<Message, Error>> + Unpin) -> Result<Vec<Transcript>, Failure> {
    let (mut finals, mut is_whole, mut bytes) = (Vec::new(), false, 0);
    loop {
        let text = match incoming.next().await {
            Some(Ok(Message::Text(text))) => text,
            Some(Ok(Message::Close(Some(frame)))) if frame.code != CloseCode::Normal => {
                let problem = format!("the stream was closed with code {} {}", frame.code, frame.reason);
                let is_refusal = frame.code == CloseCode::Policy;
                return Err(if is_refusal { Failure::lasting(problem) } else { Failure::passing(problem) });
            }
            Some(Ok(Message::Close(_))) if is_whole => return Ok(finals),
            Some(Err(_)) | None if is_whole && !finals.is_empty() => return Ok(finals),
            Some(Ok(Message::Close(_))) | None => return Err(Failure::passing("the stream ended before its results")),
            Some(Err(error)) => return Err(failure(error)),
            Some(Ok(_)) => continue,
        };
        bytes += text.len();
        if bytes > MAX_JSON_BYTES {
            return Err(Failure::too_large(MAX_JSON_BYTES));
        }
        let unexpected = || Failure::lasting(format!("the server sent {text}"));
        let message: Value = serde_json::from_str(&text).map_err(|_| unexpected())?;
        match message["type"].as_str() {
            Some("Results") if message["is_final"] == true => {
                let best = &message["channel"]["alternatives"][0];
                let text = best["transcript"].as_str().ok_or_else(unexpected)?.to_owned();
                finals.push(Transcript { text, confidence: best["confidence"].as_f64() });
                is_whole = false;
            }
            Some("Metadata") => is_whole = true,
            Some("Error") | None => return Err(unexpected()),
            Some(_) => {}
        }
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Http(reply) => Failure::status(reply.status(), reply.headers(), reply.body().as_deref().unwrap_or(&[])),
        Error::Capacity(_) => Failure::too_large(MAX_JSON_BYTES),
        error => Failure::network(&error),
    }
}

//! Deepgram's side of a recognition stream.

use audio::Clip;
use axum::extract::ws::{CloseFrame, Message, WebSocket};
use serde_json::{Value, json};

use super::server::{Act, SharedLog};

pub async fn listen(mut socket: WebSocket, query: Value, act: Option<Act>, log: SharedLog) {
    let mut clip = Clip { rate: query["sample_rate"].as_str().unwrap().parse().unwrap(), samples: Vec::new() };
    loop {
        match socket.recv().await {
            // An empty frame is an old way to end a stream.
            Some(Ok(Message::Binary(bytes))) if !bytes.is_empty() => {
                clip.samples.extend(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
            }
            Some(Ok(Message::Text(text))) if text.parse::<Value>().ok() == Some(json!({"type": "CloseStream"})) => {
                break;
            }
            _ => return close(socket, 1008, "DATA-0000").await,
        }
    }
    log.lock().unwrap().heard.push(clip);

    let started = json!({"type": "SpeechStarted", "channel": [0, 1], "timestamp": 0.1});
    send(&mut socket, [started, results("A clean", 0.1, false), results("A cleaning", 0.9, true)]).await;
    match act {
        Some(Act::DropMidway) => return,
        Some(Act::StallMidway) => std::future::pending().await,
        Some(Act::Close(code, reason)) => return close(socket, code, reason).await,
        Some(Act::Reply(_, body)) => socket.send(Message::text(String::from_utf8(body).unwrap())).await.unwrap(),
        Some(Act::Flood) => while socket.send(Message::text(results("and", 1.0, true).to_string())).await.is_ok() {},
        _ => {}
    }
    let ended = json!({"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": 2.0});
    let metadata = json!({"type": "Metadata", "request_id": "1", "duration": 2.0});
    send(&mut socket, [results("costs $49.", 0.7, true), ended, results("", 0.0, true), metadata]).await;
    close(socket, 1000, "").await;
}

fn results(transcript: &str, confidence: f64, is_final: bool) -> Value {
    let alternatives = json!([{"transcript": transcript, "confidence": confidence, "words": []}]);
    json!({"type": "Results", "is_final": is_final, "speech_final": is_final, "channel": {"alternatives": alternatives}})
}

async fn send(socket: &mut WebSocket, messages: impl IntoIterator<Item = Value>) {
    for message in messages {
        socket.send(Message::text(message.to_string())).await.ok();
    }
}

async fn close(mut socket: WebSocket, code: u16, reason: &'static str) {
    socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await.ok();
}

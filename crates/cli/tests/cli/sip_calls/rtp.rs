//! The scripted agent's audio. Its clock is the packets that it is sent, and it sends to where they come from.

use std::net::{SocketAddr, UdpSocket};

use audio::g711::Law;

use super::pbx::PATIENCE;
use crate::calls::app::spoken;

const FRAME: usize = 160;
const KEY_TYPE: u8 = 96;
const END_OF_TURN_FRAMES: usize = 30;

pub struct Rtp {
    pub socket: UdpSocket,
    pub tester: Option<SocketAddr>,
    pub law: Law,
    frames_sent: u16,
    source: u32,
    last_event: Vec<u8>,
}

/// What 20 ms from the tester held. A key counts once it is released.
pub struct Frame {
    pub samples: Vec<i16>,
    pub key: Option<char>,
}

impl Rtp {
    pub fn new() -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket, tester: None, law: Law::Mu, frames_sent: 0, source: fastrand::u32(..), last_event: Vec::new() }
    }

    fn payload_type(&self) -> u8 {
        if self.law == Law::Mu { 0 } else { 8 }
    }

    pub fn sdp(&self) -> String {
        let (port, audio) = (self.socket.local_addr().unwrap().port(), self.payload_type());
        let session = "v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n";
        format!("{session}m=audio {port} RTP/AVP {audio} {KEY_TYPE}\r\na=rtpmap:{KEY_TYPE} telephone-event/8000\r\n")
    }

    pub fn receive(&mut self) -> Option<Frame> {
        let mut bytes = [0; 1500];
        let (length, tester) = self.socket.recv_from(&mut bytes).ok()?;
        self.tester = Some(tester);
        let (payload_type, payload) = (bytes[1] & 0x7f, &bytes[12..length]);
        if payload_type != KEY_TYPE {
            assert_eq!((payload_type, payload.len()), (self.payload_type(), FRAME));
            return Some(Frame { samples: self.law.decode(payload), key: None });
        }
        // From its timestamp on, the repeat of a release is the same.
        if std::mem::replace(&mut self.last_event, bytes[4..length].into()) == bytes[4..length] {
            return self.receive();
        }
        let key = (payload[1] & 0x80 != 0).then(|| b"0123456789*#"[usize::from(payload[0])].into());
        Some(Frame { samples: vec![0; FRAME], key })
    }

    pub fn send(&mut self, samples: &[i16]) {
        self.frames_sent += 1;
        let mut frame = samples.to_vec();
        frame.resize(FRAME, 0);
        let packet: [&[u8]; 5] = [
            &[0x80, self.payload_type()],
            &self.frames_sent.to_be_bytes(),
            &(u32::from(self.frames_sent) * FRAME as u32).to_be_bytes(),
            &self.source.to_be_bytes(),
            &self.law.encode(&frame),
        ];
        self.socket.send_to(&packet.concat(), self.tester.unwrap()).unwrap();
    }

    fn exchange(&mut self, samples: &[i16]) -> Frame {
        let heard = self.receive().expect("the tester's audio stopped");
        self.send(samples);
        heard
    }

    pub fn play(&mut self, samples: &[i16]) {
        samples.chunks(FRAME).for_each(|frame| drop(self.exchange(frame)));
    }

    pub fn say(&mut self, line: &str) {
        self.play(&spoken(line).samples);
    }

    /// Returns the audible part of the caller's turn.
    pub fn hear_caller_out(&mut self) -> Vec<i16> {
        let (mut heard, mut quiet) = (Vec::new(), 0);
        while heard.is_empty() || quiet < END_OF_TURN_FRAMES {
            let Frame { samples, .. } = self.exchange(&[]);
            quiet += 1;
            if samples.iter().any(|sample| sample.unsigned_abs() > 500) {
                heard.extend(samples);
                quiet = 0;
            }
        }
        heard
    }

    pub fn keys(&mut self, count: usize) -> String {
        std::iter::repeat_with(|| self.exchange(&[]).key).flatten().take(count).collect()
    }

    pub fn reply(&mut self, line: &str) {
        self.hear_caller_out();
        self.say(line);
    }
}

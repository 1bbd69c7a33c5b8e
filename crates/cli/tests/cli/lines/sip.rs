//! SIP over UDP.

use std::time::Duration;

use super::{Features, Heard, Wire, conform};
use crate::sip_calls::pbx::{Call, PATIENCE, Pbx};

/// How long to wait for audio before looking for a BYE.
const GLANCE: Duration = Duration::from_millis(100);

struct Sip {
    call: Call,
    key: Option<char>,
}

impl Wire for Sip {
    fn hear(&mut self) -> Heard {
        if let Some(key) = self.key.take() {
            return Heard::Key(key);
        }
        for _ in 0..PATIENCE.div_duration_f32(GLANCE) as usize {
            if let Some(frame) = self.call.rtp.receive() {
                self.key = frame.key;
                return Heard::Audio(frame.samples);
            }
            if let Some(bye) = self.call.receive("BYE", Duration::ZERO) {
                self.call.respond(&bye, "200 OK", "", "");
                return Heard::HungUp;
            }
        }
        Heard::Broken
    }

    fn play(&mut self, samples: &[i16]) {
        self.call.rtp.send(samples);
    }

    fn hang_up(&mut self) {
        self.call.request("BYE", "", "");
    }
}

#[test]
fn sip_conforms() {
    conform(Features { rate: 8000, keys: true, queue: false, refusal: Some("call_refused") }, |agent| {
        let pbx = Pbx::start(move |mut call| {
            if agent.refuses() {
                return call.refuse("603 Decline", "");
            }
            call.answer();
            call.rtp.socket.set_read_timeout(Some(GLANCE)).unwrap();
            agent.answer(Sip { call, key: None });
        });
        format!("--agent sip --sip-uri sip:agent@{}", pbx.address)
    });
}

//! Offers and answers for one stream of G.711 audio.

use std::net::{IpAddr, SocketAddr};

use audio::g711::{Law, RATE};
use sdp_types::{Attribute, Media, RtpMap, Session};

const USUAL_KEY_TYPE: u8 = 101;
/// Each direction, whether its writer sends and listens, and the answer to it.
const DIRECTIONS: [(&str, bool, bool, &str); 4] = [
    ("sendrecv", true, true, "sendrecv"),
    ("sendonly", true, false, "recvonly"),
    ("recvonly", false, true, "sendonly"),
    ("inactive", false, false, "inactive"),
];

/// How audio is to pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Agreed {
    pub address: SocketAddr,
    pub law: Law,
    /// The payload type of key presses.
    pub key_type: Option<u8>,
    pub they_send: bool,
    pub they_listen: bool,
}

pub fn payload_type(law: Law) -> u8 {
    match law {
        Law::Mu => 0,
        Law::A => 8,
    }
}

fn name(law: Law) -> &'static str {
    match law {
        Law::Mu => "PCMU",
        Law::A => "PCMA",
    }
}

/// Our side of the negotiation, for the length of a call.
pub struct Negotiator {
    /// Where the other side is told to send its audio.
    pub address: SocketAddr,
    laws: Vec<Law>,
    key_type: u8,
    id: u32,
    version: u32,
    /// Every stream that has been offered keeps its place, declined or not.
    streams: Vec<String>,
    audio_index: usize,
}

impl Negotiator {
    pub fn new(address: SocketAddr, laws: Vec<Law>) -> Self {
        let (id, streams) = (fastrand::u32(..1 << 30), vec![String::new()]);
        Self { address, laws, key_type: USUAL_KEY_TYPE, id, version: 0, streams, audio_index: 0 }
    }

    pub fn offer(&mut self) -> Vec<u8> {
        let mut streams = self.streams.clone();
        streams[self.audio_index] = self.audio(&self.laws, Some(self.key_type), "sendrecv");
        self.describe(streams)
    }

    pub fn take_answer(&self, answer: &[u8]) -> Result<Agreed, String> {
        self.choose(&parse(answer)?).map(|(_, agreed, _)| agreed)
    }

    pub fn answer(&mut self, offer: &[u8]) -> Result<(Agreed, Vec<u8>), String> {
        let offer = parse(offer)?;
        let (index, agreed, direction) = self.choose(&offer)?;
        let declined = |media: &Media| format!("m={} 0 {} {}\r\n", media.media, media.proto, media.fmt);
        let mut streams: Vec<_> = offer.medias.iter().map(declined).collect();
        streams[index] = self.audio(&[agreed.law], agreed.key_type, direction);
        self.audio_index = index;
        self.key_type = agreed.key_type.unwrap_or(self.key_type);
        Ok((agreed, self.describe(streams)))
    }

    /// What we last said, which as an offer changes nothing.
    pub fn current(&self) -> Vec<u8> {
        let Self { id, version, .. } = self;
        let host = format!("IN IP{} {}", if self.address.is_ipv4() { 4 } else { 6 }, self.address.ip());
        format!("v=0\r\no=- {id} {version} {host}\r\ns=-\r\nc={host}\r\nt=0 0\r\n{}", self.streams.concat()).into()
    }

    fn describe(&mut self, streams: Vec<String>) -> Vec<u8> {
        self.version += u32::from(streams != self.streams);
        self.streams = streams;
        self.current()
    }

    fn audio(&self, laws: &[Law], key_type: Option<u8>, direction: &str) -> String {
        let formats = laws.iter().map(|law| (payload_type(*law), name(*law)));
        let formats: Vec<_> = formats.chain(key_type.map(|number| (number, "telephone-event"))).collect();
        let numbers: String = formats.iter().map(|(number, _)| format!(" {number}")).collect();
        let maps: String =
            formats.iter().map(|(number, name)| format!("a=rtpmap:{number} {name}/{RATE}\r\n")).collect();
        let keys = key_type.map(|number| format!("a=fmtp:{number} 0-15\r\n")).unwrap_or_default();
        format!("m=audio {} RTP/AVP{numbers}\r\n{maps}{keys}a=ptime:20\r\na={direction}\r\n", self.address.port())
    }

    /// The first stream that we can use, and our direction on it.
    fn choose(&self, session: &Session) -> Result<(usize, Agreed, &'static str), String> {
        let usable = session.medias.iter().enumerate().find_map(|(index, media)| {
            let ours = |number: &str| self.laws.iter().find(|law| number.parse() == Ok(payload_type(**law)));
            let law = *media.fmt.split_whitespace().find_map(ours)?;
            (media.media == "audio" && media.proto == "RTP/AVP" && media.port != 0).then_some((index, media, law))
        });
        let (index, media, law) = usable.ok_or_else(|| {
            let ours: Vec<_> = self.laws.iter().map(|law| name(*law)).collect();
            let theirs = session.medias.iter().map(|it| format!("m={} {} {} {}", it.media, it.port, it.proto, it.fmt));
            format!("its SDP has no unencrypted {} audio: {:?}", ours.join(" or "), Vec::from_iter(theirs))
        })?;
        let connection = media.connections.first().or(session.connection.as_ref());
        let ip: IpAddr = connection.and_then(|it| it.try_address().ok()).ok_or("its SDP has no IP address")?.ip;
        let direction_in = |attributes: &[Attribute]| {
            DIRECTIONS.into_iter().find(|(name, ..)| attributes.iter().any(|it| it.attribute == *name))
        };
        let (_, they_send, they_listen, ours) =
            direction_in(&media.attributes).or(direction_in(&session.attributes)).unwrap_or(DIRECTIONS[0]);
        let is_for_keys = |map: &RtpMap| {
            map.encoding_name.eq_ignore_ascii_case("telephone-event")
                && map.clock_rate == RATE
                && map.payload_type < 128
        };
        let agreed = Agreed {
            address: SocketAddr::new(ip, media.port),
            law,
            key_type: media.attributes_typed().flatten().find(is_for_keys).map(|map| map.payload_type),
            they_send,
            // The older way to put a call on hold.
            they_listen: they_listen && !ip.is_unspecified(),
        };
        Ok((index, agreed, ours))
    }
}

fn parse(body: &[u8]) -> Result<Session, String> {
    if body.is_empty() {
        return Err("it sent no SDP".into());
    }
    Session::parse(body).map_err(|error| format!("its SDP cannot be read: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFFER: &str = "v=0\r\no=- 1 1 IN IP4 192.0.2.1\r\ns=-\r\nc=IN IP4 192.0.2.1\r\nt=0 0\r\na=sendonly\r\n\
        m=video 5000 RTP/AVP 96\r\nm=audio 4000 RTP/AVP 111 8 0 110 97\r\nc=IN IP4 192.0.2.2\r\n\
        a=rtpmap:111 opus/48000/2\r\na=rtpmap:110 telephone-event/48000\r\na=rtpmap:97 telephone-event/8000\r\n";

    #[test]
    fn an_answer_mirrors_the_offer_and_keeps_its_version_until_it_changes() {
        let mut ours = Negotiator::new("192.0.2.9:6000".parse().unwrap(), vec![Law::Mu, Law::A]);
        let (agreed, answer) = ours.answer(OFFER.as_bytes()).unwrap();
        let address = "192.0.2.2:4000".parse().unwrap();
        assert_eq!(agreed, Agreed { address, law: Law::A, key_type: Some(97), they_send: true, they_listen: false });
        let text = String::from_utf8(answer.clone()).unwrap();
        assert!(text.contains("m=video 0 RTP/AVP 96\r\nm=audio 6000 RTP/AVP 8 97\r\n"), "{text}");
        assert!(text.ends_with("a=recvonly\r\n"), "{text}");

        assert_eq!(ours.answer(OFFER.as_bytes()).unwrap().1, answer);
        let offer = String::from_utf8(ours.offer()).unwrap();
        assert!(offer.contains(" 2 IN IP4") && offer.contains("96\r\nm=audio 6000 RTP/AVP 0 8 97\r\n"), "{offer}");
        let encrypted = ours.answer(OFFER.replace("RTP/AVP", "RTP/SAVP").as_bytes()).unwrap_err();
        assert!(encrypted.contains("no unencrypted PCMU or PCMA audio"), "{encrypted}");
    }
}

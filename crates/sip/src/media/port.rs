//! The one UDP port on which a call's RTP is both sent and received.

use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::ops::RangeInclusive;
use std::task::{Context, Poll};

use audio::g711::Law;
use rtp_types::{RtpPacket, RtpPacketBuilder};
use tokio::io::ReadBuf;

use super::jitter::Packet;
use super::keypad::{Press, key_in};
use super::sdp::payload_type;
use super::{Agreed, MS, Ticks};

/// The last event of a key press is sent this often, in case it is lost.
const RELEASES: usize = 3;
/// A source that has been silent this long may be replaced by another port on its host.
const SOURCE_PATIENCE: Ticks = 200 * MS;

pub struct RtpPort {
    /// For writing, which must not wait on the runtime's idea of whether the socket is ready.
    writer: UdpSocket,
    reader: tokio::net::UdpSocket,
    agreed: Option<Agreed>,
    /// Where their audio really comes from, and when it last did. Behind NAT, that is where ours must go.
    source: Option<(SocketAddr, Ticks)>,
    ssrc: u32,
    sequence: u16,
    timestamp: u32,
    press: Option<Press>,
    last_key_at: Option<u32>,
    /// A key that they pressed.
    pub key: Option<char>,
    has_heard: bool,
    strange_type: Option<u8>,
    send_error: Option<io::Error>,
}

impl RtpPort {
    /// Takes a free even port, as RTP asks. Starting at random keeps clear of what is still sent to the last call's.
    pub fn bind(ip: IpAddr, ports: &RangeInclusive<u16>) -> io::Result<Self> {
        let mut candidates: Vec<_> = ports.clone().filter(|port| port % 2 == 0).collect();
        let first = fastrand::usize(..=candidates.len());
        candidates.rotate_left(first);
        let is_taken = |bound: &io::Result<_>| matches!(bound, Err(error) if error.kind() == io::ErrorKind::AddrInUse);
        let bound = candidates.into_iter().map(|port| UdpSocket::bind((ip, port))).find(|bound| !is_taken(bound));
        let writer = bound.ok_or_else(|| io::Error::other("every even port in the range is taken"))??;
        writer.set_nonblocking(true)?;
        Ok(Self {
            reader: tokio::net::UdpSocket::from_std(writer.try_clone()?)?,
            writer,
            agreed: None,
            source: None,
            ssrc: fastrand::u32(..),
            sequence: fastrand::u16(..1 << 15),
            timestamp: fastrand::u32(..1 << 31),
            press: None,
            last_key_at: None,
            key: None,
            has_heard: false,
            strange_type: None,
            send_error: None,
        })
    }

    pub fn number(&self) -> u16 {
        self.writer.local_addr().map_or(0, |address| address.port())
    }

    pub fn agree(&mut self, agreed: Agreed) {
        if self.agreed.replace(agreed).is_some_and(|before| before.address != agreed.address) {
            self.source = None;
        }
    }

    /// Holds a key down during the next few frames.
    pub fn press(&mut self, key: char) {
        self.press = Press::of(key);
    }

    pub fn send_frame(&mut self, samples: &[i16]) {
        let Some(Agreed { law, key_type, .. }) = self.agreed else { return };
        let mut press = self.press.take();
        match (&mut press, key_type) {
            (Some(press), Some(key_type)) => {
                let (is_first, start) = (press.held == 0, self.timestamp.wrapping_sub(press.held as u32));
                let event = press.next_event();
                for _ in 0..if press.is_released() { RELEASES } else { 1 } {
                    self.send(key_type, is_first, start, &event);
                }
            }
            (press, _) => {
                let payload = law.encode(press.as_mut().map(Press::next_tones).as_deref().unwrap_or(samples));
                self.send(payload_type(law), false, self.timestamp, &payload);
            }
        }
        self.press = press.filter(|press| !press.is_released());
        self.timestamp = self.timestamp.wrapping_add(samples.len() as u32);
    }

    fn send(&mut self, payload_type: u8, marker: bool, timestamp: u32, payload: &[u8]) {
        let Some(agreed) = self.agreed.filter(|agreed| agreed.they_listen) else { return };
        self.sequence = self.sequence.wrapping_add(1);
        let packet = RtpPacketBuilder::<_, &[u8]>::new().payload_type(payload_type).marker_bit(marker);
        let packet = packet.sequence_number(self.sequence).timestamp(timestamp).ssrc(self.ssrc).payload(payload);
        let destination = self.source.map_or(agreed.address, |(source, _)| source);
        self.send_error = self.writer.send_to(&packet.write_vec_unchecked(), destination).err();
    }

    /// The next packet of audio. Until something is agreed, packets wait in the socket.
    pub fn poll_audio(&mut self, context: &mut Context<'_>, now: Ticks) -> Poll<Packet> {
        let Some(agreed) = self.agreed else { return Poll::Pending };
        let mut bytes = [0; 4096];
        loop {
            let mut read = ReadBuf::new(&mut bytes);
            // An error is only the echo of something that we sent to a closed port.
            let Ok(from) = std::task::ready!(self.reader.poll_recv_from(context, &mut read)) else { continue };
            if let Ok(packet) = RtpPacket::parse(read.filled())
                && self.is_theirs(from, agreed.address, now)
                && let Some(audio) = self.take(&packet, agreed)
            {
                self.source = Some((from, now));
                self.has_heard = true;
                return Poll::Ready(audio);
            }
        }
    }

    fn is_theirs(&self, from: SocketAddr, signalled: SocketAddr, now: Ticks) -> bool {
        self.source.is_none_or(|(source, heard)| {
            let is_their_host = [source.ip(), signalled.ip()].contains(&from.ip());
            from == source || from == signalled || is_their_host && now - heard > SOURCE_PATIENCE
        })
    }

    fn take(&mut self, packet: &RtpPacket, agreed: Agreed) -> Option<Packet> {
        let (number, timestamp) = (packet.payload_type(), packet.timestamp());
        let Some(law) = [Law::Mu, Law::A].into_iter().find(|law| payload_type(*law) == number) else {
            if agreed.key_type != Some(number) {
                self.strange_type = Some(number);
            } else if self.last_key_at.replace(timestamp) != Some(timestamp) {
                self.key = key_in(packet.payload());
            }
            return None;
        };
        let (source, sequence, starts_talk) = (packet.ssrc(), packet.sequence_number(), packet.marker_bit());
        let samples = law.decode(packet.payload());
        (!samples.is_empty()).then_some(Packet { source, sequence, timestamp, starts_talk, samples })
    }

    /// Why audio cannot be passing both ways, if that is known. They were told to send theirs to `advertised`.
    pub fn blockage(&self, advertised: SocketAddr) -> Option<String> {
        let agreed = self.agreed?;
        Some(match (&self.send_error, self.strange_type) {
            _ if !agreed.they_listen => "its SDP says that it does not listen, as when a call is on hold".into(),
            _ if !agreed.they_send => "its SDP says that it does not send".into(),
            (Some(error), _) => format!("our RTP cannot be sent to {}: {error}; see --listen", agreed.address),
            _ if self.has_heard => return None,
            (_, Some(number)) => format!("its RTP has the payload type {number}, and none of it is G.711 audio"),
            _ => format!("no RTP reached {advertised}; behind NAT, see --sip-public-address and --sip-rtp-ports"),
        })
    }
}

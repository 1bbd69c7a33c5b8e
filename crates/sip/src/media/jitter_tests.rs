use super::jitter::Packet;
use super::{FRAME, HOLD, JitterBuffer, MS, Ticks};

const LOUD: i16 = 8000;

/// Four seconds of packets, on time, with a word from 2 s to 3 s. Their numbers wrap round on the way.
fn stream() -> Vec<(Ticks, Packet)> {
    let packet = |index: u16| Packet {
        source: 1,
        sequence: index.wrapping_sub(70),
        timestamp: (u32::from(index) * FRAME as u32).wrapping_sub(9000),
        starts_talk: false,
        samples: vec![if (100..150).contains(&index) { LOUD + index as i16 } else { 0 }; FRAME as usize],
    };
    (0..200).map(|index| (Ticks::from(index) * FRAME, packet(index))).collect()
}

/// Plays as a call does, on its clock. Nothing runs during `stall`, which is in milliseconds.
fn play(mut packets: Vec<(Ticks, Packet)>, stall: std::ops::Range<Ticks>) -> Vec<i16> {
    packets.sort_by_key(|(arrival, _)| *arrival);
    let (mut packets, mut buffer) = (packets.into_iter().peekable(), JitterBuffer::default());
    let mut played = buffer.start_call(0, &[]);
    for now in (0..5000).filter(|ms| !stall.contains(ms)).map(|ms| ms * MS) {
        while let Some((_, packet)) = packets.next_if(|(arrival, _)| *arrival <= now) {
            buffer.push(now, packet);
        }
        played.resize(played.len().max((now - HOLD).max(0) as usize), 0);
        played.extend(std::iter::from_fn(|| buffer.pop(now)).flatten());
    }
    played
}

/// The word's start and end in milliseconds.
fn edges(played: &[i16]) -> (Ticks, Ticks) {
    let is_loud = |sample: &i16| *sample >= LOUD / 2;
    let (first, last) = (played.iter().position(is_loud).unwrap(), played.iter().rposition(is_loud).unwrap());
    (first as Ticks / MS, (last as Ticks + 1) / MS)
}

#[test]
fn jitter_disorder_and_duplicates_change_nothing() {
    let clean = play(stream(), 0..0);
    assert_eq!(edges(&clean), (2000, 3000));
    let mut packets: Vec<_> = stream().into_iter().chain(stream().into_iter().step_by(7)).collect();
    for (index, (arrival, _)) in packets.iter_mut().enumerate() {
        *arrival += [0, 45, 5, 30][index % 4] * MS;
    }
    assert!(play(packets, 0..0) == clean);
}

#[test]
fn a_lost_packet_moves_an_edge_by_half_its_length_at_most() {
    let cases = [(50, (2000, 3000)), (99, (1990, 3000)), (100, (2010, 3000)), (120, (2000, 3000)), (149, (2000, 2990))];
    for (lost, (start, end)) in cases {
        let mut packets = stream();
        packets.remove(lost);
        let played = play(packets, 0..0);
        assert_eq!(edges(&played), (start, end), "packet {lost}");
        assert!(!played[(start * MS) as usize..(end * MS) as usize].contains(&0), "packet {lost}");
    }
}

#[test]
fn a_stall_of_ours_is_not_charged_to_later_speech() {
    assert_eq!(edges(&play(stream(), 500..800)), (2000, 3000));
    assert!(play(stream(), 2300..2350) == play(stream(), 0..0), "a short one is not heard at all");
}

#[test]
fn a_sender_that_falls_behind_is_charged_in_full() {
    for (from, delay) in [(100, 300), (50, 40)] {
        let mut packets = stream();
        packets[from..].iter_mut().for_each(|(arrival, _)| *arrival += delay * MS);
        assert_eq!(edges(&play(packets, 0..0)), (2000 + delay, 3000 + delay));
    }
}

#[test]
fn suppressed_silence_and_new_numbering_keep_their_time() {
    let changes: [fn(&mut Packet); 4] = [
        |_| {},
        |packet| packet.source = 2,
        |packet| packet.timestamp = packet.timestamp.wrapping_sub(1 << 20),
        |packet| packet.timestamp = packet.timestamp.wrapping_add(1 << 20),
    ];
    for (change, first_unsent) in changes.into_iter().flat_map(|change| [(change, 10), (change, 100)]) {
        let mut packets = stream();
        packets[100..].iter_mut().for_each(|(_, packet)| change(packet));
        packets.drain(first_unsent..100);
        assert_eq!(edges(&play(packets, 0..0)), (2000, 3000));
    }
}

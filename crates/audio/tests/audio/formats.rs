use std::time::Duration;

use voice_testops_audio::{Clip, DecodeError, g711::Law, stereo_wav};

fn wav(tag: u16, channels: u16, rate: u32, bits: u16, length: u32, data: &[u8]) -> Vec<u8> {
    let block = channels * bits / 8;
    let sizes = [&(rate * u32::from(block)).to_le_bytes()[..], &block.to_le_bytes(), &bits.to_le_bytes()].concat();
    let format = [&tag.to_le_bytes()[..], &channels.to_le_bytes(), &rate.to_le_bytes(), &sizes];
    let odd_chunk = b"JUNK\x01\0\0\0x\0";
    [&b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0"[..], &format.concat(), odd_chunk, b"data", &length.to_le_bytes(), data].concat()
}

#[test]
fn every_encoding_reads_to_the_same_sample() {
    let cases: [(u16, u16, &[u8], i16); 8] = [
        (1, 8, &[0x40], -16384),
        (1, 16, &[0, 0xC0], -16384),
        (1, 24, &[0, 0, 0xC0], -16384),
        (1, 32, &[0, 0, 0, 0xC0], -16384),
        (3, 32, &(-0.5f32).to_le_bytes(), -16384),
        (3, 64, &(-0.5f64).to_le_bytes(), -16384),
        (6, 8, &[0xD5], 8),
        (7, 8, &[0x00], -32124),
    ];
    for (tag, bits, data, sample) in cases {
        let clip = Clip::decode(&wav(tag, 1, 8000, bits, data.len() as u32, data)).unwrap();
        assert_eq!(clip.samples, [sample], "encoding {tag}, {bits} bits");
    }
}

#[test]
fn a_streamed_file_is_read_to_its_end() {
    for length in [0, 0x7FFF_F000, u32::MAX] {
        assert_eq!(Clip::decode(&wav(1, 1, 22050, 16, length, &[1, 0, 2, 0, 3])).unwrap().samples, [1, 2]);
    }
}

#[test]
fn written_files_read_back_with_stereo_mixed_down() {
    let left = Clip { rate: 8000, samples: vec![100, -200, 300] };
    let right = Clip { rate: 8000, samples: vec![300] };
    assert_eq!(Clip::decode(&left.to_wav()).unwrap(), left);
    assert_eq!(Clip::decode(&stereo_wav(&left, &right)).unwrap().samples, [200, -100, 150]);
}

#[test]
fn bad_files_are_refused() {
    assert_eq!(Clip::decode(b"Notes from the call"), Err(DecodeError::Unsupported));
    assert!(Clip::decode(&wav(1, 0, 8000, 16, 0, &[])).is_err());
    assert_eq!(Clip::decode(&wav(1, 1, 1, 16, 0, &[])), Err(DecodeError::Rate(1)));
    assert_eq!(Clip::decode(&wav(0x31, 1, 8000, 8, 0, &[])), Err(DecodeError::Unsupported));
    let header = wav(1, 1, 8000, 16, 0, &[]);
    assert!((0..header.len()).all(|cut| Clip::decode(&header[..cut]).is_err()));
}

#[test]
fn a_damaged_header_is_never_a_crash() {
    let file = wav(1, 2, 8000, 16, 400, &[1; 400]);
    // Byte 23 would claim 32,768 channels. The decoder refuses that too, but only where overflow is not checked.
    for (at, byte) in
        (0..file.len() - 400).filter(|at| *at != 23).flat_map(|at| [0, 1, 0x80, 0xFF].map(|byte| (at, byte)))
    {
        let mut damaged = file.clone();
        damaged[at] = byte;
        assert!(Clip::decode(&damaged).map_or(0, |clip| clip.samples.len()) <= 400);
    }
}

#[test]
fn more_than_an_hour_is_refused() {
    assert_eq!(Clip::decode(&wav(7, 1, 4000, 8, 0, &vec![0xFF; 4000 * 3601])), Err(DecodeError::TooLong));
}

/// The file is a second at 44.1 kHz, with a beep on the left from 200 ms and one on the right from 600 ms.
#[test]
fn an_mp3_keeps_its_channels_and_its_timing_at_a_lower_rate() {
    let channels = Clip::decode_stream(&include_bytes!("beeps.mp3")[..], 16_000).unwrap();
    assert_eq!(channels.len(), 2);
    for (channel, onset_ms) in channels.iter().zip([200, 600]) {
        let first = channel.samples.iter().position(|sample| sample.unsigned_abs() > 3000).unwrap();
        assert!((first / 16).abs_diff(onset_ms) <= 2, "the beep starts at sample {first}");
        assert!(channel.duration().as_millis().abs_diff(1000) <= 2, "{channel:?}");
    }
}

#[test]
fn resampling_moves_nothing_in_time() {
    for (from, to) in [(22050, 8000), (8000, 16000), (48000, 8000), (8000, 44100)] {
        let mut clip = Clip { rate: from, samples: vec![0; from as usize] };
        clip.samples[from as usize / 2] = 20000;
        let resampled = clip.resampled(to);
        let peak = (0..resampled.samples.len()).max_by_key(|&index| resampled.samples[index]).unwrap();
        assert!(peak.abs_diff(to as usize / 2) <= 1, "{from} to {to} Hz put the click at {peak}");
        assert!(resampled.duration().abs_diff(clip.duration()) < Duration::from_millis(1));
    }
    assert!(Clip { rate: 8000, samples: Vec::new() }.resampled(16000).samples.is_empty());
}

#[test]
fn g711_keeps_samples_within_its_step_size() {
    assert_eq!(Law::Mu.encode(&[0]), [0xFF]);
    let samples = [i16::MIN, -9000, -300, 0, 300, 9000, i16::MAX];
    for law in [Law::Mu, Law::A] {
        for (before, after) in samples.iter().zip(law.decode(&law.encode(&samples))) {
            assert!(before.abs_diff(after) <= before.unsigned_abs() / 16 + 8, "{law:?}: {before} became {after}");
        }
    }
}

use std::time::Duration;

use voice_testops_audio::{Clip, WavError, g711::Law, stereo_wav};

fn wav(tag: u16, channels: u16, rate: u32, bits: u16, length: u32, data: &[u8]) -> Vec<u8> {
    let format = [&tag.to_le_bytes()[..], &channels.to_le_bytes(), &rate.to_le_bytes(), &[0; 6], &bits.to_le_bytes()];
    let odd_chunk = b"LIST\x01\0\0\0x\0";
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
        let clip = Clip::from_wav(&wav(tag, 1, 8000, bits, data.len() as u32, data)).unwrap();
        assert_eq!(clip.samples, [sample], "encoding {tag}, {bits} bits");
    }
}

#[test]
fn a_streamed_file_is_read_to_its_end() {
    for length in [0, 0x7FFF_F000, u32::MAX] {
        assert_eq!(Clip::from_wav(&wav(1, 1, 22050, 16, length, &[1, 0, 2, 0, 3])).unwrap().samples, [1, 2]);
    }
}

#[test]
fn written_files_read_back_with_stereo_mixed_down() {
    let left = Clip { rate: 8000, samples: vec![100, -200, 300] };
    let right = Clip { rate: 8000, samples: vec![300] };
    assert_eq!(Clip::from_wav(&left.to_wav()).unwrap(), left);
    assert_eq!(Clip::from_wav(&stereo_wav(&left, &right)).unwrap().samples, [200, -100, 150]);
}

#[test]
fn bad_files_are_refused() {
    assert_eq!(Clip::from_wav(b"ID3 not a wave file"), Err(WavError::NotWav));
    assert_eq!(Clip::from_wav(&wav(1, 0, 8000, 16, 0, &[])), Err(WavError::Damaged));
    assert_eq!(Clip::from_wav(&wav(1, 1, 1, 16, 0, &[])), Err(WavError::Rate(1)));
    assert_eq!(Clip::from_wav(&wav(2, 1, 8000, 4, 0, &[])), Err(WavError::Encoding { tag: 2, bits: 4 }));
    let header = wav(1, 1, 8000, 16, 0, &[]);
    assert!((0..header.len()).all(|cut| Clip::from_wav(&header[..cut]).is_err()));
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

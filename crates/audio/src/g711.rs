//! G.711, the telephone network's one-byte-a-sample encodings.

use audio_codec_algorithms::{decode_alaw, decode_ulaw, encode_alaw, encode_ulaw};

/// The sample rate of G.711 audio.
pub const RATE: u32 = 8000;

/// One of the two G.711 encodings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Law {
    /// Mu-law, or PCMU.
    Mu,
    /// A-law, or PCMA.
    A,
}

impl Law {
    /// One byte for each sample.
    pub fn encode(self, samples: &[i16]) -> Vec<u8> {
        match self {
            Self::Mu => samples.iter().copied().map(encode_ulaw).collect(),
            Self::A => samples.iter().copied().map(encode_alaw).collect(),
        }
    }

    /// One sample for each byte.
    pub fn decode(self, bytes: &[u8]) -> Vec<i16> {
        match self {
            Self::Mu => bytes.iter().copied().map(decode_ulaw).collect(),
            Self::A => bytes.iter().copied().map(decode_alaw).collect(),
        }
    }
}

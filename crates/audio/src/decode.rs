//! Reads WAV and MP3 files.

use std::{
    io::{Cursor, ErrorKind, Read},
    ops::RangeInclusive,
    time::Duration,
};

use symphonia::core::{
    codecs::audio::AudioDecoderOptions,
    errors::Error,
    formats::{FormatOptions, TrackType, probe::Hint},
    io::{MediaSourceStream, MediaSourceStreamOptions, ReadOnlySource},
    meta::MetadataOptions,
};

use crate::{Clip, clip::duration_of, pcm::RateConverter};

const RATES: RangeInclusive<u32> = 4_000..=384_000;
const MAX_MINUTES: u64 = 60;
/// Holds the header of any WAV file that was written as a stream.
const HEAD_BYTES: u64 = 4096;

/// Why a file could not be read as audio.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// It is some other kind of file, or has another encoding.
    #[error("not an MP3 file, nor a WAV file of PCM, float, mu-law or A-law audio")]
    Unsupported,
    /// It is cut short in its header, contradicts itself or could not be read.
    #[error("the audio cannot be read: {0}")]
    Damaged(String),
    /// No recording of a call has this sample rate.
    #[error("a sample rate of {0} Hz is not supported; use 8 to 48 kHz")]
    Rate(u32),
    /// It is past the limit, which bounds our memory.
    #[error("the audio is longer than the limit of {MAX_MINUTES} minutes")]
    TooLong,
}

impl From<Error> for DecodeError {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(_) => Self::Unsupported,
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl Clip {
    /// Reads a WAV or MP3 file, mixing its channels down to one.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::decode_channels(bytes).map(|channels| Self::mix(&channels))
    }

    /// Reads a WAV or MP3 file as a clip for each channel, of which there is at least one.
    pub fn decode_channels(bytes: &[u8]) -> Result<Vec<Self>, DecodeError> {
        Self::decode_stream(bytes, u32::MAX)
    }

    /// As [`Self::decode_channels`], but a higher rate than `max_rate` is brought down to it on the way in.
    pub fn decode_stream(mut file: impl Read + Send + Sync, max_rate: u32) -> Result<Vec<Self>, DecodeError> {
        let mut head = Vec::new();
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(Error::from)?;
        mend_wav_header(&mut head);
        let source = Box::new(ReadOnlySource::new(Cursor::new(head).chain(file)));
        let stream = MediaSourceStream::new(source, MediaSourceStreamOptions::default());
        let (options, tags) = (FormatOptions::default(), MetadataOptions::default());
        let mut format = symphonia::default::get_probe().probe(&Hint::new(), stream, options, tags)?;

        let track = format.default_track(TrackType::Audio).and_then(|track| track.codec_params.as_ref()?.audio());
        let codec = track.ok_or(DecodeError::Unsupported)?;
        let rate = codec.sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(DecodeError::Rate(rate));
        }
        let count = codec.channels.as_ref().map_or(1, |channels| channels.count().max(1));
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &AudioDecoderOptions::default())?;

        let kept_rate = rate.min(max_rate);
        let mut channels = vec![Self { rate: kept_rate, samples: Vec::new() }; count];
        let mut converters: Vec<_> = channels.iter().map(|_| RateConverter::new(kept_rate)).collect();
        let (mut planes, mut frames) = (Vec::<Vec<i16>>::new(), 0);
        while let Some(packet) = format.next_packet().or_else(end_of_file)? {
            let sound = decoder.decode(&packet)?;
            frames += sound.frames() as u64;
            if duration_of(frames, rate) > Duration::from_secs(MAX_MINUTES * 60) {
                return Err(DecodeError::TooLong);
            }
            sound.copy_to_vecs_planar(&mut planes);
            for ((channel, converter), samples) in channels.iter_mut().zip(&mut converters).zip(planes.drain(..)) {
                channel.samples.extend(converter.convert(Self { rate, samples }).ok_or(DecodeError::Rate(rate))?);
            }
        }
        Ok(channels)
    }
}

/// A file of unknown length ends when its bytes do.
fn end_of_file<T>(error: Error) -> Result<Option<T>, Error> {
    match &error {
        Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(None),
        _ => Err(error),
    }
}

/// Speech services that stream leave their lengths at zero, and telephony code often writes a G.711 format chunk
/// without its last, empty field. Players take both, and the decoder takes neither.
fn mend_wav_header(head: &mut Vec<u8>) {
    const UNKNOWN_LENGTH: [u8; 4] = [0xFF; 4];
    if !head.starts_with(b"RIFF") || head.len() < 44 {
        return;
    }
    head[4..8].copy_from_slice(&UNKNOWN_LENGTH);
    if let Some(at) = head.windows(8).position(|chunk| chunk == b"data\0\0\0\0") {
        head[at + 4..at + 8].copy_from_slice(&UNKNOWN_LENGTH);
    }
    if head[12..].starts_with(b"fmt \x10\0\0\0") && matches!(head[20..22], [6 | 7, 0]) {
        head[16] = 18;
        head.splice(36..36, [0, 0]);
    }
}

//! The bytes that each of a model's tokens stands for.

use std::collections::HashMap;

use serde::Deserialize;

use crate::Result;

/// The ordinary tokens of a `tokenizer.json`, by id. Timestamps and other added tokens lie beyond them.
pub(super) struct Vocabulary(Vec<Vec<u8>>);

#[derive(Deserialize)]
struct Tokenizer {
    model: Pieces,
}

#[derive(Deserialize)]
struct Pieces {
    vocab: HashMap<String, usize>,
}

impl Vocabulary {
    /// SentencePiece writes a space as ▁ and a lone byte as `<0x0A>`.
    pub(super) fn sentence_piece(tokenizer: &[u8]) -> Result<Self> {
        Self::read(tokenizer, |piece| match piece.strip_prefix('<').and_then(|piece| piece.strip_suffix('>')) {
            Some(name) => {
                name.strip_prefix("0x").and_then(|hex| u8::from_str_radix(hex, 16).ok()).into_iter().collect()
            }
            None => piece.replace('▁', " ").into_bytes(),
        })
    }

    /// Byte-level BPE writes each unprintable byte as a character from U+0100 on.
    pub(super) fn byte_level(tokenizer: &[u8]) -> Result<Self> {
        let unprintable: Vec<u8> = (0..=32).chain(127..=160).chain([173]).collect();
        let byte = |c: char| u8::try_from(c).ok().or_else(|| unprintable.get(c as usize - 256).copied());
        Self::read(tokenizer, |piece| piece.chars().filter_map(byte).collect())
    }

    fn read(tokenizer: &[u8], bytes: impl Fn(&str) -> Vec<u8>) -> Result<Self> {
        let mut pieces: Vec<_> = serde_json::from_slice::<Tokenizer>(tokenizer)?.model.vocab.into_iter().collect();
        pieces.sort_unstable_by_key(|(_, id)| *id);
        Ok(Self(pieces.iter().map(|(piece, _)| bytes(piece)).collect()))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// A character that was cut short is left out.
    pub(super) fn text(&self, tokens: &[usize]) -> String {
        let bytes: Vec<u8> = tokens.iter().flat_map(|&token| &self.0[token]).copied().collect();
        bytes.utf8_chunks().map(|chunk| chunk.valid()).collect()
    }
}

//! As much of the Protocol Buffers wire format as it takes to write and amend ONNX files.

/// A Protocol Buffers message, written field by field.
#[derive(Default)]
pub(super) struct Message(pub(super) Vec<u8>);

impl Message {
    fn varint(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
        self
    }

    pub(super) fn int(&mut self, field: u64, value: u64) -> &mut Self {
        self.varint(field << 3).varint(value)
    }

    pub(super) fn ints(&mut self, field: u64, values: &[u64]) -> &mut Self {
        values.iter().fold(self, |message, &value| message.int(field, value))
    }

    pub(super) fn bytes(&mut self, field: u64, bytes: &[u8]) -> &mut Self {
        self.varint(field << 3 | 2).varint(bytes.len() as u64).0.extend(bytes);
        self
    }

    pub(super) fn text(&mut self, field: u64, text: &str) -> &mut Self {
        self.bytes(field, text.as_bytes())
    }

    pub(super) fn nest(&mut self, field: u64, message: &Self) -> &mut Self {
        self.bytes(field, &message.0)
    }
}

/// A field as it was read.
pub(super) struct Field<'a> {
    pub(super) number: u64,
    /// The value, without any length before it.
    pub(super) value: &'a [u8],
    /// The whole field, for copying.
    pub(super) encoded: &'a [u8],
}

/// The fields of `message`, up to any that is malformed.
pub(super) fn fields(mut message: &[u8]) -> impl Iterator<Item = Field<'_>> {
    std::iter::from_fn(move || {
        let (tag, rest) = varint(message)?;
        let (length, rest) = match tag & 7 {
            0 => (rest.len() - varint(rest)?.1.len(), rest),
            1 => (8, rest),
            2 => varint(rest).map(|(length, rest)| (length as usize, rest))?,
            _ => (4, rest),
        };
        let (value, rest) = rest.split_at_checked(length)?;
        let encoded = &message[..message.len() - rest.len()];
        message = rest;
        Some(Field { number: tag >> 3, value, encoded })
    })
}

/// The number that `bytes` start with, and the bytes after it.
pub(super) fn varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (number, rest) = bytes.split_at(bytes.iter().position(|byte| byte & 0x80 == 0)? + 1);
    Some((number.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)), rest))
}

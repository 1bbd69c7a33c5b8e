//! Turns a quantised model's unsigned weights into signed ones.
//!
//! rten multiplies by signed bytes, and would otherwise convert every weight on every step: an eighth of all its work.
//! Weights and zero points move down by 128 alike, so no result changes.

use super::protobuf::{Message, fields, varint};

// From onnx.proto.
const GRAPH: u64 = 7;
const INITIALIZER: u64 = 5;
const DATA_TYPE: u64 = 2;
const INT32_DATA: u64 = 5;
const RAW_DATA: u64 = 9;
const UINT8: u8 = 2;
const INT8: u64 = 3;

pub(crate) fn with_signed_weights(model: &[u8]) -> Vec<u8> {
    amended(model, GRAPH, |graph| amended(graph, INITIALIZER, signed))
}

/// `message` with each field `number` passed through `amend`.
fn amended(message: &[u8], number: u64, amend: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut result = Message(Vec::with_capacity(message.len()));
    for field in fields(message) {
        if field.number == number {
            result.bytes(number, &amend(field.value));
        } else {
            result.0.extend(field.encoded);
        }
    }
    result.0
}

fn signed(tensor: &[u8]) -> Vec<u8> {
    if !fields(tensor).any(|field| field.number == DATA_TYPE && field.value == [UINT8]) {
        return tensor.to_vec();
    }
    let (mut result, mut data) = (Message::default(), Vec::new());
    for field in fields(tensor) {
        match field.number {
            DATA_TYPE => {}
            RAW_DATA => data.extend(field.value.iter().map(|byte| byte ^ 0x80)),
            INT32_DATA => {
                let values = std::iter::successors(varint(field.value), |(_, rest)| varint(rest));
                data.extend(values.map(|(value, _)| value as u8 ^ 0x80));
            }
            _ => result.0.extend(field.encoded),
        }
    }
    result.int(DATA_TYPE, INT8).bytes(RAW_DATA, &data);
    result.0
}

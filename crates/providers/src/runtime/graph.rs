//! Builds an ONNX graph over a safetensors file, so that a publisher's own weights run without conversion or copy.

use std::collections::{HashMap, HashSet};

use rten::ModelOptions;
use serde::Deserialize;

use super::protobuf::Message;
use crate::{Error, Result};

/// The runtime accepts external data only under such a name.
const WEIGHTS_FILE: &str = "weights.data";
const OPSET: u64 = 23;
const FLOAT: u64 = 1;
const INT64: u64 = 7;

/// A safetensors file of 32-bit floats, shared by every graph built on it.
pub(crate) struct Weights {
    tensors: HashMap<String, Entry>,
    data_start: u64,
    options: ModelOptions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    shape: Vec<u64>,
    data_offsets: [u64; 2],
}

impl Weights {
    pub(crate) fn new(file: Vec<u8>) -> Result<Self> {
        let header =
            file.split_first_chunk().and_then(|(length, rest)| rest.get(..u64::from_le_bytes(*length) as usize));
        let header = header.ok_or_else(|| Error::Inference("the weights have no header".to_owned()))?;
        let (tensors, data_start) = (serde_json::from_slice(header)?, 8 + header.len() as u64);
        let mut options = ModelOptions::with_all_ops();
        options.enable_optimization(false).external_data(WEIGHTS_FILE, file);
        Ok(Self { tensors, data_start, options })
    }

    pub(crate) fn shape(&self, name: &str) -> Option<&[u64]> {
        self.tensors.get(name).map(|entry| entry.shape.as_slice())
    }
}

/// A setting of an operator.
pub(crate) enum Attribute {
    Int(&'static str, u64),
    Ints(&'static str, &'static [u64]),
}

/// A graph under construction. Values are known by name, and a tensor of the weights by its name there.
pub(crate) struct Graph<'w> {
    weights: &'w Weights,
    body: Message,
    declared: HashSet<String>,
    values: usize,
}

// Field numbers are those of onnx.proto.
impl<'w> Graph<'w> {
    pub(crate) fn new(weights: &'w Weights) -> Self {
        Self { weights, body: Message::default(), declared: HashSet::new(), values: 0 }
    }

    pub(crate) fn input(&mut self, name: &str) -> String {
        self.body.nest(11, Message::default().text(1, name));
        name.to_owned()
    }

    pub(crate) fn output(&mut self, name: &str) {
        self.body.nest(12, Message::default().text(1, name));
    }

    /// Adds an operator with one result, and returns the result's name.
    pub(crate) fn op(&mut self, kind: &str, inputs: &[&str], attributes: &[Attribute]) -> String {
        let result = self.fresh_name();
        self.op_into(kind, inputs, attributes, &[&result]);
        result
    }

    /// Adds an operator whose results take the given names.
    pub(crate) fn op_into(&mut self, kind: &str, inputs: &[&str], attributes: &[Attribute], results: &[&str]) {
        let mut node = Message::default();
        node.text(4, kind);
        for input in inputs {
            self.declare_if_weight(input);
            node.text(1, input);
        }
        for result in results {
            node.text(2, result);
        }
        for attribute in attributes {
            match attribute {
                Attribute::Int(name, value) => node.nest(5, Message::default().text(1, name).int(3, *value).int(20, 2)),
                Attribute::Ints(name, values) => {
                    node.nest(5, Message::default().text(1, name).ints(8, values).int(20, 7))
                }
            };
        }
        self.body.nest(1, &node);
    }

    /// A constant list of integers, such as a shape.
    pub(crate) fn integers(&mut self, values: &[i64]) -> String {
        self.constant(INT64, &[values.len() as u64], values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    /// A constant tensor of floats.
    pub(crate) fn floats(&mut self, shape: &[u64], values: &[f32]) -> String {
        self.constant(FLOAT, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    /// `x` times the transposed `NAME.weight`, plus `NAME.bias` if there is one.
    pub(crate) fn linear(&mut self, x: &str, name: &str) -> String {
        let (weight, bias) = (format!("{name}.weight"), format!("{name}.bias"));
        let inputs = if self.weights.shape(&bias).is_some() { &[x, &weight, &bias][..] } else { &[x, &weight] };
        self.op("Gemm", inputs, &[Attribute::Int("transB", 1)])
    }

    pub(crate) fn layer_norm(&mut self, x: &str, name: &str) -> String {
        self.op("LayerNormalization", &[x, &format!("{name}.weight"), &format!("{name}.bias")], &[])
    }

    pub(crate) fn fresh_name(&mut self) -> String {
        self.values += 1;
        format!("%{}", self.values)
    }

    pub(crate) fn load(self) -> Result<rten::Model> {
        let mut model = Message::default();
        model.int(1, 10).nest(7, &self.body).nest(8, Message::default().int(2, OPSET));
        Ok(self.weights.options.load(model.0)?)
    }

    fn constant(&mut self, data_type: u64, shape: &[u64], data: Vec<u8>) -> String {
        let name = self.fresh_name();
        self.body.nest(5, Message::default().ints(1, shape).int(2, data_type).text(8, &name).bytes(9, &data));
        name
    }

    fn declare_if_weight(&mut self, name: &str) {
        let Some(Entry { shape, data_offsets: [start, end] }) = self.weights.tensors.get(name) else { return };
        if !self.declared.insert(name.to_owned()) {
            return;
        }
        let mut tensor = Message::default();
        tensor.ints(1, shape).int(2, FLOAT).text(8, name).int(14, 1);
        let (offset, length) = ((self.weights.data_start + start).to_string(), (end - start).to_string());
        for (key, value) in [("location", WEIGHTS_FILE), ("offset", &offset), ("length", &length)] {
            tensor.nest(13, Message::default().text(1, key).text(2, value));
        }
        self.body.nest(5, &tensor);
    }
}

//! Whisper's encoder and decoder as graphs. Activations are `[positions, width]`.

use super::mel;
use crate::Result;
use crate::listen::decode::cache_names;
use crate::runtime::Attribute::{Int, Ints};
use crate::runtime::{Graph, Weights};

pub(super) const HEAD_SIZE: usize = 64;
pub(super) const POSITIONS_PER_SECOND: usize = 50;

/// What differs between sizes of the model.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) layers: usize,
    pub(super) heads: usize,
}

impl Shape {
    pub(super) fn of(weights: &Weights) -> Self {
        let has_layer = |layer: &usize| weights.shape(&format!("model.decoder.layers.{layer}.fc1.bias")).is_some();
        let width: u64 = weights.shape("model.decoder.layer_norm.bias").unwrap_or_default().iter().sum();
        Self { layers: (0..).take_while(has_layer).count(), heads: width as usize / HEAD_SIZE }
    }
}

/// From `samples` and `positions` to the keys and values that each layer of the decoder attends to.
pub(super) fn encoder(weights: &Weights, shape: Shape) -> Result<rten::Model> {
    let mut net = Builder { graph: Graph::new(weights), shape };
    let samples = net.graph.input("samples");
    let mut x = mel::spectrogram(&mut net.graph, &samples);
    for (name, stride) in [("model.encoder.conv1", &[1]), ("model.encoder.conv2", &[2])] {
        let settings = [Ints("kernel_shape", &[3]), Ints("pads", &[1, 1]), Ints("strides", stride)];
        x = net.graph.op("Conv", &[&x, &format!("{name}.weight"), &format!("{name}.bias")], &settings);
        x = net.graph.op("Gelu", &[&x], &[]);
    }
    x = net.batch("Squeeze", &x);
    x = net.graph.op("Transpose", &[&x], &[Ints("perm", &[1, 0])]);
    x = net.positioned(&x, "model.encoder");
    for layer in 0..shape.layers {
        let name = format!("model.encoder.layers.{layer}");
        x = net.attention(&x, &format!("{name}.self_attn"), Attends::Itself);
        x = net.feed_forward(&x, &name);
    }
    x = net.graph.layer_norm(&x, "model.encoder.layer_norm");
    for (index, output) in cache_names("present", "encoder", shape.layers).iter().enumerate() {
        let name = format!("model.decoder.layers.{}.encoder_attn.{}_proj", index / 2, ["k", "v"][index % 2]);
        let projected = net.projected(&x, &name);
        net.publish(&projected, output);
    }
    net.graph.load()
}

/// From `tokens`, `positions` and the caches to the `logits` that follow the last token.
pub(super) fn decoder(weights: &Weights, shape: Shape) -> Result<rten::Model> {
    let mut net = Builder { graph: Graph::new(weights), shape };
    let [sound, past, present] = [("present", "encoder"), ("past", "decoder"), ("present", "decoder")]
        .map(|(prefix, kind)| cache_names(prefix, kind, shape.layers));
    for name in sound.iter().chain(&past) {
        net.graph.input(name);
    }
    let tokens = net.graph.input("tokens");
    let mut x = net.graph.op("Gather", &["model.decoder.embed_tokens.weight", &tokens], &[]);
    x = net.positioned(&x, "model.decoder");
    for layer in 0..shape.layers {
        let name = format!("model.decoder.layers.{layer}");
        let [sound, past, present] =
            [&sound, &past, &present].map(|names| [&*names[2 * layer], &*names[2 * layer + 1]]);
        x = net.attention(&x, &format!("{name}.self_attn"), Attends::Earlier { past, present });
        x = net.attention(&x, &format!("{name}.encoder_attn"), Attends::Sound(sound));
        x = net.feed_forward(&x, &name);
    }
    let last = net.graph.integers(&[-1]);
    x = net.graph.op("Gather", &[&x, &last], &[]);
    x = net.graph.layer_norm(&x, "model.decoder.layer_norm");
    x = net.graph.linear(&x, "model.decoder.embed_tokens");
    net.publish(&x, "logits");
    present.iter().for_each(|name| net.graph.output(name));
    net.graph.load()
}

/// Where attention finds its keys and values.
enum Attends<'a> {
    Itself,
    Earlier { past: [&'a str; 2], present: [&'a str; 2] },
    Sound([&'a str; 2]),
}

struct Builder<'w> {
    graph: Graph<'w>,
    shape: Shape,
}

impl Builder<'_> {
    /// Adds or removes the batch dimension, which only convolution and attention want.
    fn batch(&mut self, operator: &str, x: &str) -> String {
        let axes = self.graph.integers(&[0]);
        self.graph.op(operator, &[x, &axes], &[])
    }

    fn projected(&mut self, x: &str, name: &str) -> String {
        let projected = self.graph.linear(x, name);
        self.batch("Unsqueeze", &projected)
    }

    fn publish(&mut self, x: &str, name: &str) {
        self.graph.op_into("Identity", &[x], &[], &[name]);
        self.graph.output(name);
    }

    fn positioned(&mut self, x: &str, name: &str) -> String {
        let positions = self.graph.input("positions");
        let embedded = self.graph.op("Gather", &[&format!("{name}.embed_positions.weight"), &positions], &[]);
        self.graph.op("Add", &[x, &embedded], &[])
    }

    fn attention(&mut self, x: &str, name: &str, attends: Attends) -> String {
        let normal = self.graph.layer_norm(x, &format!("{name}_layer_norm"));
        let query = self.projected(&normal, &format!("{name}.q_proj"));
        let [key, value] = match attends {
            Attends::Sound(sound) => sound.map(str::to_owned),
            _ => ["k", "v"].map(|part| self.projected(&normal, &format!("{name}.{part}_proj"))),
        };
        let attended = self.graph.fresh_name();
        let (mut inputs, mut results) = (vec![&*query, &key, &value], vec![&*attended]);
        let heads = self.shape.heads as u64;
        let mut settings = vec![Int("q_num_heads", heads), Int("kv_num_heads", heads)];
        if let Attends::Earlier { past, present } = attends {
            inputs.extend(["", past[0], past[1]]);
            results.extend(present);
            settings.push(Int("is_causal", 1));
        }
        self.graph.op_into("Attention", &inputs, &settings, &results);
        let attended = self.batch("Squeeze", &attended);
        let change = self.graph.linear(&attended, &format!("{name}.out_proj"));
        self.graph.op("Add", &[x, &change], &[])
    }

    fn feed_forward(&mut self, x: &str, name: &str) -> String {
        let normal = self.graph.layer_norm(x, &format!("{name}.final_layer_norm"));
        let wide = self.graph.linear(&normal, &format!("{name}.fc1"));
        let wide = self.graph.op("Gelu", &[&wide], &[]);
        let change = self.graph.linear(&wide, &format!("{name}.fc2"));
        self.graph.op("Add", &[x, &change], &[])
    }
}

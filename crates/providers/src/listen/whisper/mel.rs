//! Whisper's log-mel spectrogram, as the first operators of its encoder.

use std::f32::consts::TAU;

use rten_tensor::Tensor;

use crate::listen::RATE;
use crate::runtime::Attribute::{Int, Ints};
use crate::runtime::Graph;

const FRAME: usize = 400;
const HOP: usize = 160;
const BINS: usize = FRAME / 2 + 1;
const BANDS: usize = 80;

/// `samples` padded with silence so that frames are centred on each hop of `seconds` seconds.
pub(super) fn window(mut samples: Vec<f32>, seconds: usize) -> Tensor<f32> {
    let length = seconds * RATE as usize + FRAME - HOP;
    samples.splice(..0, [0.0; FRAME / 2]);
    samples.resize(length, 0.0);
    Tensor::from_data(&[1, 1, length], samples)
}

/// From a [`window`] to `[1, bands, frames]`.
pub(super) fn spectrogram(graph: &mut Graph, samples: &str) -> String {
    let basis = graph.floats(&[2 * BINS as u64, 1, FRAME as u64], &fourier_basis());
    let parts =
        graph.op("Conv", &[samples, &basis], &[Ints("strides", &[HOP as u64]), Ints("kernel_shape", &[FRAME as u64])]);
    let squares = graph.op("Mul", &[&parts, &parts], &[]);
    let filters = graph.floats(&[BANDS as u64, 2 * BINS as u64], &filters());
    let power = graph.op("MatMul", &[&filters, &squares], &[]);

    // At most 80 dB below the loudest, then (log10 + 4) / 4.
    let [range, least, scale, one] =
        [1e-8, 1e-10, std::f32::consts::LOG10_E / 4.0, 1.0].map(|x| graph.floats(&[], &[x]));
    let loudest = graph.op("ReduceMax", &[&power], &[Int("keepdims", 0)]);
    let floor = graph.op("Mul", &[&loudest, &range], &[]);
    let power = graph.op("Max", &[&power, &floor, &least], &[]);
    let log = graph.op("Log", &[&power], &[]);
    let scaled = graph.op("Mul", &[&log, &scale], &[]);
    graph.op("Add", &[&scaled, &one], &[])
}

/// A cosine and a sine for each bin, under a Hann window.
fn fourier_basis() -> Vec<f32> {
    let angle = |steps: usize| TAU * (steps % FRAME) as f32 / FRAME as f32;
    let wave =
        |bin, shape: fn(f32) -> f32| (0..FRAME).map(move |n| shape(angle(bin * n)) * (1.0 - angle(n).cos()) / 2.0);
    (0..BINS).flat_map(|bin| wave(bin, f32::cos).chain(wave(bin, f32::sin))).collect()
}

/// Triangles of equal area on Slaney's mel scale, each weight given twice: for the cosine and for the sine.
fn filters() -> Vec<f32> {
    let log_step = 6.4_f32.ln() / 27.0;
    let top = 15.0 + 8_f32.ln() / log_step;
    let edge = |index: usize| {
        let mel = top * index as f32 / (BANDS + 1) as f32;
        if mel < 15.0 { mel * 200.0 / 3.0 } else { 1000.0 * (log_step * (mel - 15.0)).exp() }
    };
    let weight = |band: usize, bin: usize| {
        let (low, centre, high) = (edge(band), edge(band + 1), edge(band + 2));
        let hertz = (bin * RATE as usize) as f32 / FRAME as f32;
        ((hertz - low) / (centre - low)).min((high - hertz) / (high - centre)).max(0.0) * 2.0 / (high - low)
    };
    (0..BANDS).flat_map(|band| (0..BINS).flat_map(move |bin| [weight(band, bin); 2])).collect()
}

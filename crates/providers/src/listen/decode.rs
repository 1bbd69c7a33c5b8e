//! Greedy decoding, and the guards against what models write when they lose their way.

use rten::{Value, ValueOrView};
use rten_tensor::Tensor;

use super::vocabulary::Vocabulary;
use crate::Result;

/// Figures take a token each, and a Chinese character up to three.
const MAX_TOKENS_PER_SECOND: usize = 14;
/// Longer than the run of zeros in any price or phone number.
const LOOP_TOKENS: usize = 24;
const LOOP_REPEATS: usize = 4;

/// A piece of speech as a model wrote it.
#[derive(Default)]
pub(super) struct Decoded {
    pub(super) text: String,
    pub(super) log_probabilities: Vec<f32>,
}

/// Takes the likeliest token up to `end`, starting from `logits` and asking `step` for those that follow each token.
pub(super) fn greedy(
    mut logits: Vec<f32>,
    mut step: impl FnMut(i32) -> Result<Vec<f32>>,
    vocabulary: &Vocabulary,
    end: usize,
    samples: usize,
) -> Result<Decoded> {
    let limit = LOOP_TOKENS + samples * MAX_TOKENS_PER_SECOND / super::RATE as usize;
    let (mut tokens, mut log_probabilities) = (Vec::new(), Vec::new());
    while tokens.len() < limit {
        logits.truncate(vocabulary.len());
        let best = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or(end);
        if best == end {
            break;
        }
        tokens.push(best);
        log_probabilities.push(log_probability(&logits, best));
        if let Some(sound) = before_loop(&tokens) {
            tokens.truncate(sound);
            // A model is sure of its loop, and whatever was said after it is lost.
            log_probabilities[sound..].fill(0.1_f32.ln());
            break;
        }
        logits = step(best as i32)?;
    }
    Ok(Decoded { text: vocabulary.text(&tokens), log_probabilities })
}

pub(super) fn log_probability(logits: &[f32], token: usize) -> f32 {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let likely = logits.iter().map(|logit| logit - highest).filter(|&relative| relative > -16.0);
    logits[token] - highest - likely.map(f32::exp).sum::<f32>().ln()
}

/// The geometric mean of the probabilities.
pub(super) fn confidence(log_probabilities: &[f32]) -> f32 {
    (log_probabilities.iter().sum::<f32>() / log_probabilities.len().max(1) as f32).exp()
}

/// If `tokens` end in a loop, their length up to the end of its first round.
fn before_loop(tokens: &[usize]) -> Option<usize> {
    (1..=tokens.len() / LOOP_REPEATS).find_map(|period| {
        let repeated = tokens.iter().rev().zip(tokens.iter().rev().skip(period)).take_while(|(a, b)| a == b).count();
        (repeated + period >= LOOP_TOKENS.max(period * LOOP_REPEATS)).then(|| tokens.len() - repeated)
    })
}

/// `text` without stage directions such as "[Music]", or `None` if no word is left. "(415)" is an area code, and stays.
pub(crate) fn words(text: &str) -> Option<String> {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(open) = rest.find(['[', '(', '（', '【', '*', '♪']) {
        kept.push_str(&rest[..open]);
        let inside = &rest[rest.ceil_char_boundary(open + 1)..];
        let (aside, after) = inside.split_once([']', ')', '）', '】', '*', '♪']).unwrap_or((inside, ""));
        kept.push(' ');
        kept.push_str(if aside.contains(|c: char| c.is_ascii_digit()) { aside } else { "" });
        kept.push(' ');
        rest = after;
    }
    kept.push_str(rest);
    // A buzz or a siren is written as humming.
    let hum = |word: &str| word.chars().all(|c| "HhMm".contains(c));
    let has_words = !kept.split(|c: char| !c.is_alphanumeric()).all(hum);
    has_words.then(|| kept.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The names of the keys and values that `layers` layers of a decoder remember.
pub(super) fn cache_names(prefix: &str, kind: &str, layers: usize) -> Vec<String> {
    (0..layers).flat_map(|layer| ["key", "value"].map(|part| format!("{prefix}.{layer}.{kind}.{part}"))).collect()
}

/// What a decoder remembers before its first step.
pub(super) fn empty_cache(layers: usize, heads: usize, head_size: usize) -> Vec<Value> {
    vec![Tensor::<f32>::zeros(&[1, heads, 0, head_size]).into(); 2 * layers]
}

/// Inputs that the network may keep, and so extend in place.
pub(super) fn given(names: &[String], values: Vec<Value>) -> impl Iterator<Item = (&str, ValueOrView<'_>)> {
    names.iter().zip(values).map(|(name, value)| (name.as_str(), ValueOrView::Value(value)))
}

/// Inputs that are needed again.
pub(super) fn lent<'a>(names: &'a [String], values: &'a [Value]) -> impl Iterator<Item = (&'a str, ValueOrView<'a>)> {
    names.iter().zip(values).map(|(name, value)| (name.as_str(), value.into()))
}

pub(super) fn floats(value: Value) -> Result<Vec<f32>> {
    Ok(Tensor::<f32>::try_from(value)?.into_data())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_cut_to_its_first_round_but_a_run_of_zeros_is_not() {
        let looping = [vec![1, 2], [7, 8, 9].repeat(8)].concat();
        assert_eq!(before_loop(&looping), Some(5));
        assert_eq!(before_loop(&looping[..looping.len() - 1]), None);
        assert_eq!(before_loop(&[vec![1], [5, 0].repeat(10)].concat()), None);
    }

    #[test]
    fn stage_directions_are_not_words() {
        for text in ["[Music]", " (phone ringing) ", "*beep*", "♪ ♪", "（音乐）", "[BLANK_AUD", "Hmm, mm."] {
            assert_eq!(words(text), None, "{text}");
        }
        assert_eq!(words("[beep] Call (415) 555-0137.").unwrap(), "Call 415 555-0137.");
    }
}

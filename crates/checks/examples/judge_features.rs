//! Gives `judge/train.py` the local judge's features.
//!
//! Reads lines of the check's facts, the merchant's facts, the customer's line and the reply, with tabs between them.
//! Writes a line of JSON for each: the passages of the reply as `[start, end, features]`, with offsets in bytes.

#[path = "../src/judge/local/features/mod.rs"]
mod features;

use std::io::{self, BufWriter, Write};

use language::Utterance;

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let line = line?;
        let [particular, general, customer, reply] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(io::Error::other(format!("not four columns: {line}")));
        };
        let mut passages = Vec::new();
        features::read(&Utterance::written(reply), customer, &features::Facts::new(particular, general), |passage| {
            passages.push(format!("[{},{},{:?}]", passage.source.start, passage.source.end, passage.features));
        });
        writeln!(out, "[{}]", passages.join(","))?;
    }
    out.flush()
}

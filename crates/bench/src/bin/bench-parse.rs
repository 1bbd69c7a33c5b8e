//! The least that importing calls can cost: parses each line of a file as JSON, and prints how many there were.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use serde_json::Value;

// As in the product. The system's allocator would raise the floor.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (path, keeps_values) = match &arguments[..] {
        [path] => (path, true),
        [path, flag] if flag == "--syntax-only" => (path, false),
        _ => bail!("usage: bench-parse FILE [--syntax-only]"),
    };
    let (mut file, mut line, mut count) = (BufReader::with_capacity(1 << 18, File::open(path)?), Vec::new(), 0);
    while file.read_until(b'\n', &mut line)? > 0 {
        if keeps_values {
            black_box(serde_json::from_slice::<Value>(&line)?);
        } else {
            serde_json::from_slice::<IgnoredAny>(&line)?;
        }
        line.clear();
        count += 1;
    }
    Ok(writeln!(std::io::stdout(), "{count}")?)
}

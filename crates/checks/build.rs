//! Turns the local judge's word classes into a sorted static table, so that nothing is parsed at start-up.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

const CLASSES: &str = "src/judge/local/features/classes.txt";

fn main() -> Result<(), Box<dyn Error>> {
    let source = fs::read_to_string(CLASSES)?;
    let mut table = BTreeMap::new();
    for (class, entries) in source.lines().filter_map(|line| line.split_once(" = ")) {
        for entry in entries.split('|') {
            let forms = match entry.strip_suffix('~') {
                Some(word) => vec![word.into(), format!("{word}s"), format!("{}ing", word.trim_end_matches('e'))],
                None => vec![entry.to_owned()],
            };
            for form in forms {
                table.entry(form).or_insert(class);
            }
        }
    }
    let rows: String = table.iter().map(|(entry, class)| format!("({entry:?}, Class::{class}),")).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("classes.rs"), format!("[{rows}]"))?;
    println!("cargo::rerun-if-changed={CLASSES}");
    Ok(())
}

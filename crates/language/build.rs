//! Turns OpenCC's Traditional to Simplified characters (Apache-2.0, from `hanconv`) into a sorted static table, so
//! that nothing is parsed at start-up.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let mut table = BTreeMap::<char, char>::new();
    for (traditional, simplified) in hanconv::RawDictionary::TSCharacters.iter() {
        table.insert(traditional.parse()?, simplified.parse()?);
    }
    // OpenCC leaves this one to its Taiwan table, but recognisers write 看著 for 看着.
    table.insert('著', '着');
    // A few targets are themselves keys. Following them makes folding twice the same as folding once.
    let pairs: Vec<_> =
        table.iter().map(|(&from, to)| (from, *table.get(to).unwrap_or(to))).filter(|(from, to)| from != to).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("simplified.rs"), format!("{pairs:?}"))?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

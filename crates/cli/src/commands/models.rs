use anyhow::Result;
use clap::{Args, Subcommand};
use engine::PrepareError;
use language::Locale;
use providers::{CATALOGUE, Model, ModelStore, Speech};

use crate::exit::Exit;
use crate::flags;
use crate::speech::{StoreFlags, megabytes};
use crate::terminal::{BOLD, say};

#[derive(Args)]
pub struct Flags {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    store: StoreFlags,
}

#[derive(Subcommand)]
enum Action {
    /// Show each model, and whether it is here (the default)
    List,
    /// Download models now, as for a CI cache or a machine that will be offline
    Fetch {
        /// The models [default: all that a call in --lang may need]
        names: Vec<String>,
        /// The language whose default models to fetch
        #[arg(long, value_name = "LANGUAGE", default_value = "en", value_parser = flags::locale(), conflicts_with = "names")]
        lang: Locale,
    },
    /// Delete models
    Remove {
        /// The models
        #[arg(required = true)]
        names: Vec<String>,
    },
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let store = flags.store.resolve()?;
    let named = |names: &[String]| names.iter().map(|name| Model::named(name)).collect::<Result<Vec<_>, _>>();
    match flags.action.as_ref().unwrap_or(&Action::List) {
        Action::List => list(&store),
        Action::Fetch { names, lang } => {
            for model in if names.is_empty() { Speech::default_models(*lang) } else { named(names)? } {
                store.fetch(model).map_err(PrepareError::Unavailable)?;
                say!("{}: ready in {}", model.name, store.folder().join(model.name).display());
            }
        }
        Action::Remove { names } => {
            for model in named(names)? {
                say!("{}: {}", model.name, if store.remove(model)? { "removed" } else { "was not here" });
            }
        }
    }
    Ok(Exit::Passed)
}

fn list(store: &ModelStore) {
    say!("{BOLD}{:<16}{:>8}  {:<6}{:<12}Purpose{BOLD:#}", "Model", "Size", "Here", "Licence");
    for model in CATALOGUE {
        let here = if store.has(model) { "yes" } else { "no" };
        say!("{:<16}{:>8}  {here:<6}{:<12}{}", model.name, megabytes(model.bytes()), model.licence, model.purpose);
    }
    say!("\nFolder: {}", store.folder().display());
}

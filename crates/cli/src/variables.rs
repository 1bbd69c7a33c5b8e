//! The flags that give a suite's variables their values.

use anyhow::{Result, bail, ensure};
use clap::Args;
use record::Secrets;
use suite::{Given, Now, Suite};

use crate::flags;

#[derive(Args)]
#[command(next_help_heading = "Variables")]
pub struct VariableFlags {
    /// A value in place of one in the suite's `vars`; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::key_value)]
    var: Vec<(String, String)>,
    /// The moment that dates count from, such as 2027-03-09T14:30 [default: the present]
    #[arg(long, value_name = "TIME")]
    now: Option<Now>,
}

impl VariableFlags {
    /// The flags' values over those of the saved run, if one is being scored again.
    pub fn resolve(&self, saved: Option<Given>, suites: &[Suite], secrets: &mut Secrets) -> Result<Given> {
        let (is_live, mut base) = (saved.is_none(), saved.unwrap_or_default());
        let declared = || suites.iter().flat_map(|suite| &suite.scenarios).flat_map(|it| it.staging.vars.keys());
        for (name, value) in &self.var {
            // A misspelt name would leave the run pointed at the suite's own backend.
            if !declared().any(|known| known == name) {
                let meant = suite::near_miss(name, declared().map(String::as_str));
                let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
                bail!("--var {name}: no suite has that name in its `vars`{hint}");
            }
            if flags::names_secret(name) {
                secrets.add(value);
            } else if let Ok(url) = value.parse() {
                secrets.add_url(&url);
            }
            base.vars.insert(name.clone(), value.clone());
        }
        // Found only when its hook came to run, it could leave a setup with no teardown.
        for (suite, name) in suites.iter().flat_map(|suite| suite.environment.iter().map(move |name| (suite, name))) {
            let is_set = flags::or_env::<String>(None, name)?.is_some();
            ensure!(is_set || !is_live, "{} needs the environment variable {name}", suite.path.display());
        }
        Ok(Given { now: self.now.unwrap_or(base.now), ..base })
    }
}

//! Turns a profile of `voice-testops.toml` into the flags that the command line and the environment leave unset.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Args, Command, ValueHint};
use record::Secrets;
use serde_json::{Map, Value};
use suite::near_miss;

use crate::flags::{names_secret, or_env};
use crate::terminal::print_to_stderr;

/// Flags whose variable is not `VOICE_TESTOPS_` and their name.
const VENDOR_VARIABLES: [(&str, &str); 5] = [
    ("twilio-account-sid", "TWILIO_ACCOUNT_SID"),
    ("twilio-auth-token", "TWILIO_AUTH_TOKEN"),
    ("discord-token", "DISCORD_TESTER_TOKEN"),
    ("models-dir", "VOICE_TESTOPS_MODELS_DIR"),
    ("port", "PORT"),
];

#[derive(Args)]
#[command(next_help_heading = "Profile")]
pub struct ProfileFlags {
    /// Take the flags that are not given from this profile
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<String>,
    /// The file of profiles
    #[arg(long, global = true, value_name = "FILE", default_value = "voice-testops.toml", requires = "profile")]
    config: PathBuf,
}

/// The arguments, with those of the profile that they name, if they name one.
pub fn apply(mut arguments: Vec<OsString>, cli: fn() -> Command) -> Result<Vec<OsString>> {
    if !arguments.iter().any(|argument| argument.to_str().is_some_and(|it| it.split('=').next() == Some("--profile"))) {
        return Ok(arguments);
    }
    let cli = cli();
    let Ok(parsed) = cli.clone().ignore_errors(true).try_get_matches_from(&arguments) else { return Ok(arguments) };
    let Some((command_name, given)) = parsed.subcommand() else { return Ok(arguments) };
    let Some(name) = given.get_one::<String>("profile") else { return Ok(arguments) };
    let path = given.get_one::<PathBuf>("config").map_or(Path::new("voice-testops.toml"), PathBuf::as_path);
    let command = cli.find_subcommand(command_name).expect("it was just parsed");

    let mut added = Vec::new();
    for (key, value) in read(path, name)? {
        let place = || format!("{}: `{key}` in the profile {name}", path.display());
        let all_flags = || cli.get_subcommands().flat_map(Command::get_arguments).filter_map(Arg::get_long);
        let Some(flag) = command.get_arguments().find(|flag| is_named(flag, &key)) else {
            // One profile serves several commands.
            ensure!(all_flags().any(|long| long == key), "{} is not a flag{}", place(), hint(&key, all_flags()));
            continue;
        };
        let is_given = given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
        if !is_given || holds_pairs(flag) {
            let values = values_of(flag, &key, &value, path).with_context(place)?;
            added.extend(values.into_iter().filter_map(|value| match flag.get_action() {
                ArgAction::SetTrue => (!["false", "0"].contains(&&*value)).then(|| format!("--{key}").into()),
                _ => Some(format!("--{key}={value}").into()),
            }));
        }
    }
    // Of two pairs with one name the later wins, so the user's own come last.
    let after_command = arguments.iter().position(|argument| argument == command_name).map_or(1, |at| at + 1);
    arguments.splice(after_command..after_command, added);
    if cli.clone().try_get_matches_from(&arguments).is_err_and(|error| error.use_stderr()) {
        print_to_stderr(&format!("With the profile {name} of {}:\n", path.display()));
    }
    Ok(arguments)
}

fn read(path: &Path, name: &str) -> Result<Map<String, Value>> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        profiles: std::collections::BTreeMap<String, toml::Table>,
    }
    let text = suite::read_text(path)?;
    // The parser's own message would quote the line, which may hold a key.
    let File { mut profiles } = toml::from_str(&text).map_err(|error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        anyhow!("{}:{line}: {}", path.display(), error.message())
    })?;
    let known = Vec::from_iter(profiles.keys().map(String::as_str)).join(", ");
    let profile =
        profiles.remove(name).with_context(|| format!("{} has no profile `{name}`, only {known}", path.display()))?;
    let plain =
        |value: toml::Value| value.as_datetime().map_or_else(|| serde_json::json!(value), |it| it.to_string().into());
    Ok(profile.into_iter().map(|(key, value)| (key, plain(value))).collect())
}

fn is_named(flag: &Arg, key: &str) -> bool {
    flag.get_long() == Some(key) || flag.get_all_aliases().is_some_and(|aliases| aliases.contains(&key))
}

fn holds_pairs(flag: &Arg) -> bool {
    flag.get_value_names().is_some_and(|names| names[0].starts_with("NAME=") || names[0] == "HEADER")
}

fn hint<'a>(key: &str, flags: impl Iterator<Item = &'a str>) -> String {
    near_miss(key, flags).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

fn values_of(flag: &Arg, key: &str, value: &Value, path: &Path) -> Result<Vec<String>> {
    let own = format!("VOICE_TESTOPS_{}", key.to_uppercase().replace('-', "_"));
    let vendors = VENDOR_VARIABLES.iter().find(|(flag, _)| *flag == key).map(|(_, variable)| *variable);
    if let Some(value) = or_env(None, vendors.unwrap_or(&own))? {
        return Ok(vec![value]);
    }
    refuse_secrets(key, value)?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let values = match with_environment(value)? {
        Value::Array(items) if matches!(flag.get_action(), ArgAction::Append) || flag.get_id() == "suite" => {
            items.iter().map(text).collect()
        }
        Value::Object(pairs) if holds_pairs(flag) => {
            pairs.iter().map(|(name, it)| format!("{name}={}", text(it))).collect()
        }
        single => vec![text(&single)],
    };
    let is_path = flag.get_value_hint() == ValueHint::AnyPath;
    Ok(values.into_iter().map(|it| if is_path { suite::beside(path, &it).display().to_string() } else { it }).collect())
}

/// Other variables are left for the request that they belong to.
fn with_environment(value: &Value) -> Result<Value> {
    let lookup = |name: &str| match name.strip_prefix("env.") {
        Some(variable) => {
            let value = or_env::<String>(None, variable).ok().flatten();
            value.map(Into::into).ok_or_else(|| format!("the environment variable {variable} is not set"))
        }
        None => Ok(format!("{{{{{name}}}}}").into()),
    };
    suite::template::fill_json(value, &lookup).map_err(|problem| anyhow!(problem))
}

/// The file is meant to be committed.
fn refuse_secrets(name: &str, value: &Value) -> Result<()> {
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| refuse_secrets(name, item)),
        Value::Object(members) => members.iter().try_for_each(|(name, member)| refuse_secrets(name, member)),
        Value::String(text) if !text.contains("{{") => {
            let pair = text.split_once([':', '=']).filter(|_| ["header", "param", "var"].contains(&name));
            let has_login = text
                .parse::<url::Url>()
                .is_ok_and(|url| url.password().is_some() || Secrets::default().add_url(&url) != url.as_str());
            if names_secret(pair.map_or(name, |(name, _)| name.trim())) || has_login {
                bail!("a secret belongs in the environment: write \"{{{{env.NAME}}}}\" in its place");
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

pub(super) mod drafting;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use intake::draft::MerchantPlace;
use report::files;
use serde_json::{Value, json};
use suite::Written;

use self::drafting::{DraftFlags, Tried, TurnRole};
use crate::exit::Exit;
use crate::suites;
use crate::terminal::{print_document, reserve_stdout, say};

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    draft: DraftFlags,
    #[command(flatten)]
    role: TurnRole,
    /// The suite to write, in JSON or YAML
    #[arg(long, value_name = "FILE", required_unless_present_any = ["preview", "print_json"])]
    out: Option<PathBuf>,
    /// Put the merchant in this file, and not in the scenario
    #[arg(long, value_name = "FILE")]
    merchant_out: Option<PathBuf>,
    /// Add the scenario to the suite at --out, and leave the rest of it as it is
    #[arg(long, requires = "out")]
    append: bool,
    /// Say what would be drafted, and write nothing
    #[arg(long, conflicts_with = "print_json")]
    preview: bool,
    /// Print the suite, and write nothing
    #[arg(long)]
    print_json: bool,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    if flags.print_json {
        reserve_stdout();
    }
    let call = flags.draft.read_call()?;
    let out = flags.out.as_deref().unwrap_or("suite.json".as_ref());
    let target = flags.append.then(|| Target::open(out)).transpose()?;
    let (mut place, mut known) = (drafting::place_of(flags.merchant_out.as_ref(), out), None);
    // The scenarios that are already there may rest on the merchant, so a draft must not take its place.
    match (&target, &flags.merchant_out) {
        (Some(_), Some(file)) if flags.draft.merchant.is_none() && file.is_file() => {
            known = Some(drafting::read_merchant(file)?);
        }
        (Some(target), None) if flags.draft.merchant.is_none() && target.merchant.is_some() => {
            (place, known) = (MerchantPlace::Suite, target.merchant.clone());
        }
        _ => {}
    }
    let merchant_out = flags.merchant_out.as_ref().filter(|_| known.is_none());
    let mut draft = flags.draft.draft(&call, &flags.role, known)?;
    if let Some(target) = &target {
        draft.name = target.name.clone();
        draft.make_id_unique(|id| target.ids.iter().any(|taken| taken == id));
    }
    let tried = Tried::new(&draft)?;
    let appended = target.map(|target| target.with(out, &draft.scenario(&place))).transpose()?;
    let is_writing = !flags.preview && !flags.print_json;
    if is_writing {
        flags.draft.check_outputs(&[&out.into()], merchant_out)?;
    }

    drafting::print_counts(tried.review(&draft), &flags.role);
    if flags.print_json {
        let whole = appended.and_then(|text| Written { path: out, text: &text }.suite());
        print_document(format!("{:#}\n", whole.unwrap_or_else(|| draft.suite(&place))).as_bytes())?;
    } else if is_writing {
        merchant_out.map(|path| flags.draft.save_merchant(&draft, path)).transpose()?;
        if let Some(text) = appended {
            files::write(out, |file| file.write_all(text.as_bytes()))?;
            say!("Added to: {}", out.display());
        } else {
            drafting::save("Suite file", out, &draft.suite(&place))?;
        }
    }
    drafting::print_review(tried.review(&draft));
    Ok(Exit::Passed)
}

/// The suite that a scenario is added to.
struct Target {
    name: String,
    merchant: Option<Value>,
    ids: Vec<String>,
    text: String,
}

impl Target {
    fn open(path: &Path) -> Result<Self> {
        ensure!(path.is_file(), "--append needs a suite to add to, and there is no file {}", path.display());
        let suite = suites::load(&[path.into()])?.remove(0);
        // A scenario with cases is loaded as `id.case`.
        let ids = suite.scenarios.iter().filter_map(|scenario| scenario.id.split('.').next()).map(Into::into).collect();
        let merchant = match &suite.merchant_ref {
            Some(file) => Some(drafting::read_merchant(&suite::beside(path, file))?),
            None => suite.merchant.map(|merchant| json!(merchant)),
        };
        Ok(Self { name: suite.name, merchant, ids, text: suite::read_text(path)? })
    }

    fn with(&self, path: &Path, scenario: &Value) -> Result<String> {
        Written { path, text: &self.text }.with_scenario(scenario).with_context(|| {
            format!(
                "{} is laid out in a way that cannot be added to: draft to a new file, and copy from it",
                path.display()
            )
        })
    }
}

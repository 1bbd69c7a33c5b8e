//! Finds and loads the suites that a command names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::decode::scenario::Scenarios;
use crate::decode::{Context, Shared, merchant};
use crate::document::{Node, has_extension};
use crate::problem::near_miss;
use crate::{Merchant, Problem, ReadError, Suite, files};

/// Valid suites, and the warnings that loading them gave.
#[derive(Debug)]
pub struct Loaded {
    /// In the order named; a folder's in the order of their paths.
    pub suites: Vec<Suite>,
    /// Problems that do not stop a run.
    pub warnings: Vec<Problem>,
}

/// Loads suite files and folders of them. On any error, returns every problem in every file.
pub fn load(paths: &[PathBuf]) -> Result<Loaded, Vec<Problem>> {
    let mut loader = Loader::new(files::read_text);
    for path in paths {
        if path.is_dir() {
            loader.add_folder(path);
        } else {
            loader.add_file(path, false);
        }
    }
    loader.finish()
}

/// Loads a suite that is not on disk yet, as if it were at `path`.
pub fn load_text(path: &Path, text: &str) -> Result<Loaded, Vec<Problem>> {
    let mut loader = Loader::new(files::read_text);
    loader.add_text(path, text, false);
    loader.finish()
}

/// Loads one merchant file. Its warnings are returned only beside an error.
pub fn load_merchant(path: &Path) -> Result<Merchant, Vec<Problem>> {
    let text = files::read_text(path).map_err(|error| vec![Problem::error(error)])?;
    let mut problems = Vec::new();
    let merchant = merchant::parse_file(path, &text, &mut Shared::new(files::read_text), &mut problems);
    merchant.filter(|_| problems.iter().all(|problem| problem.is_warning)).ok_or(problems)
}

/// Loads suites that are embedded in the binary, whatever is on disk.
pub(crate) fn embedded(paths: impl IntoIterator<Item = PathBuf>) -> Vec<Suite> {
    let mut loader = Loader::new(|path| {
        let missing = || ReadError::Io(path.into(), std::io::ErrorKind::NotFound.into());
        files::example_text(path).map(Into::into).ok_or_else(missing)
    });
    paths.into_iter().for_each(|path| loader.add_file(&path, false));
    loader.finish().expect("the embedded examples are valid").suites
}

struct Loader {
    shared: Shared,
    seen: HashSet<PathBuf>,
    suites: Vec<Suite>,
    problems: Vec<Problem>,
}

impl Loader {
    fn new(read: crate::decode::Reader) -> Self {
        Self { shared: Shared::new(read), seen: HashSet::new(), suites: Vec::new(), problems: Vec::new() }
    }

    fn add_folder(&mut self, folder: &Path) {
        let before = (self.suites.len(), self.problems.iter().filter(|problem| !problem.is_warning).count());
        let is_ours = |name: &str| !name.starts_with('.') && name != "node_modules";
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || is_ours(&entry.file_name().to_string_lossy())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && has_extension(entry.path(), &["json", "yaml", "yml"]) => {
                    self.add_file(entry.path(), true);
                }
                Ok(_) => {}
                Err(error) => self.problems.push(Problem::error(error)),
            }
        }
        if before == (self.suites.len(), self.problems.iter().filter(|problem| !problem.is_warning).count()) {
            let mut problem = Problem::error(format!("{} holds no suite that is not already named", folder.display()));
            problem.help("a suite is a .json, .yaml or .yml file with a `scenarios` list");
            self.problems.push(problem);
        }
    }

    fn add_file(&mut self, path: &Path, is_in_folder: bool) {
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            return;
        }
        match (self.shared.read)(path) {
            Ok(text) => self.add_text(path, &text, is_in_folder),
            Err(error) => self.problems.push(Problem::error(error)),
        }
    }

    fn add_text(&mut self, path: &Path, text: &str, is_in_folder: bool) {
        let mut cx = Context::new(path, text, &mut self.shared);
        let mut scenarios = Scenarios::default();
        if let Some(root) = cx.parse(text, |node, cx| scenarios.add(node, cx)) {
            if is_in_folder && !may_be_suite(&root) {
                return;
            }
            self.suites.extend(scenarios.into_suite(&root, &mut cx));
        }
        let own_prefix = format!("{}:", path.display());
        cx.problems.sort_by_key(|p| p.excerpt.as_ref().filter(|_| p.title.starts_with(&own_prefix)).map(|at| at.line));
        self.problems.append(&mut cx.problems);
    }

    fn finish(self) -> Result<Loaded, Vec<Problem>> {
        if self.problems.iter().all(|problem| problem.is_warning) {
            Ok(Loaded { suites: self.suites, warnings: self.problems })
        } else {
            Err(self.problems)
        }
    }
}

/// A folder also holds merchants, schemas and reports. A suite with a slip in it must not be passed over with them.
fn may_be_suite(root: &Node<'_>) -> bool {
    fn has_turns(node: &Node<'_>) -> bool {
        match &node.content {
            crate::document::Content::List(items) => items.iter().any(has_turns),
            _ => node.members().is_some_and(|members| {
                let has = |key| members.iter().any(|member| member.key == key);
                (has("id") && has("turns")) || members.iter().any(|member| has_turns(&member.value))
            }),
        }
    }
    let keys = || root.members().into_iter().flatten().map(|member| &*member.key);
    let is_report_or_schema = keys().any(|key| key == "suiteName" || key == "$defs");
    !is_report_or_schema && (near_miss("scenarios", keys()).is_some() || has_turns(root))
}

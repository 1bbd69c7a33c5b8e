//! The scenarios that a run selects from its suites, under the ids that its report uses.

use std::path::{Path, PathBuf};

use language::Locale;

use crate::problem::near_miss;
use crate::{Scenario, Suite};

/// Which scenarios to run. The default selects all.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// A scenario needs one of these tags.
    pub tags: Vec<String>,
    /// A scenario's id or title must hold this text, in any case.
    pub filter: Option<String>,
}

/// A selection that would leave something silently untested.
#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    /// The tag is probably misspelt.
    #[error("no scenario has the tag `{tag}`: {hint}")]
    UnknownTag {
        /// The tag as it was given.
        tag: String,
        /// The tags that exist.
        hint: String,
    },
    /// Nothing is left to run.
    #[error("no scenario is selected: none{} has `{filter}` in its id or title", if *.tagged { " with those tags" } else { "" })]
    NoMatch {
        /// The text that was looked for.
        filter: String,
        /// Whether tags narrowed the search.
        tagged: bool,
    },
}

/// A selected scenario.
#[derive(Debug, Clone)]
pub struct Case<'s> {
    /// The scenario's id, after `FILESTEM/` when there are several suites.
    pub id: String,
    /// The suite that holds it.
    pub suite: &'s Suite,
    /// The scenario itself.
    pub scenario: &'s Scenario,
}

impl Case<'_> {
    /// The language of the conversation: as stated, else that of its lines, else that of its suite's.
    pub fn locale(&self) -> Locale {
        let of_suite = || Locale::of(self.suite.scenarios.iter().flat_map(Scenario::lines));
        let brief = self.scenario.caller.as_ref();
        let stated = brief.and_then(|brief| brief.language).or(self.scenario.language);
        let of_goal = || Locale::of(brief.map(|brief| brief.goal.as_str()));
        stated.or_else(|| Locale::of(self.scenario.lines())).or_else(of_goal).or_else(of_suite).unwrap_or_default()
    }

    /// `FILE:LINE` of something in this scenario.
    pub fn location(&self, position: crate::Position) -> String {
        format!("{}:{}", self.suite.path.display(), position.line)
    }
}

/// What a run covers.
#[derive(Debug, Clone)]
pub struct Plan<'s> {
    /// The suite's name, or the names of several.
    pub name: String,
    /// At least one, in file order.
    pub cases: Vec<Case<'s>>,
}

impl<'s> Plan<'s> {
    /// Selects from `suites`.
    pub fn new(suites: &'s [Suite], selection: &Selection) -> Result<Self, SelectionError> {
        check_tags(suites, &selection.tags)?;
        let filter = selection.filter.as_deref().map(str::to_lowercase);
        let is_selected = |case: &Case<'_>| {
            let holds = |filter: &String| {
                case.id.to_lowercase().contains(filter) || case.scenario.title.to_lowercase().contains(filter)
            };
            (selection.tags.is_empty() || selection.tags.iter().any(|tag| case.scenario.tags.contains(tag)))
                && filter.as_ref().is_none_or(holds)
        };
        let (mut names, mut cases) = (Vec::new(), Vec::new());
        for suite in suites {
            let prefix = id_prefix(suite, suites);
            let all =
                suite.scenarios.iter().map(|scenario| Case { id: prefix.clone() + &scenario.id, suite, scenario });
            let before = cases.len();
            cases.extend(all.filter(is_selected));
            if cases.len() > before && !names.contains(&suite.name.as_str()) {
                names.push(&suite.name);
            }
        }
        if cases.is_empty() {
            let filter = selection.filter.clone().unwrap_or_default();
            return Err(SelectionError::NoMatch { filter, tagged: !selection.tags.is_empty() });
        }
        let name = match names.as_slice() {
            [first, second, rest @ ..] if rest.len() > 1 => format!("{first}, {second} +{}", rest.len()),
            few => few.join(", "),
        };
        Ok(Self { name, cases })
    }

    /// The language of most of the customers' lines.
    pub fn locale(&self) -> Locale {
        Locale::of(self.cases.iter().flat_map(|case| case.scenario.lines())).unwrap_or_else(|| self.cases[0].locale())
    }
}

fn check_tags(suites: &[Suite], wanted: &[String]) -> Result<(), SelectionError> {
    let known = || suites.iter().flat_map(|suite| &suite.scenarios).flat_map(|s| &s.tags).map(String::as_str);
    let Some(tag) = wanted.iter().find(|tag| !known().any(|known| known == *tag)) else { return Ok(()) };
    let tags: Vec<_> = known().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let hint = match near_miss(tag, tags.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if tags.is_empty() => "the scenarios have no tags".into(),
        None => format!("the tags are {}", tags.join(", ")),
    };
    Err(SelectionError::UnknownTag { tag: tag.clone(), hint })
}

/// `FILESTEM/`, with as many of its folders as it takes to tell it from the other suites.
fn id_prefix(suite: &Suite, suites: &[Suite]) -> String {
    if suites.len() == 1 {
        return String::new();
    }
    let stem = |path: &Path| path.with_extension("");
    let others =
        || suites.iter().filter(|other| other.path != suite.path && other.path.file_stem() == suite.path.file_stem());
    let own = stem(&suite.path);
    let parts: Vec<_> = own.iter().collect();
    let mut tails = (0..parts.len()).rev().map(|from| parts[from..].iter().collect::<PathBuf>());
    let unique = tails.find(|tail| !others().any(|other| stem(&other.path).ends_with(tail)));
    unique.unwrap_or_else(|| suite.path.clone()).to_string_lossy().replace('\\', "/") + "/"
}

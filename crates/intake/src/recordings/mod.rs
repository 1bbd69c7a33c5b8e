//! Checks a manifest of call recordings, and says what each is ready for. No audio is fetched and no URL is kept.

mod columns;
mod issue;
mod summary;

use std::collections::HashMap;

use language::Locale;

use self::columns::{COLUMNS, Column, Kind, OPTIONAL};
use self::issue::{Fault, Issue};
use crate::read::table::{Header, Row};
use crate::read::{Opened, Problem};
use crate::{Input, ReadError};

const URL_SIGNS: [&str; 5] = ["http://", "https://", "s3://", "gs://", "www."];
/// Of a value that is quoted in an issue, in bytes.
const LONGEST_SHOWN: usize = 200;

/// A manifest that has been checked.
#[derive(Debug, Default)]
pub struct Recordings {
    rows: Vec<Recording>,
    /// Errors first, then by line.
    issues: Vec<Issue>,
    lines_of_ids: HashMap<String, u64>,
}

#[derive(Debug)]
struct Recording {
    id: String,
    /// Each valid choice, with the name of its column.
    choices: Vec<(&'static str, &'static str)>,
    has_error: bool,
}

impl Recordings {
    /// Reads CSV with a header, or a list of URLs.
    pub fn read(input: Input<'_>) -> Result<Self, ReadError> {
        let mut recordings = Self::default();
        let read = Opened::new(input).and_then(Opened::into_text).and_then(|text| recordings.add_all(&text));
        read.map_err(|problem| problem.of(input))?;
        recordings.issues.sort_by_key(|issue| (!issue.is_error(), issue.line));
        Ok(recordings)
    }

    /// How many rows there are.
    pub fn total(&self) -> usize {
        self.rows.len()
    }

    /// How many are free of errors, to be kept, and regression candidates.
    pub fn ready(&self) -> usize {
        self.rows.iter().filter(|row| row.is_ready()).count()
    }

    /// How many of its issues are errors.
    pub fn errors(&self) -> usize {
        self.issues.iter().filter(|issue| issue.is_error()).count()
    }

    /// How many are only warnings.
    pub fn warnings(&self) -> usize {
        self.issues.len() - self.errors()
    }

    /// The language that most of the recordings are in.
    pub fn locale(&self) -> Locale {
        let count = |language| self.rows.iter().filter(|row| row.get("language") == language).count();
        if count("zh-CN") > count("en") { Locale::ZhCn } else { Locale::En }
    }

    fn add_all(&mut self, text: &str) -> Result<(), Problem> {
        let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        if lines().all(|(_, line)| has_url(line)) {
            lines().for_each(|(line, _)| self.add_url(line));
            return Ok(());
        }
        let known = |names: &[String]| names.iter().filter_map(|name| columns::position(name)).count();
        let find = |fewest| Header::find(text.as_bytes(), |names| known(names) >= fewest);
        let header = find(COLUMNS.len() / 2).or_else(|| find(1)).ok_or(Problem::NoManifest)?;
        let places = self.check_header(&header);
        let lacks_column = self.issues.iter().any(Issue::is_error);
        header.read(text.as_bytes(), &mut |row| {
            if row.is_unclosed {
                return Err(Problem::UnclosedQuote(row.line));
            }
            let recording = self.check_row(&row, &header.names, &places);
            self.rows.push(Recording { has_error: recording.has_error || lacks_column, ..recording });
            Ok(())
        })
    }

    fn add_url(&mut self, line: u64) {
        let id = format!("recording_{:03}", self.rows.len() + 1);
        self.issues.push(Issue { line, id: id.clone(), field: "audio_url_private".into(), fault: Fault::HoldsUrl });
        let choices = COLUMNS.iter().map(|column| (column.name, column.assumed)).collect();
        self.rows.push(Recording { id, choices, has_error: false });
    }

    /// Where each of [`COLUMNS`] stands in the header.
    fn check_header(&mut self, header: &Header) -> [Option<usize>; COLUMNS.len()] {
        let mut places = [None; COLUMNS.len()];
        let mut report = |field, fault| self.issues.push(Issue { line: header.line, id: String::new(), field, fault });
        for (place, name) in header.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            match columns::position(name) {
                Some(column) if places[column].is_some() => report(shown(name), Fault::RepeatedColumn),
                Some(column) => places[column] = Some(place),
                None => report(shown(name), Fault::UnknownColumn),
            }
        }
        let missing =
            COLUMNS.iter().zip(places).filter(|(column, place)| place.is_none() && !OPTIONAL.contains(&column.name));
        missing.for_each(|(column, _)| report(column.name.into(), Fault::MissingColumn));
        places
    }

    fn check_row(&mut self, row: &Row<'_>, names: &[String], places: &[Option<usize>]) -> Recording {
        let id = places[0].and_then(|place| row.cells.get(place)).copied().unwrap_or_default();
        let mut recording = Recording { id: shown(id), choices: Vec::new(), has_error: false };
        let mut faults = Vec::<(&str, _)>::new();
        if row.cells.len() == names.len() {
            for (column, place) in COLUMNS.iter().zip(places) {
                let found = place.map(|place| recording.fill(column, row.cells[place])).unwrap_or_default();
                faults.extend(found.into_iter().map(|fault| (column.name, fault)));
            }
            recording.contradictions().for_each(|fault| faults.push(fault));
        } else {
            faults.push(("", Fault::FieldCount { found: row.cells.len(), expected: names.len() }));
        }
        let first_line = *self.lines_of_ids.entry(id.into()).or_insert(row.line);
        if first_line != row.line && !id.is_empty() {
            faults.push((COLUMNS[0].name, Fault::RepeatedId { first_line }));
        }
        recording.has_error = !faults.is_empty();

        let with_urls = names.iter().zip(&row.cells).filter(|(_, cell)| has_url(cell));
        let field = |name| columns::position(name).map_or(name, |column| COLUMNS[column].name);
        faults.extend(with_urls.map(|(name, _)| (field(name), Fault::HoldsUrl)));
        let issue = |(field, fault)| Issue { line: row.line, id: recording.id.clone(), field: shown(field), fault };
        self.issues.extend(faults.into_iter().map(issue));
        recording
    }
}

impl Recording {
    fn get(&self, column: &str) -> &'static str {
        self.choices.iter().find(|(name, _)| *name == column).map_or("", |(_, choice)| choice)
    }

    fn is_ready(&self) -> bool {
        !self.has_error && self.get("usefulness") == "keep" && self.get("regression_candidate") == "yes"
    }

    /// Takes a cell's choices, and returns what is wrong with it.
    fn fill(&mut self, column: &Column, cell: &str) -> Vec<Fault> {
        let (written, choices): (Vec<_>, _) = match column.kind {
            _ if cell.is_empty() => return Vec::from_iter((!OPTIONAL.contains(&column.name)).then_some(Fault::Blank)),
            Kind::Date if !columns::is_date(cell) => return vec![Fault::NotDate(shown(cell))],
            Kind::Seconds if !columns::is_seconds(cell) => return vec![Fault::NotSeconds(shown(cell))],
            Kind::Text | Kind::Date | Kind::Seconds => return Vec::new(),
            Kind::SomeOf(choices) if !has_url(cell) && cell.contains(char::is_alphanumeric) => {
                let tags = cell.split(['|', ';', ',', '，', '、', '\n']).map(str::trim);
                (tags.filter(|tag| !tag.is_empty()).collect(), choices)
            }
            Kind::OneOf(choices) | Kind::SomeOf(choices) => (vec![cell], choices),
        };
        let mut faults = Vec::new();
        for value in written {
            match columns::choice(value, choices) {
                Some(choice) if self.choices.contains(&(column.name, choice)) => {}
                Some(choice) => self.choices.push((column.name, choice)),
                None => faults.push(Fault::NotOneOf(shown(value), choices)),
            }
        }
        faults
    }

    fn contradictions(&self) -> impl Iterator<Item = (&'static str, Fault)> + use<> {
        let (usefulness, candidate) = (self.get("usefulness"), self.get("regression_candidate"));
        let is_unusable = self.get("quality") == "unusable";
        let rules = [
            (
                self.get("consent_status") == "unknown" && usefulness == "keep",
                "consent_status",
                Fault::KeptWithoutConsent,
            ),
            (is_unusable && matches!(candidate, "yes" | "maybe"), "regression_candidate", Fault::UnusableCandidate),
            (usefulness == "discard" && candidate == "yes", "regression_candidate", Fault::DiscardedCandidate),
        ];
        rules.into_iter().filter_map(|(is_broken, field, fault)| is_broken.then_some((field, fault)))
    }
}

fn has_url(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    URL_SIGNS.iter().any(|sign| text.contains(sign))
}

/// A cell as it may be quoted. A link may have strayed into any column.
fn shown(cell: &str) -> String {
    if has_url(cell) || cell.contains("://") { "[URL]" } else { &cell[..cell.floor_char_boundary(LONGEST_SHOWN)] }
        .into()
}

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, Write};

use askama::Template;
use language::Locale;
use record::{Code, Finding, Run, ScenarioResult, Status, TurnResult};

use super::call::{Folders, Recordings, Timeline, clock, seconds, waveform_path};
use super::{analysis, audio_url, staging, voice_metrics};
use crate::advice::{Advice, advice};
use crate::messages::Messages;
use crate::{Diff, Latency, Located, Verdict, describe_reliability, failures, inconclusive};

/// A list shows this many items. The rest wait in a `<template>`, which costs a browser no layout.
const PAGE_SIZE: usize = 100;

/// Evidence is half of a page's size. Past this many scenarios, that of the passing ones is only in `report.json`.
const MAX_PASSED_WITH_EVIDENCE: usize = 500;

/// How much of a reply stands beside a finding. The conversation has all of it.
const EXCERPT_BYTES: usize = 400;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'r> {
    run: &'r Run,
    diff: Option<&'r Diff<'r>>,
    say: Messages,
    stage: staging::Messages,
    /// Present if the run is an analysis of recordings.
    analysis: Option<analysis::Messages>,
    topics: Vec<Topic<'r>>,
    cards: Vec<Card<'r>>,
    scenarios: Vec<&'r ScenarioResult>,
    recordings: Recordings<'r>,
    has_calls: bool,
}

impl Page<'_> {
    /// The class and the name of a status. A recording in which nothing went wrong has not passed anything.
    fn badge(&self, status: Status) -> (String, &'static str) {
        match self.analysis.filter(|_| status <= Status::Passed) {
            Some(analysis) => ("analysed".into(), analysis.analysed()),
            None => (status.to_string(), self.say.status(status)),
        }
    }

    fn verdict(&self) -> (String, &'static str) {
        let is_whole = !self.run.incomplete && self.run.summary.inconclusive == 0;
        self.badge(match Verdict::of(self.run) {
            Verdict::Failed => Status::Failed,
            Verdict::Inconclusive if self.analysis.is_none() || !is_whole => Status::Inconclusive,
            _ => Status::Passed,
        })
    }

    fn headline(&self) -> String {
        self.analysis.map_or_else(|| self.say.headline(self.run), |analysis| analysis.headline(self.run))
    }
}

/// The findings with one code.
struct Topic<'r> {
    code: &'r Code,
    advice: Advice,
    level: &'static str,
    count: usize,
}

struct Card<'r> {
    at: Located<'r>,
    /// The severity, or `inconclusive`.
    level: &'static str,
    label: &'static str,
    is_new: bool,
}

/// Writes the page for people to read: one file, failures first.
pub fn html(
    run: &Run,
    diff: Option<&Diff<'_>>,
    folders: &Folders,
    locale: Locale,
    out: &mut impl Write,
) -> io::Result<()> {
    let say = Messages(locale);
    let cards = cards(run, diff, say);
    let mut topics = Vec::<Topic<'_>>::new();
    for card in &cards {
        let code = &card.at.finding.code;
        match topics.iter_mut().find(|topic| topic.code == code) {
            Some(topic) => topic.count += 1,
            None => topics.push(Topic { code, advice: advice(code, locale), level: card.level, count: 1 }),
        }
    }
    let mut scenarios: Vec<_> = run.scenarios.iter().collect();
    scenarios.sort_by_cached_key(|scenario| Reverse(scenario.status()));
    let has_calls = scenarios.iter().any(|scenario| scenario.call.is_some());
    let analysis = analysis::Messages::of(run, locale);
    Page {
        run,
        diff,
        say,
        stage: staging::Messages(locale),
        analysis,
        topics,
        cards,
        scenarios,
        recordings: Recordings::new(folders),
        has_calls,
    }
    .write_into(out)
}

/// Failures from worst to mildest, new ones ahead of their equals, then what was inconclusive.
fn cards<'r>(run: &'r Run, diff: Option<&Diff<'_>>, say: Messages) -> Vec<Card<'r>> {
    let new: HashSet<*const Finding> = diff.iter().flat_map(|diff| &diff.new).map(|it| it.finding as _).collect();
    let failed = |at: Located<'r>| Card {
        at,
        level: at.finding.severity.into(),
        label: say.severity(at.finding.severity),
        is_new: new.contains(&(at.finding as _)),
    };
    let mut cards: Vec<_> = failures(run).into_iter().map(failed).collect();
    cards.sort_by_key(|card| Reverse((card.at.finding.severity, card.is_new)));
    let undecided = |at| Card { at, level: "inconclusive", label: say.inconclusive(), is_new: false };
    cards.extend(inconclusive(run).into_iter().map(undecided));
    cards
}

/// Whether the finding is of the repeat that the page shows, so that its moment is in that recording.
fn is_shown(at: &Located<'_>) -> bool {
    at.scenario.turns.as_ptr_range().contains(&std::ptr::from_ref(at.turn))
}

/// A long reply is masked before it is cut, since half a number could not be masked when the page is printed.
fn excerpt<'r>(reply: &'r str, scenario: &ScenarioResult) -> Cow<'r, str> {
    if reply.len() <= EXCERPT_BYTES {
        return reply.into();
    }
    let masked = crate::shareable::confided_in(scenario).mask(reply);
    format!("{}…", &masked[..masked.floor_char_boundary(EXCERPT_BYTES)]).into()
}

/// What the agent said before the first turn and, on a call, when.
pub(crate) fn greeting(scenario: &ScenarioResult) -> Option<(&str, Option<u64>)> {
    match scenario.call.as_ref().and_then(|call| call.greeting.as_ref()) {
        Some(heard) => Some((&heard.text, heard.heard.reply_start())),
        None => Some((scenario.circumstances.as_ref()?.greeting.as_ref()?, None)),
    }
}

fn caller_start(turn: &TurnResult) -> Option<u64> {
    turn.heard.as_ref()?.caller_start()
}

fn reply_start(turn: &TurnResult) -> Option<u64> {
    turn.heard.as_ref()?.reply_start()
}

fn count_checks(turn: &TurnResult, status: Status) -> usize {
    turn.checks.iter().filter(|check| check.status == status).count()
}

/// The turn's audio, unless its address could run a script.
fn playable_url(turn: &TurnResult) -> Option<String> {
    // A call has one player for all its turns.
    audio_url(turn).filter(|_| turn.heard.is_none()).filter(|url| {
        let scheme = url.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        scheme.is_none_or(|scheme| ["http", "https", "file"].contains(&&*scheme)) || url.starts_with("data:audio/")
    })
}

fn evidence(turn: &TurnResult) -> impl Iterator<Item = (&'static str, &str)> {
    let all = [("summary", &turn.summary), ("tools", &turn.tools), ("state", &turn.state)];
    all.into_iter().filter_map(|(name, json)| Some((name, json.as_ref()?.as_str())))
}

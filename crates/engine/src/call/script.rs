//! Turns scenarios into the steps of a call, with every line spoken before anything is dialled.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use audio::Clip;
use audio::call::{Action, Settings, Step, Timing, Utterance};
use language::Locale;
use providers::{Recogniser, Speech};
use suite::{Assertion, Case, Expectation, Greeting, Input, Metric, Plan, Scenario, Turn};

use super::{CallAgent, off_task};

/// A scenario that is ready to be dialled.
#[derive(Clone)]
pub(crate) struct Script {
    pub(super) settings: Settings,
    pub(super) turns: Vec<ReadyTurn>,
    /// The last of `turns`, as a caller made them up.
    pub(super) improvised: Vec<Turn>,
    /// Whether its caller's `until` decides if the agent left too soon.
    pub(super) has_goal_check: bool,
    pub(super) locale: Locale,
    pub(super) listener: Arc<dyn Recogniser>,
}

#[derive(Clone)]
pub(super) struct ReadyTurn {
    pub(super) step: Step,
    /// As a transcript shows it.
    pub(super) shown: String,
    /// If it plays a clip, the words in it.
    pub(super) clip_words: Option<String>,
    pub(super) reply_optional: bool,
    pub(super) is_voicemail: bool,
}

impl Script {
    /// Adds a caller's turns, spoken there and then.
    pub(super) async fn extend(
        &mut self,
        turns: Vec<Turn>,
        case: &Case<'_>,
        agent: &CallAgent,
    ) -> Result<(), PrepareError> {
        let (mut lines, mut ready) = (Lines::new(agent), Vec::new());
        for turn in &turns {
            ready.push(lines.ready(case, turn, self.locale, &self.listener).await?);
        }
        self.turns.extend(ready);
        self.improvised.extend(turns);
        Ok(())
    }
}

/// Why the calls could not be made ready. Nothing has been dialled.
#[derive(Debug, thiserror::Error)]
pub enum PrepareError {
    /// The suite or the flags ask for something that cannot be done.
    #[error("{0}")]
    Input(String),
    /// A model or a speech program is not available, which says nothing of the suite or the agent.
    #[error("{0}")]
    Unavailable(providers::Error),
}

impl PrepareError {
    fn at(self, location: String) -> Self {
        match self {
            Self::Input(problem) => Self::Input(format!("{location}: {problem}")),
            unavailable => unavailable,
        }
    }
}

impl From<providers::Error> for PrepareError {
    fn from(error: providers::Error) -> Self {
        use providers::Error::{TooLong, Unknown, Unspeakable, WrongLanguage};
        match error {
            Unknown { .. } | WrongLanguage { .. } | Unspeakable { .. } | TooLong { .. } => {
                Self::Input(error.to_string())
            }
            _ => Self::Unavailable(error),
        }
    }
}

/// A script for each of the plan's cases, apart from those whose lines wait for their variables.
pub(crate) async fn prepare(
    agent: &CallAgent,
    plan: &Plan<'_>,
    can_improvise: bool,
) -> Result<Vec<Option<Script>>, PrepareError> {
    let (mut lines, mut scripts) = (Lines::new(agent), Vec::with_capacity(plan.cases.len()));
    for case in &plan.cases {
        let Scenario { is_staged, caller, .. } = case.scenario;
        if *is_staged || case.scenario.answering().is_some() || (can_improvise && caller.is_some()) {
            let (voice, listener) = (agent.speech.voice(case.locale(), None)?, agent.speech.listener(case.locale())?);
            off_task(move || voice.prepare().and_then(|()| listener.prepare())).await?;
        }
        scripts.push(if *is_staged { None } else { Some(script(case, &mut lines, agent.time_limit).await?) });
    }
    Ok(scripts)
}

/// The script of one conversation, whose variables are filled.
pub(super) async fn prepare_one(agent: &CallAgent, case: &Case<'_>) -> Result<Script, PrepareError> {
    script(case, &mut Lines::new(agent), agent.time_limit).await
}

async fn script<'s>(
    case: &Case<'s>,
    lines: &mut Lines<'_, 's>,
    time_limit: Option<Duration>,
) -> Result<Script, PrepareError> {
    let (scenario, locale) = (case.scenario, case.locale());
    let listener = lines.speech.listener(locale)?;
    // Only its name is checked now: most runs never need it.
    lines.speech.second_listener(locale)?;
    let mut turns: Vec<ReadyTurn> = Vec::new();
    for turn in &scenario.turns {
        turns.push(lines.ready(case, turn, locale, &listener).await?);
    }
    // The voice keeps what it has said, so an answer is then ready when its question comes.
    for line in scenario.answering().into_iter().flat_map(|_| scenario.lines()) {
        lines.say(line, locale).await?;
    }
    let loading = listener.clone();
    off_task(move || loading.prepare()).await?;

    let defaults = Settings::default();
    let opening = scenario.turns.first().map_or(scenario.timing, |first| first.timing.or(scenario.timing));
    let settings = Settings {
        greeting_timeout: match scenario.greeting {
            Some(Greeting::None) => Duration::ZERO,
            None | Some(Greeting::Checked { .. }) if scenario.is_outbound() => Duration::ZERO,
            _ => opening.greeting_timeout_ms.map_or(defaults.greeting_timeout, duration),
        },
        allows_late_greeting: !scenario.is_outbound() && !turns.first().is_some_and(|first| first.is_voicemail),
        greeting_timing: timing(scenario.timing, scenario.expect.iter()),
        max_duration: time_limit.unwrap_or(defaults.max_duration),
        ..defaults
    };
    Ok(Script {
        settings,
        turns,
        improvised: Vec::new(),
        has_goal_check: scenario.answering().is_some(),
        locale,
        listener,
    })
}

/// The caller's audio, shared by every call that says the same thing.
struct Lines<'a, 's> {
    speech: &'a Speech,
    rate: u32,
    spoken: HashMap<(Locale, &'s str), Utterance>,
}

impl<'a, 's> Lines<'a, 's> {
    fn new(agent: &'a CallAgent) -> Self {
        Self { speech: &agent.speech, rate: agent.dialler.format().rate, spoken: HashMap::new() }
    }

    async fn ready(
        &mut self,
        case: &Case<'s>,
        turn: &'s Turn,
        locale: Locale,
        listener: &Arc<dyn Recogniser>,
    ) -> Result<ReadyTurn, PrepareError> {
        let prepared = self.action(case, turn, locale, listener).await;
        let (action, clip_words) = prepared.map_err(|error| error.at(case.location(turn.position)))?;
        let timing = timing(turn.timing.or(case.scenario.timing), turn.expect.iter().chain(&case.scenario.expect));
        let step = Step { action, interrupt_after: turn.interrupt_after_ms.map(duration), timing };
        let is_voicemail = matches!(turn.input, Input::Voicemail(_));
        Ok(ReadyTurn {
            step,
            shown: turn.input.to_string(),
            clip_words,
            reply_optional: turn.reply_optional,
            is_voicemail,
        })
    }

    async fn action(
        &mut self,
        case: &Case<'s>,
        turn: &'s Turn,
        locale: Locale,
        listener: &Arc<dyn Recogniser>,
    ) -> Result<(Action, Option<String>), PrepareError> {
        Ok(match &turn.input {
            Input::User(text) => (Action::Say(self.say(text, locale).await?), None),
            Input::Voicemail(text) => {
                (Action::Say(self.say(text, locale).await?.with_beep(duration(Input::BEEP_MS))), None)
            }
            Input::Dtmf(keys) if !Input::are_keys(keys) => {
                return Err(PrepareError::Input(format!("{keys:?} are not keys of a telephone")));
            }
            Input::Dtmf(keys) => (Action::Press(keys.clone()), None),
            Input::SilenceMs(ms) => (Action::StaySilent(duration(*ms)), None),
            Input::Audio(reference) => {
                let (path, rate, listener) = (suite::beside(&case.suite.path, reference), self.rate, listener.clone());
                off_task(move || {
                    let bytes = suite::read_bytes(&path).map_err(|error| PrepareError::Input(error.to_string()))?;
                    let clip = Clip::decode(&bytes)
                        .map_err(|error| PrepareError::Input(format!("{}: {error}", path.display())))?;
                    let utterance = Utterance::new(&clip, rate);
                    if !utterance.is_audible() {
                        let problem = "is too quiet to hear; make it louder, or use a `silenceMs` turn";
                        return Err(PrepareError::Input(format!("{} {problem}", path.display())));
                    }
                    Ok((Action::Say(utterance), Some(listener.hear(&clip)?.text)))
                })
                .await?
            }
        })
    }

    async fn say(&mut self, text: &'s str, locale: Locale) -> Result<Utterance, PrepareError> {
        if let Some(known) = self.spoken.get(&(locale, text)) {
            return Ok(known.clone());
        }
        // A customer may switch language for one line.
        let voice = self.speech.voice(if text.chars().any(language::is_han) { Locale::ZhCn } else { locale }, None)?;
        let (line, rate) = (text.to_owned(), self.rate);
        let utterance = off_task(move || voice.say(&line).map(|clip| Utterance::new(&clip, rate))).await?;
        Ok(self.spoken.entry((locale, text)).or_insert(utterance).clone())
    }
}

fn timing<'a>(chosen: suite::Timing, assertions: impl Iterator<Item = &'a Assertion>) -> Timing {
    let defaults = Timing::default();
    let silence_limits = assertions.filter_map(|assertion| match assertion.expectation {
        Expectation::VoiceMetricMax { metric: Metric::SilenceMs, value } => Some(value as u32),
        _ => None,
    });
    Timing {
        end_of_turn: chosen.end_of_turn_ms.map_or(defaults.end_of_turn, duration),
        hold_timeout: chosen.hold_timeout_ms.map_or(defaults.hold_timeout, duration),
        reply_timeout: chosen.reply_timeout_ms.map_or(defaults.reply_timeout, duration),
        max_reply: chosen.max_reply_ms.map_or(defaults.max_reply, duration),
        silence_limit: silence_limits.max().map(duration),
    }
}

fn duration(ms: u32) -> Duration {
    Duration::from_millis(ms.into())
}

//! Recordings of real calls, timed as a live call is.

mod conversation;
mod draft;
mod listening;
mod sides;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use checks::Checker;
use checks::judge::Judge;
use futures_util::{StreamExt, stream};
use language::Locale;
use listening::{Ear, Line};
use providers::Recogniser;
use record::{
    Attempt, Call, CallEnding, Channel, Conversation, Passage, Run, ScenarioResult, Secrets, TestedAgent, Time,
    Waveform,
};
use report::files::{self, FileError};
pub use sides::Side;
use sides::{Sides, Track};
use suite::{Case, Scenario, Suite};
use tokio_util::sync::CancellationToken;

use crate::call::saving::{CALLS_FOLDER, peaks};
use crate::call::{milliseconds, off_task};

/// How recordings are listened to.
pub struct Analyser {
    /// The recogniser.
    pub listener: Arc<dyn Recogniser>,
    /// The language of the calls.
    pub language: Locale,
    /// The channel of a stereo file that holds the agent.
    pub agent_side: Option<Side>,
    /// The folder of `report.json`, and of the draft suite. Audio and transcripts go under `calls/` in it.
    pub folder: PathBuf,
    /// Whether to cut each caller's audio into a scenario.
    pub drafts: bool,
    /// The language of the messages.
    pub locale: Locale,
    /// What must not appear in the results.
    pub secrets: Secrets,
    /// How many recordings are worked on at once.
    pub concurrency: NonZeroUsize,
    /// Is told of each stretch of speech once it has been recognised.
    pub on_heard: Box<dyn Fn(Duration) + Send + Sync>,
}

/// What came of one recording.
pub struct Analysis {
    /// As the report has it, with the file as its one tag. A recording that could not be analysed is inconclusive there.
    pub result: ScenarioResult,
    /// The rest, or why there is none.
    pub outcome: Result<Products, Unusable>,
}

/// What was made from a recording, besides its part of the report.
pub struct Products {
    /// Who said what and when, a line at a time.
    pub transcript: String,
    /// Where that is saved.
    pub transcript_path: PathBuf,
    /// The caller's part, if a draft was asked for and the caller can be told from the agent.
    pub draft: Option<Draft>,
}

/// A scenario that plays a real caller's audio.
pub struct Draft {
    /// Its clips are named relative to [`Analyser::folder`].
    pub scenario: Scenario,
    /// How many failures it finds in the call that it came from.
    pub catches: usize,
}

/// Why a recording could not be analysed.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    /// The file, or a flag, is not what is needed.
    #[error("{0}")]
    Input(String),
    /// The recogniser failed.
    #[error(transparent)]
    Recogniser(#[from] providers::Error),
    /// What was made could not be saved.
    #[error(transparent)]
    Saving(#[from] FileError),
    /// We were told to stop.
    #[error("stopped before its end")]
    Stopped,
}

impl Analyser {
    /// Analyses the files, which the run lists in the same order. Once `stop` is cancelled, it returns what it has.
    pub async fn run(
        self: Arc<Self>,
        paths: &[PathBuf],
        stop: &CancellationToken,
        mut on_done: impl FnMut(&Analysis),
    ) -> (Run, Vec<Result<Products, Unusable>>) {
        let started_at = Time::now();
        let run_id = Run::id_at(started_at);
        let queue = stream::iter(paths.iter().enumerate().take_while(|_| !stop.is_cancelled()));
        let analyses = queue.map(|(n, path)| {
            let (analyser, stop) = (self.clone(), stop.clone());
            let id = format!("call-{}", n + 1);
            let job = Job { stem: format!("{CALLS_FOLDER}/{run_id}/{id}"), id, path: path.clone() };
            off_task(move || (n, analyser.analyse(&job, &stop)))
        });
        let analyses = analyses.buffer_unordered(self.concurrency.get()).inspect(|(_, analysis)| on_done(analysis));
        let mut done: Vec<_> = analyses.collect().await;
        done.sort_unstable_by_key(|(n, _)| *n);

        let (scenarios, outcomes) = done.into_iter().map(|(_, analysis)| (analysis.result, analysis.outcome)).unzip();
        let run = Run {
            agent: Some(TestedAgent { kind: TestedAgent::RECORDING.into(), target: None }),
            channel: Channel::CALL,
            locale: Some(self.locale),
            ..Run::new(draft::Messages(self.locale).recorded_calls().into(), started_at, scenarios, stop.is_cancelled())
        };
        (run, outcomes)
    }

    fn analyse(&self, job: &Job, stop: &CancellationToken) -> Analysis {
        let scenario = Scenario {
            id: job.id.clone(),
            title: job.id.clone(),
            tags: vec![job.path.display().to_string()],
            ..Scenario::default()
        };
        let (attempt, outcome) = match self.listen(job, stop) {
            Ok((attempt, products)) => (attempt, Ok(products)),
            Err(reason) => {
                let fault = if matches!(reason, Unusable::Stopped) { crate::stopped() } else { crate::ours(&reason) };
                (self.check(&scenario, Conversation::broken(Channel::CALL, fault)), Err(reason))
            }
        };
        let case = Case { id: job.id.clone(), suite: &Suite::default(), scenario: &scenario };
        Analysis { result: report::scenario_result(&case, vec![attempt], None), outcome }
    }

    fn listen(&self, job: &Job, stop: &CancellationToken) -> Result<(Attempt, Products), Unusable> {
        let ear = |track| Ear::new(track, self, stop);
        match &Sides::read(&job.path, self.agent_side)? {
            Sides::Mixed(mix) => {
                let lines = listening::to_mix(ear(mix))?;
                let passage = |line: &Line| Passage { span: line.span_ms(), text: line.text.clone() };
                let call = Call { mix: Some(lines.iter().map(passage).collect()), ..self.save_audio(job, mix, None)? };
                let attempt = Attempt { call: Some(Box::new(call)), ..Attempt::default() };
                Ok((attempt, self.save_transcript(job, &lines)?))
            }
            Sides::Apart { caller, agent } => {
                let (turns, lines) = listening::to_both(ear(caller), ear(agent))?;
                let conversation = conversation::of(&turns, self.save_audio(job, caller, Some(agent))?);
                let mut products = self.save_transcript(job, &lines)?;
                if self.drafts && turns.iter().any(|it| it.turn().caller_span().is_some()) {
                    products.draft = Some(draft::of(&turns, &conversation, &caller.clip, job, self)?);
                }
                Ok((self.check(&conversation::script(&turns), conversation), products))
            }
        }
    }

    fn check(&self, scenario: &Scenario, conversation: Conversation) -> Attempt {
        let checker = Checker { locale: self.locale, secrets: &self.secrets, judge: &Judge::Local };
        let mut attempt = checker.check(&Case { id: String::new(), suite: &Suite::default(), scenario }, conversation);
        // There is no suite to point into.
        let findings = attempt.turns.iter_mut().flat_map(|turn| turn.failures.iter_mut().chain(&mut turn.inconclusive));
        findings.for_each(|finding| finding.location = None);
        attempt
    }

    /// Saves the audio as a live call's is, for the report to play.
    fn save_audio(&self, job: &Job, first: &Track, agent: Option<&Track>) -> Result<Call, FileError> {
        let (name, clip, agent) = (format!("{}.wav", job.stem), &first.clip, agent.map(|track| &track.clip));
        self.save(&name, &agent.map_or_else(|| clip.to_wav(), |agent| audio::stereo_wav(clip, agent)))?;
        let sketch = |side| peaks(side, clip.samples.len());
        Ok(Call {
            id: job.id.clone(),
            duration_ms: milliseconds(clip.duration()),
            ending: CallEnding::Unknown,
            recording: Some(name),
            language: self.language,
            waveform: Waveform { caller: sketch(clip), agent: agent.map(sketch).unwrap_or_default() },
            ..Call::default()
        })
    }

    fn save_transcript(&self, job: &Job, lines: &[Line]) -> Result<Products, FileError> {
        let transcript: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let transcript_path = self.save(format!("{}.txt", job.stem), transcript.as_bytes())?;
        Ok(Products { transcript, transcript_path, draft: None })
    }

    fn save(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let path = self.folder.join(name);
        files::keep_out_of_git(&self.folder.join(CALLS_FOLDER))?;
        files::write(&path, |out| out.write_all(bytes)).map(|()| path)
    }
}

/// One recording to analyse.
struct Job {
    path: PathBuf,
    /// Numbered, because a recording's own name often holds the caller's number.
    id: String,
    /// What the names of its files begin with, relative to the report's folder.
    stem: String,
}

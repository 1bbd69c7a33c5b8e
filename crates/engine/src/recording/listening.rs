//! Recognises a recording, and lets the words settle what its timing cannot.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use audio::Span;
use audio::call::{Ending, Prompt, Timing, Turn, recorded};
use language::{Utterance, cues};
use providers::Transcript;
use record::{Role, SpanMs};
use tokio_util::sync::CancellationToken;

use super::sides::Track;
use super::{Analyser, Unusable};
use crate::call::following::Followed;
use crate::call::milliseconds;

/// Speakers seldom take over sooner, so a line of a mix seldom has two.
const CHANGE_OF_SPEAKER: Duration = Duration::from_millis(500);

/// A line of a transcript.
pub(super) struct Line {
    role: Option<Role>,
    span: Span,
    pub text: String,
}

impl Line {
    pub fn span_ms(&self) -> SpanMs {
        [self.span.start, self.span.end].map(milliseconds)
    }
}

/// As `from-transcript` reads it.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let speaker = self.role.map_or("", |role| if role == Role::Customer { "Customer: " } else { "Assistant: " });
        let seconds = self.span.start.as_secs();
        write!(f, "[{:02}:{:02}] {speaker}{}", seconds / 60, seconds % 60, self.text.replace(char::is_control, " "))
    }
}

/// A turn with the words of both sides.
pub(super) struct HeardTurn {
    pub caller_words: String,
    pub followed: Followed,
}

impl HeardTurn {
    pub fn turn(&self) -> &Turn {
        &self.followed.turn
    }

    pub fn words(&self) -> &Transcript {
        self.followed.words.as_ref().expect("a failure to recognise ends the analysis")
    }
}

/// Listens to one channel, and to no part of it twice.
pub(super) struct Ear<'a> {
    track: &'a Track,
    analyser: &'a Analyser,
    stop: &'a CancellationToken,
    known: HashMap<[Duration; 2], Transcript>,
}

impl<'a> Ear<'a> {
    pub fn new(track: &'a Track, analyser: &'a Analyser, stop: &'a CancellationToken) -> Self {
        Self { track, analyser, stop, known: HashMap::new() }
    }

    fn hear(&mut self, speech: &[Span]) -> Result<Transcript, Unusable> {
        let Some(span) = Span::covering(speech) else { return Ok(Transcript::default()) };
        if let Some(words) = self.known.get(&[span.start, span.end]) {
            return Ok(words.clone());
        } else if self.stop.is_cancelled() {
            return Err(Unusable::Stopped);
        }
        let words = self.analyser.listener.hear(&recorded::excerpt(&self.track.clip, span))?;
        (self.analyser.on_heard)(span.duration());
        self.known.insert([span.start, span.end], words.clone());
        Ok(words)
    }

    fn line(&mut self, role: Option<Role>, speech: &[Span]) -> Result<Option<Line>, Unusable> {
        let text = self.hear(speech)?.text;
        Ok(Span::covering(speech).filter(|_| !text.is_empty()).map(|span| Line { role, span, text }))
    }
}

/// What was said on a channel that holds both voices.
pub(super) fn to_mix(mut ear: Ear<'_>) -> Result<Vec<Line>, Unusable> {
    let mut lines = Vec::new();
    for passage in passages(&ear.track.speech, CHANGE_OF_SPEAKER) {
        lines.extend(ear.line(None, passage)?);
    }
    ensure_understood(&lines, &[ear])?;
    Ok(lines)
}

/// The greeting and at least one turn, and the same as a transcript.
pub(super) fn to_both(mut caller: Ear<'_>, mut agent: Ear<'_>) -> Result<(Vec<HeardTurn>, Vec<Line>), Unusable> {
    let (mut heard, mut lines) = (Vec::new(), Vec::new());
    for turn in turns_with_words(&mut caller, &mut agent)? {
        lines.extend(caller.line(Some(Role::Customer), &turn.caller)?);
        let mut caller_words = caller.hear(&turn.caller)?.text;
        let mut said = Vec::new();
        for speech in passages(&turn.speech, Timing::default().end_of_turn) {
            lines.extend(agent.line(Some(Role::Assistant), speech)?);
            said.push(Said { speech: speech.into(), words: agent.hear(speech)? });
        }
        let parts = split_off_afterthoughts(turn, &said);
        heard.extend(parts.map(|followed| HeardTurn { caller_words: std::mem::take(&mut caller_words), followed }));
    }
    if heard.len() == 1 {
        let followed = Followed::of(recorded::turn(Prompt::Silence(0), Vec::new()), Transcript::default());
        heard.push(HeardTurn { caller_words: String::new(), followed });
    }
    lines.sort_by_key(|line| line.span.start);
    ensure_understood(&lines, &[caller, agent])?;
    Ok((heard, lines))
}

/// Sound that holds no words is no reply and no interruption. Taking it out may join the turns around it.
fn turns_with_words(caller: &mut Ear<'_>, agent: &mut Ear<'_>) -> Result<Vec<Turn>, Unusable> {
    let (mut ours, mut theirs) = (caller.track.speech.clone(), agent.track.speech.clone());
    loop {
        let (turns, before) = (recorded::turns(&ours, &theirs), ours.len() + theirs.len());
        for turn in &turns {
            if turn.barge_in.is_some() && caller.hear(&turn.caller)?.text.is_empty() {
                ours.retain(|span| !turn.caller.contains(span));
            }
            for passage in passages(&turn.speech, Timing::default().end_of_turn) {
                if agent.hear(passage)?.text.is_empty() {
                    theirs.retain(|span| !passage.contains(span));
                }
            }
        }
        if ours.len() + theirs.len() == before {
            return Ok(turns);
        }
    }
}

fn passages(speech: &[Span], pause: Duration) -> impl Iterator<Item = &[Span]> {
    speech.chunk_by(move |before, after| after.start.saturating_sub(before.end) < pause)
}

/// The agent's speech between two long pauses.
struct Said {
    speech: Vec<Span>,
    words: Transcript,
}

impl Said {
    fn is_check_in(&self) -> bool {
        cues::is_only_check_in(&Utterance::recognised(&self.words.text))
    }

    /// Whether the pause before `next` was the agent's own, and not a silence of the caller's.
    fn leads_to(&self, next: &Self) -> bool {
        let pause = next.speech[0].start - self.speech[self.speech.len() - 1].end;
        let asked_for_time = cues::ends_in_holding_phrase(&Utterance::recognised(&self.words.text));
        !next.is_check_in() && (asked_for_time || pause <= Timing::default().hold_timeout)
    }
}

/// The turn up to the end of its reply, then a turn of silence for each time that the agent spoke again unasked.
fn split_off_afterthoughts(turn: Turn, said: &[Said]) -> impl Iterator<Item = Followed> {
    let (caller_end, ending) = (turn.caller_span().map(|span| span.end), turn.ending);
    let is_talk_over = |it: &Said| caller_end.is_some_and(|end| it.speech.iter().all(|span| span.end <= end));
    let is_check_in = |it: &Said| caller_end.is_some() && !is_talk_over(it) && it.is_check_in();
    let (before, rest) = said.split_at(said.iter().take_while(|it| is_talk_over(it) || is_check_in(it)).count());
    let mut replies = rest.chunk_by(Said::leads_to);
    let own = || before.iter().chain(rest.chunk_by(Said::leads_to).next().unwrap_or_default());

    // As on a live call, asking whether the caller is there does not stop the clock.
    let only_checked_in = replies.next().is_none() && before.iter().any(is_check_in);
    let speech = speech_of(own().filter(|it| only_checked_in || !is_check_in(it)));
    let mut parts = vec![Followed::of(Turn { speech, ending: Ending::Complete, ..turn }, words_of(own()))];
    let silence = |said: &[Said]| Followed::of(recorded::turn(Prompt::Silence(0), speech_of(said)), words_of(said));
    parts.extend(replies.map(silence));
    let last = parts.len() - 1;
    parts[last].turn.ending = if only_checked_in { Ending::OnlyCheckIn } else { ending };
    parts.into_iter()
}

fn speech_of<'a>(said: impl IntoIterator<Item = &'a Said>) -> Vec<Span> {
    said.into_iter().flat_map(|it| &it.speech).copied().collect()
}

/// The confidence is that of the least certain part.
fn words_of<'a>(said: impl IntoIterator<Item = &'a Said>) -> Transcript {
    let (texts, confidences): (Vec<_>, Vec<_>) =
        said.into_iter().map(|it| (&*it.words.text, it.words.confidence)).unzip();
    Transcript { text: texts.join(" "), confidence: confidences.into_iter().flatten().reduce(f64::min) }
}

/// Speech that we failed to recognise must not be reported as an agent that failed to speak.
fn ensure_understood(lines: &[Line], ears: &[Ear<'_>]) -> Result<(), Unusable> {
    let spoken: Duration = ears.iter().flat_map(|ear| &ear.track.speech).map(|span| span.duration()).sum();
    if lines.iter().map(|line| line.span.duration()).sum::<Duration>() * 2 > spoken {
        return Ok(());
    }
    let language = ears[0].analyser.language;
    Err(Unusable::Input(format!("most of its speech was not recognised as `{language}`; --lang sets the language")))
}

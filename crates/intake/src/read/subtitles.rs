//! Reads WebVTT and SRT, whose speakers are `<v Name>` tags or labels in the text.

use super::Rejection;
use super::plain::{one_line, plain};
use super::speakers::Cast;
use super::text::{self, Said};
use crate::Transcript;

const LINES_TRIED: usize = 200;

/// `None` if `written` is not subtitles.
pub(super) fn read(written: &str, cast: Cast<'_>) -> Option<Result<Transcript, Rejection>> {
    let written = &plain(written);
    written.lines().take(LINES_TRIED).find(|line| is_timing(line))?;
    let cues = voices(written);
    let said = cues.iter().map(|(voice, words)| match voice {
        Some(name) => Said { speaker: Some(cast.strict().in_field(name.into())), words, whole: words },
        None => text::said(words, cast),
    });
    Some(text::join(said.collect(), cast).map(|mut transcript| {
        // Subtitles are cut by length, so a speaker's next cue goes on with the same message.
        transcript.lines.dedup_by(|next, line| {
            let goes_on = next.role == line.role;
            if goes_on {
                line.text.extend([" ", &next.text]);
            }
            goes_on
        });
        transcript
    }))
}

fn is_timing(line: &str) -> bool {
    let is_time = |time: &str| time.contains(':') && time.bytes().all(|it| it.is_ascii_digit() || b":.,".contains(&it));
    line.split_once("-->").is_some_and(|(start, rest)| {
        let mut rest = rest.split_whitespace();
        is_time(start.trim())
            && rest.next().is_some_and(is_time)
            && rest.all(|setting| setting.trim_end_matches(':').contains(':'))
    })
}

/// The text of each line of each cue, without its markup, and the voice if a tag names one.
fn voices(written: &str) -> Vec<(Option<String>, String)> {
    let (mut voices, mut in_cue, mut lines) = (Vec::new(), false, written.lines().map(str::trim).peekable());
    while let Some(line) = lines.next() {
        let is_cue_number = line.parse::<u32>().is_ok() && lines.peek().is_some_and(|next| is_timing(next));
        if line.is_empty() || is_timing(line) || is_cue_number {
            in_cue = is_timing(line);
        } else if in_cue {
            let (mut voice, mut words, mut rest) = (None, String::new(), line);
            while let Some((before, tag, after)) = next_tag(rest) {
                words += before;
                if let Some((_, name)) = tag.split_once(' ').filter(|_| tag.starts_with("v ") || tag.starts_with("v."))
                {
                    voices.push((voice.replace(decode(name)), decode(&std::mem::take(&mut words))));
                }
                rest = after;
            }
            voices.push((voice, decode(&(words + rest))));
        }
    }
    voices.retain(|(voice, words)| voice.is_some() || !words.is_empty());
    voices
}

/// The text before the next tag, the tag, and the text after it. "under <$50" opens none.
fn next_tag(line: &str) -> Option<(&str, &str, &str)> {
    let opens = |&(at, _): &(usize, &str)| {
        let name = line[at + 1..].trim_start_matches('/').split([' ', '.', '>', ':']).next().unwrap_or_default();
        ["v", "c", "i", "b", "u", "font", "lang", "ruby", "rt"].contains(&name)
            || name.len() == 2 && line[at + 1..].get(2..3) == Some(":")
    };
    let (at, _) = line.match_indices('<').find(opens)?;
    let (tag, after) = line[at + 1..].split_once('>')?;
    Some((&line[..at], tag, after))
}

fn decode(text: &str) -> String {
    one_line(&html_escape::decode_html_entities(text))
}

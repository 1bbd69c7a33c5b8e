//! Reads a call that is written as lines of `Speaker: words`, however the labels are dressed.

use record::Role;

use super::Rejection;
use super::plain::{one_line, plain};
use super::speakers::{Cast, Speaker};
use crate::{Line, Transcript};

/// In bytes.
const LONGEST_LABEL: usize = 48;
const OPENING: [char; 4] = ['[', '(', '（', '【'];
const CLOSING: [char; 4] = [']', ')', '）', '】'];
const EMPHASIS: [char; 3] = ['*', '_', ' '];
/// What stands before a colon in notes and in dictated details.
const NOT_SPEAKERS: &str = "note notes ps name phone email address date time duration price total summary title subject \
    transcript id call recording status 备注 姓名 电话 邮箱 地址 日期 时间 时长 价格 摘要";

/// A line of the file.
pub(super) struct Said<'a> {
    /// `None` if it goes on from the line before.
    pub(super) speaker: Option<Speaker<'a>>,
    pub(super) words: &'a str,
    /// With its label, which may turn out to be none.
    pub(super) whole: &'a str,
}

pub(super) fn read(text: &str, cast: Cast<'_>) -> Result<Transcript, Rejection> {
    let text = plain(text);
    let text = if text.trim().contains('\n') { text } else { unrun(&text).into() };
    let lines = text.split('\n').map(str::trim);
    let is_rule = |line: &str| line.starts_with("```") || line.bytes().all(|byte| b"-=*_".contains(&byte));
    let is_time = |line: &str| after_time(line).is_some_and(|rest| after_time(rest).unwrap_or(rest).is_empty());
    // "10:30" alone on a line is something said, unless the call starts with such a line.
    let has_time_lines = lines.clone().take_while(|line| !is_labelled(line)).any(is_time);
    let is_stamp =
        |line: &str| is_time(line) && (has_time_lines || line.starts_with(OPENING) || line.matches(':').count() > 1);
    join(lines.filter(|line| !is_rule(line) && !is_stamp(line)).map(|line| said(line, cast)).collect(), cast)
}

/// Whether `line` starts with one of the usual labels, or with "Speaker 1".
pub(super) fn is_labelled(line: &str) -> bool {
    labelled(&plain(line), Cast::new(&[])).is_some_and(|(speaker, _)| !is_doubtful(&speaker))
}

pub(super) fn said<'a>(line: &'a str, cast: Cast<'_>) -> Said<'a> {
    let unstamped = |text: &'a str| text.starts_with('[').then(|| after_time(text)).flatten().unwrap_or(text);
    match labelled(line, cast) {
        Some((speaker, words)) => Said { speaker: Some(speaker), words: unstamped(words), whole: line },
        None => Said { speaker: None, words: unstamped(line), whole: unstamped(line) },
    }
}

/// A message for each line that has a speaker, with the lines after it that have none.
pub(super) fn join(said: Vec<Said<'_>>, cast: Cast<'_>) -> Result<Transcript, Rejection> {
    // Where the customer has a label, "Topic: refunds" above the first line is a heading.
    let has_customer = said.iter().any(|line| line.speaker == Some(Speaker::Known(Role::Customer)));
    let headings = said.iter().take_while(|line| has_customer && line.speaker.as_ref().is_none_or(is_doubtful));
    let said = &said[headings.count()..];
    let transfer = said.iter().position(|line| line.speaker == Some(Speaker::Transferee));
    let said = &said[..transfer.unwrap_or(said.len())];
    let roles = cast.of_text().assign(said.iter().filter_map(|line| line.speaker.as_ref()))?;

    let (mut lines, mut is_heard) = (Vec::<Line>::with_capacity(said.len()), false);
    for line in said {
        match (line.speaker.as_ref().and_then(|speaker| roles.of(speaker)), lines.last_mut()) {
            (Some(role), _) => {
                lines.push(Line { role, text: one_line(line.words) });
                is_heard = true;
            }
            _ if line.speaker == Some(Speaker::Unheard) => is_heard = false,
            (None, Some(_)) if starts_call(line.whole) => return Err(Rejection::SeveralCalls),
            (None, Some(last)) if is_heard => {
                last.text.extend([if last.text.is_empty() { "" } else { " " }, &one_line(line.whole)]);
            }
            _ => {}
        }
    }
    lines.retain(|line| !line.text.is_empty());
    let transcript = Transcript { lines, ends_at_transfer: transfer.is_some(), ..Transcript::default() };
    if transcript.lines.is_empty() { Err(Rejection::NoMessages) } else { Ok(transcript) }
}

/// A call that has lost its line breaks, with one before each label that starts a sentence.
fn unrun(line: &str) -> String {
    let starts_message = |sentence: &str| {
        let label = sentence.split_once([':', '：']).filter(|(label, _)| label.len() < LONGEST_LABEL);
        label.is_some_and(|(label, _)| is_labelled(&format!("{}:", label.trim())))
    };
    let sentences = line.split_inclusive(['.', '?', '!', '。', '？', '！']);
    sentences.flat_map(|sentence| [if starts_message(sentence) { "\n" } else { "" }, sentence]).collect()
}

/// `=== Call 2 ===` or `## Conversation 2`.
fn starts_call(line: &str) -> bool {
    let title = line.trim_start_matches(['=', '#', '-', '*', ' ']).to_lowercase();
    let number =
        ["call", "conversation", "transcript", "通话", "对话"].iter().find_map(|word| title.strip_prefix(word));
    let is_marked = ["=", "#", "--", "**"].iter().any(|mark| line.starts_with(mark));
    is_marked
        && number.is_some_and(|rest| rest.trim_start_matches([' ', '#']).starts_with(|c: char| c.is_ascii_digit()))
}

fn is_doubtful(speaker: &Speaker<'_>) -> bool {
    matches!(speaker, Speaker::Other { is_sure: false, .. })
}

fn labelled<'a>(line: &'a str, cast: Cast<'_>) -> Option<(Speaker<'a>, &'a str)> {
    let line = after_list_mark(line);
    let start = after_time(line).unwrap_or(line).trim_start_matches(EMPHASIS);
    let in_brackets = bracketed(start);
    let (name, rest) = in_brackets.unwrap_or_else(|| start.split_at(label_length(start)));
    let name = name.trim_matches(|c: char| c.is_whitespace() || EMPHASIS.contains(&c));

    let mut rest = rest.trim_start_matches(EMPHASIS);
    if let Some((_, after_aside)) = bracketed(rest).filter(|_| after_time(rest).is_none() && in_brackets.is_none()) {
        rest = after_aside.trim_start_matches(EMPHASIS);
    }
    let after_stamp = after_time(rest);
    let stamp = &rest[..rest.len() - after_stamp.unwrap_or(rest).len()];
    let rest = after_stamp.unwrap_or(rest).trim_start_matches(EMPHASIS);
    // "AI-powered" is not the AI speaking.
    let after_dash = || rest.strip_prefix(['-', '–', '—']).filter(|words| words.starts_with(char::is_whitespace));
    let after_colon = rest.strip_prefix([':', '：', '\t']).filter(|words| !words.starts_with("//"));
    let words = after_colon.or_else(after_dash);

    // "10:30 Haircut: $50" and "Saturday 10:30" are said. "[10:30] Dana: Hi" and "Dana 10:30:05" are stamped.
    let is_exact = |stamp: &str| stamp.starts_with(OPENING) || stamp.matches(':').count() > 1 || stamp.len() > 12;
    let is_led =
        after_colon.is_some() && after_time(line).is_some_and(|rest| is_exact(&line[..line.len() - rest.len()]));
    let is_followed = after_stamp.is_some() && (rest.is_empty() || after_colon.is_some()) && is_exact(stamp);
    let speaker = cast.in_label(name, (is_led || is_followed) && could_be_name(name));
    let is_capital = !name.starts_with(char::is_lowercase);
    let is_set_off = after_stamp.is_some() || in_brackets.is_some() && is_capital;
    let is_label = match &speaker {
        Speaker::Other { .. } if !could_be_name(name) => false,
        _ if is_doubtful(&speaker) => after_colon.is_some() || is_set_off && rest.is_empty() == after_stamp.is_some(),
        _ => words.is_some() || is_set_off || rest.is_empty() && is_capital,
    };
    let words = words.unwrap_or(rest);
    let words = ["**", "__", "* "].iter().find_map(|mark| words.strip_prefix(mark)).unwrap_or(words);
    is_label.then(|| (speaker, words.trim()))
}

fn after_list_mark(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = after_number.strip_prefix(". ").or_else(|| after_number.strip_prefix(") "));
    numbered.unwrap_or(line).trim_start_matches(['-', '*', '>', '•', '#', ' '])
}

fn could_be_name(name: &str) -> bool {
    let most_words = if name.starts_with(char::is_lowercase) { 1 } else { 3 };
    (1..=most_words).contains(&name.split_whitespace().count())
        && name.len() < LONGEST_LABEL
        && name.chars().filter(|&c| language::is_han(c)).count() <= 6
        && name.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || "._-'’+#".contains(c))
        && !name.split_whitespace().any(|word| {
            NOT_SPEAKERS.split(' ').any(|it| it.eq_ignore_ascii_case(word) || !it.is_ascii() && word.contains(it))
        })
}

/// How far a label could reach: to a separator, a bracket or a time.
fn label_length(text: &str) -> usize {
    let is_end = |&(at, c): &(usize, char)| match c {
        ':' | '：' | '\t' | '*' => true,
        '-' | '–' | '—' => text[at + c.len_utf8()..].starts_with(char::is_whitespace),
        ' ' => text[at + 1..].starts_with(|c: char| c.is_ascii_digit()) && after_time(&text[at + 1..]).is_some(),
        _ => at >= LONGEST_LABEL || OPENING.contains(&c),
    };
    text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix(OPENING)?.split_once(CLOSING)
}

/// What follows `[00:04]`, `(10:15 AM)`, `[3.5s]`, `00:01:02.500` or `2026-01-05 10:00:00 -`.
fn after_time(text: &str) -> Option<&str> {
    let has_clock = |stamp: &str| {
        stamp.as_bytes().windows(4).any(|it| it[1] == b':' && [it[0], it[2], it[3]].iter().all(u8::is_ascii_digit))
    };
    if let Some((stamp, rest)) = bracketed(text) {
        let is_seconds = stamp.ends_with('s') && stamp.chars().all(|c| c.is_ascii_digit() || ".s -–>".contains(c));
        return (has_clock(stamp) || is_seconds).then(|| rest.trim_start_matches([' ', '\t']));
    }
    let mut rest = text;
    while rest.starts_with(|c: char| c.is_ascii_digit()) {
        let length = rest.find(|c: char| !c.is_ascii_digit() && !":.,-/+TZ".contains(c)).unwrap_or(rest.len());
        let stamp = rest[..length].trim_end_matches([':', 'T']);
        if !stamp.contains([':', '-', '/']) {
            break;
        }
        rest = rest[stamp.len()..].trim_start_matches([' ', '\t']);
        for filler in ["am ", "pm ", "--> ", "- ", "– ", "| "] {
            let is_last = rest.eq_ignore_ascii_case(filler.trim_end());
            if is_last || rest.get(..filler.len()).is_some_and(|it| it.eq_ignore_ascii_case(filler)) {
                rest = rest[filler.trim_end().len()..].trim_start();
            }
        }
    }
    has_clock(&text[..text.len() - rest.len()]).then_some(rest)
}

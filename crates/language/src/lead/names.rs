//! Names of people and places, which are known only by the words around them.

use std::{collections::HashSet, ops::Range};

use super::time::DAY;
use crate::{Utterance, cues::CueList, is_han, numbers::Cursor};

pub(super) const NAME: CueList = CueList(include_str!("../../data/lead/name.txt"));
pub(super) const NAME_LOOSE: CueList = CueList(include_str!("../../data/lead/name-loose.txt"));
const PLACE: CueList = CueList(include_str!("../../data/lead/place.txt"));
const PLACE_LOOSE: CueList = CueList(include_str!("../../data/lead/place-loose.txt"));
const STOP: CueList = CueList(include_str!("../../data/lead/stop.txt"));

const TITLES_BEFORE: &[&str] = &["mr.", "mrs.", "ms.", "dr."];
pub(super) const TITLES_AFTER: &[&str] = &["先生", "女士", "小姐", "太太"];
/// Chinese surnames of two characters.
pub const DOUBLE_SURNAMES: &[&str] = &["欧阳", "司马", "上官", "诸葛", "东方", "司徒", "皇甫", "慕容", "夏侯", "令狐"];
const PLACE_ENDINGS: &[char] = &['省', '市', '区', '县', '镇', '村', '路', '街'];
/// In words or Chinese characters.
const LONGEST_NAME: usize = 3;
const LONGEST_PLACE_IN_WORDS: usize = 5;
const LONGEST_PLACE_IN_CHARACTERS: usize = 24;
/// Keeps reading linear where one hyphenated word holds many cues.
const LONGEST_WORD: usize = 40;

/// Where the customer's name is in the folded text.
pub(super) fn person(said: &Utterance) -> Option<Range<usize>> {
    let reader = Reader::of_people(said);
    let loose = || reader.names_after(NAME_LOOSE).find(|name| reader.looks_like_name(name));
    reader.names_after(NAME).next().or_else(loose)
}

/// Where the customer's place is in the folded text.
pub(super) fn place(said: &Utterance) -> Option<Range<usize>> {
    let reader = Reader::new(said);
    let place_after = |cue: Range<usize>| {
        let start = reader.cursor(cue.end).skip_spaces();
        let start = start.eat("the").filter(|next| reader.is_capitalised(next.skip_spaces().at)).unwrap_or(start);
        let most = if start.is_at_han() { LONGEST_PLACE_IN_CHARACTERS } else { LONGEST_PLACE_IN_WORDS };
        reader.read(start, most, |c| c.is_alphanumeric() || matches!(c, '\'' | '-'))
    };
    let as_place = |span: Range<usize>| {
        if reader.is_capitalised(span.start) {
            return Some(span);
        }
        let (offset, ending) = said.folded()[span.clone()].rmatch_indices(PLACE_ENDINGS).next()?;
        (offset >= "浦东".len()).then(|| span.start..span.start + offset + ending.len())
    };
    PLACE
        .find_all(said.folded())
        .into_iter()
        .find_map(place_after)
        .or_else(|| PLACE_LOOSE.find_all(said.folded()).into_iter().filter_map(place_after).find_map(as_place))
}

pub(super) struct Reader<'a> {
    said: &'a Utterance<'a>,
    /// Where the words that cannot be part of a name start.
    stops: HashSet<usize>,
}

impl<'a> Reader<'a> {
    fn new(said: &'a Utterance<'a>) -> Self {
        Self {
            said,
            stops: STOP
                .find_all(said.folded())
                .into_iter()
                .chain(DAY.find_all(said.folded()))
                .map(|stop| stop.start)
                .collect(),
        }
    }

    pub(super) fn of_people(said: &'a Utterance<'a>) -> Self {
        let mut reader = Self::new(said);
        // A recogniser puts nothing between a name and the number after it. Chinese names may hold a numeral: 张三.
        let numbers = said.values().iter().filter(|value| value.span.len() > '三'.len_utf8());
        reader.stops.extend(numbers.map(|value| value.span.start));
        reader
    }

    pub(super) fn names_after(&self, cues: CueList) -> impl Iterator<Item = Range<usize>> {
        cues.find_all(self.said.folded()).into_iter().filter_map(|cue| self.name_at(cue.end))
    }

    pub(super) fn name_at(&self, at: usize) -> Option<Range<usize>> {
        let start = self.cursor(at).skip_spaces();
        let first_word = start.eat_any(TITLES_BEFORE).unwrap_or(start);
        let most = LONGEST_NAME + usize::from(start.eat_any(DOUBLE_SURNAMES).is_some());
        let end = self.read(first_word, most, |c| c.is_alphabetic() || matches!(c, '\'' | '-'))?.end;
        Some(start.at..end)
    }

    /// Whether words that follow a loose cue, such as "this is", are a name.
    pub(super) fn looks_like_name(&self, name: &Range<usize>) -> bool {
        let is_announced = self.cursor(name.end).eat_any(&["calling", "speaking"]).is_some();
        let has_title = self.cursor(name.end).back_over_any(TITLES_AFTER).is_some();
        let is_possessive = self.said.folded()[name.clone()].ends_with("'s");
        self.is_capitalised(name.start) && !is_possessive || is_announced || has_title
    }

    pub(super) fn cursor(&self, at: usize) -> Cursor<'a> {
        Cursor::new(self.said.folded(), at)
    }

    /// Up to `most` words or Chinese characters. After a capitalised word, only others are taken.
    fn read(&self, start: Cursor, most: usize, is_letter: fn(char) -> bool) -> Option<Range<usize>> {
        let start = start.skip_spaces();
        let (mut end, mut needs_capital) = (start, false);
        for _ in 0..most {
            let next = end.skip_spaces();
            let length = match next.next_char() {
                // Chinese has a space only for a pause, or around a number.
                Some((c, _)) if is_han(c) && next.at > end.at && end.before().ends_with(is_han) => 0,
                Some((c, _)) if is_han(c) => c.len_utf8(),
                _ => {
                    let letters = next.rest().chars().take_while(|&c| is_letter(c) && !is_han(c));
                    letters.take(LONGEST_WORD).map(char::len_utf8).sum()
                }
            };
            let is_capitalised = self.is_capitalised(next.at);
            if length == 0 || self.stops.contains(&next.at) || needs_capital && !is_capitalised {
                break;
            }
            (end, needs_capital) = (next.advance(length), is_capitalised);
        }
        (end.at > start.at).then_some(start.at..end.at)
    }

    /// Whether the word at `at` was written like "Dana". Some recognisers write everything in capitals.
    pub(super) fn is_capitalised(&self, at: usize) -> bool {
        let mut written = self.said.as_str()[self.said.source_range(at..at).start..].chars();
        written.next().is_some_and(char::is_uppercase) && written.next().is_some_and(|c| c.is_lowercase() || c == '\'')
    }
}

//! Everybody whom a line names, so that a draft can leave them out. A lead needs only the customer's own name.

use std::ops::Range;

use super::names::{DOUBLE_SURNAMES, NAME, NAME_LOOSE, Reader, TITLES_AFTER};
use crate::{Utterance, cues::CueList, is_han};

const NAME_OF_OTHER: CueList = CueList(include_str!("../../data/lead/name-other.txt"));
const NAME_ASKED: CueList = CueList(include_str!("../../data/lead/name-asked.txt"));
const NAME_ADDRESSED: CueList = CueList(include_str!("../../data/lead/name-addressed.txt"));
const SURNAMES: &str = include_str!("../../data/lead/surnames.txt");

const TITLES_BEFORE: &[&str] = &["mr", "mrs", "ms", "miss"];
/// What may come before the name in a greeting, or in the answer to "May I have your name?".
const OPENINGS: &[&str] = &[
    "hi", "hello", "hey", "sure", "yes", "yeah", "ok", "okay", "oh", "um", "uh", "it's", "it is", "i'm", "this is",
    "under", "好的", "嗯", "我是", "叫我", ",", ".", "!", "。",
];

const MORE_DETAILS: &[&str] = &["and", "my", "phone", "number", "that's", "spelled", "with"];

/// The names in a customer's line: their own, and those of their family. `question` is what the agent said before it.
pub fn people_named<'a>(text: &'a str, question: &str) -> Vec<&'a str> {
    let said = Utterance::written(text);
    let reader = Reader::of_people(&said);
    let mut opening = reader.cursor(0);
    while let Some(next) = opening.eat_any(OPENINGS) {
        opening = next;
    }
    let is_name = |name: &Range<usize>| reader.looks_like_name(name) || is_chinese_name(said.folded(), name);
    // "Hi, it's Dana" gives a name, and "It's Invisalign" does not.
    let is_introduction = |name: &Range<usize>| {
        let cue = reader.cursor(name.start).back_over("it's");
        cue.is_none_or(|cue| cue.at > 0 && name.start == opening.skip_spaces().at)
    };
    let was_asked = !NAME_ASKED.find_all(Utterance::written(question).folded()).is_empty();
    // Some recognisers write no capitals, and there only a line that is nothing else can be told for a name.
    let is_all_said = |name: &Range<usize>| {
        let is_plain = said.quote(name.clone()).bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
        is_plain && !said.folded()[name.end..].contains(char::is_alphabetic)
    };
    // One word, a comma and more words may be "Actually, make it six".
    let is_aside = |name: &Range<usize>| {
        let next = reader.cursor(name.end).eat(",").filter(|next| next.eat_any(MORE_DETAILS).is_none());
        let goes_on = next.and_then(|next| next.word()).is_some_and(|(word, _)| word.len() > 1 || word == "i");
        goes_on && said.folded()[name.clone()].bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let is_answer = |name: &Range<usize>| was_asked && (is_name(name) && !is_aside(name) || is_all_said(name));
    let answer = reader.name_at(opening.at).filter(is_answer);
    let loose = reader.names_after(NAME_LOOSE).filter(is_introduction).chain(reader.names_after(NAME_OF_OTHER));
    let names = reader.names_after(NAME).chain(loose.filter(is_name)).chain(answer).chain(titled(&said, &reader));
    // A surname may be followed by the whole name: 我姓王，王建国.
    let in_full = |name: Range<usize>| {
        let again = said.folded()[name.end..].find(&said.folded()[name.clone()]);
        let whole = again.and_then(|offset| reader.name_at(name.end + offset));
        [name].into_iter().chain(whole.filter(|whole| is_chinese_name(said.folded(), whole)))
    };
    names.flat_map(in_full).map(|name| said.quote(name)).collect()
}

/// The names by which an agent's line calls the customer.
pub fn people_addressed(text: &str) -> Vec<&str> {
    let said = Utterance::written(text);
    let reader = Reader::of_people(&said);
    // In "Great, Invisalign is next" the sentence goes on.
    let ends_clause =
        |name: &Range<usize>| !reader.cursor(name.end).skip_spaces().rest().starts_with(char::is_alphanumeric);
    let addressed =
        reader.names_after(NAME_ADDRESSED).filter(|name| reader.is_capitalised(name.start) && ends_clause(name));
    addressed.chain(titled(&said, &reader)).map(|name| said.quote(name)).collect()
}

/// "Mrs. Okafor", 王先生 and 李建国先生, without their titles.
fn titled(said: &Utterance, reader: &Reader) -> Vec<Range<usize>> {
    let text = said.folded();
    let english = TITLES_BEFORE.iter().flat_map(|title| text.match_indices(title)).filter_map(|(at, title)| {
        let end = reader.cursor(at + title.len()).back_over(title)?.eat(title)?;
        reader.name_at(end.eat(".").unwrap_or(end).at).filter(|name| reader.is_capitalised(name.start))
    });
    let chinese = TITLES_AFTER.iter().flat_map(|title| text.match_indices(title)).filter_map(|(end, _)| {
        let mut before =
            text[..end].char_indices().rev().take(3).take_while(|&(_, c)| is_han(c) && !"位的了我你您".contains(c));
        // 谢 is a surname too, but 谢谢先生 names nobody.
        let is_thanks = |at: usize| text[at..].starts_with('谢') && text[..at].ends_with(['谢', '感', '多']);
        let (start, _) = before.find(|&(_, c)| SURNAMES.contains(c))?;
        (!is_thanks(start)).then_some(start..end)
    });
    english.chain(chinese).collect()
}

/// A surname and one or two characters, with a pause after them.
fn is_chinese_name(text: &str, name: &Range<usize>) -> bool {
    let (words, after) = (&text[name.clone()], &text[name.end..]);
    let is_whole =
        !after.starts_with(is_han) || ["电话", "手机", "我", "想"].iter().any(|next| after.starts_with(next));
    let has_surname = words.starts_with(|c| is_han(c) && SURNAMES.contains(c))
        || DOUBLE_SURNAMES.iter().any(|surname| words.starts_with(surname));
    has_surname && !words.ends_with(['生', '员', '户', '长']) && is_whole
}

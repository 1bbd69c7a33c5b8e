//! What only the words before it give away: "my PIN is four four one seven", 护照号是 E1234 5678.

use std::ops::Range;

use super::{Personal, keys};
use crate::Utterance;
use crate::numbers::{Cursor, Quantity};

const CHINESE_CUES: [(Cue, &str); 3] = [
    (Cue::Password, "密码 口令 密钥 微信号 微信是"),
    (Cue::Code, "验证码 安全码 校验码 动态码"),
    (Cue::Document, "护照 身份证 驾照 驾驶证 证件 通行证 卡号 账号 帐号 账户 保单 社保 医保 病历 qq"),
];
const KINDS_OF_CODE: &[&str] =
    &["security", "verification", "access", "login", "time", "door", "gate", "authentication"];
const LINKS: &[&str] = &["is", "are", "was", "'s", "be", "to", ":", "=", "是", "为", "改成"];
const FILLERS: &[&str] = &[
    "number", "no.", "#", "id", "code", "digits", "?", "\\", "it's", "it", "um", "uh", ",", "\"", "'", "号码", "号",
    "就",
];
/// What a password is said to be, when it is not said.
const NOT_PASSWORDS: &str = "a an the my your not no never still now too also just only on in at being been wrong incorrect \
    correct invalid required needed expired locked reset changed missing case weak strong safe secure private working \
    log sign get access continue something anyone us me you that this what different same sent saved stored ready okay sure yeah sorry wait know forgot remember";
const MOST_FILLERS: usize = 6;
/// An IBAN is the longest, at 34 characters.
const MOST_PIECES: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(super) enum Cue {
    /// Any word may follow.
    Password,
    /// A few digits or a token.
    Code,
    /// The number of a document or an account.
    Document,
    /// One of which four digits are enough to pass for its owner.
    LastFour,
}

/// With their places in the folded text.
pub(super) fn find(said: &Utterance) -> Vec<(Personal, Range<usize>)> {
    let words = keys::runs(said.folded(), 4, |byte| byte.is_ascii_alphanumeric());
    let ibans = words.filter_map(|word| Some((Personal::Number, iban(said, word)?)));
    cues(said.folded()).into_iter().filter_map(|(cue, end)| after(said, cue, end)).chain(ibans).collect()
}

/// The cues in folded `text`, and where each ends.
pub(super) fn cues(text: &str) -> Vec<(Cue, usize)> {
    let mut found = Vec::new();
    for word in keys::runs(text, 2, |byte| byte.is_ascii_alphanumeric()) {
        let follows = |words| Cursor::new(text, word.start).back_over_any(words).is_some();
        let cue = match &text[word.clone()] {
            "password" | "passphrase" | "passwd" => Cue::Password,
            "pin" | "passcode" | "cvv" | "cvc" | "otp" | "token" | "bearer" | "secret" => Cue::Code,
            "key" if follows(&["api", "secret", "access", "private", "license", "my", "the"]) => Cue::Code,
            "code" if follows(KINDS_OF_CODE) => Cue::Code,
            "passport" | "license" | "licence" | "iban" | "account" | "routing" | "policy" | "member" | "medicare"
            | "mrn" | "card" | "id" => Cue::Document,
            "insurance" if follows(&["national"]) => Cue::Document,
            "ssn" | "ssn4" | "ssnlast4" | "ssnlastfour" | "last4" | "social" => Cue::LastFour,
            "security" if follows(&["social"]) => Cue::LastFour,
            "four" if follows(&["last", "last_"]) => Cue::LastFour,
            _ => continue,
        };
        found.push((cue, word.end));
    }
    for (cue, words) in CHINESE_CUES.into_iter().filter(|_| !text.is_ascii()) {
        let hits = words.split(' ').flat_map(|word| text.match_indices(word));
        found.extend(hits.map(|(at, word)| (cue, at + word.trim_end_matches('是').len())));
    }
    found
}

pub(super) fn could_be_password(word: &str) -> bool {
    word.len() >= 4 && !word.starts_with('[') && !NOT_PASSWORDS.split(' ').any(|it| it == word)
}

fn after(said: &Utterance, cue: Cue, end_of_cue: usize) -> Option<(Personal, Range<usize>)> {
    let (mut at, mut is_linked) = (Cursor::new(said.folded(), end_of_cue), false);
    for _ in 0..MOST_FILLERS {
        let link = at.eat_any(LINKS);
        is_linked |= link.is_some();
        at = link.or_else(|| at.eat_any(FILLERS)).unwrap_or(at);
    }
    let at = at.skip_spaces();
    let code = code_at(said, at.at);
    let length =
        at.rest().bytes().take(256).take_while(|&byte| byte.is_ascii_graphic() && !b",\"".contains(&byte)).count();
    let word = at.rest()[..length].trim_end_matches(['.', '?', ')', ';', '\'']);
    let is_token = word.len() >= 8 && word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic);
    let as_word = Some(at.at..at.at + word.len());
    let with_digits = |fewest| code.clone().filter(|(_, digits)| *digits >= fewest).map(|(span, _)| span);
    let secret = match cue {
        Cue::Document => return with_digits(5).map(|span| (Personal::Number, span)),
        Cue::LastFour => return with_digits(4).map(|span| (Personal::Number, span)),
        Cue::Code => as_word.filter(|_| is_token),
        Cue::Password => as_word.filter(|_| is_token || is_linked && could_be_password(word)),
    };
    let longest = secret.into_iter().chain(with_digits(3)).max_by_key(|span| span.end);
    longest.map(|span| (Personal::Secret, span))
}

/// A country's two letters and two check digits start one.
fn iban(said: &Utterance, word: Range<usize>) -> Option<Range<usize>> {
    let [country @ .., b'0'..=b'9', b'0'..=b'9'] = said.folded()[word.clone()].as_bytes().get(..4)? else {
        return None;
    };
    country.iter().all(u8::is_ascii_lowercase).then_some(())?;
    let (span, digits) = code_at(said, word.start)?;
    (digits >= 12 && !said.folded()[span.clone()].contains('-')).then_some(span)
}

/// The figures, spoken digits and spelled letters from `start` on, and how many digits they hold.
pub(super) fn code_at(said: &Utterance, start: usize) -> Option<(Range<usize>, usize)> {
    let (text, values) = (said.folded(), said.values());
    let (mut at, mut end, mut digits) = (start, start, 0);
    for _ in 0..MOST_PIECES {
        let word = &text[at..at + text[at..].bytes().take(64).take_while(u8::is_ascii_alphanumeric).count()];
        let value = values.get(values.partition_point(|value| value.span.start < at)).filter(|it| it.span.start == at);
        let figures = word.bytes().filter(u8::is_ascii_digit).count();
        let is_capitals = word.len() <= 4 && said.quote(at..at + word.len()).bytes().all(|it| it.is_ascii_uppercase());
        let (length, more) = match value {
            Some(value) if value.span.len() >= word.len() && !value.is_bare() => break,
            Some(value)
                if figures == 0 && (value.whole().is_some() || matches!(value.quantity, Quantity::Digits(_))) =>
            {
                (value.span.len(), value.quantity.to_string().len())
            }
            _ if figures > 0 || word.len() == 1 || !word.is_empty() && is_capitals => (word.len(), figures),
            _ => break,
        };
        (at, digits) = (at + length, digits + more);
        // A last "a" or "I" is a word, and the C of "12 34 56 C" is not.
        if more > 0 || is_capitals && word.len() == 1 && word != "i" {
            end = at;
        }
        // A comma is a pause in what is spoken, and the end of what is written.
        let joints = if figures > 1 { &[' ', '-'][..] } else { &[' ', '-', ','] };
        at = text.len() - text[at..].trim_start_matches(joints).len();
    }
    (end > start).then_some((start..end, digits))
}

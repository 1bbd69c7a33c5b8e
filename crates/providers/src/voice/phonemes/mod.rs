//! English words into the British phonemes that the Piper voices were trained on.

mod guess;
mod lexicon;

pub(super) use lexicon::Lexicon;

/// The voices slur or skip in much longer sentences, and their time grows with the square of the length.
const COMFORTABLE_SYMBOLS: usize = 160;
const MAX_SYMBOLS: usize = 300;
const MAX_WORD_LETTERS: usize = 30;

/// The phonemes of each sentence of `words`, which come from [`language::spoken_words`].
pub(super) fn sentences(words: &str, lexicon: &Lexicon) -> Vec<String> {
    let words: Vec<&str> = words.split(' ').flat_map(short_pieces).collect();
    let bare = |word: &str| word.trim_end_matches([',', '.', '?', '!']).to_owned();
    let sounds: Vec<String> = (0..words.len())
        .map(|index| lexicon.pronounce(&bare(words[index]), if index == 0 { "" } else { words[index - 1] }))
        .collect();

    let (mut sentences, mut sentence) = (Vec::new(), String::new());
    for (index, word) in words.iter().enumerate() {
        let mark = &word[bare(word).len()..];
        let next = sounds.get(index + 1).filter(|_| mark.is_empty());
        sentence.push_str(&in_context(word, &sounds[index], next.map(String::as_str)));
        sentence.push_str(mark);
        let limit = match mark {
            "" => MAX_SYMBOLS,
            "," => COMFORTABLE_SYMBOLS,
            _ => 0,
        };
        if index + 1 == words.len() {
            sentence.extend(mark.is_empty().then_some('.'));
        } else if sentence.chars().count() <= limit {
            sentence.push(' ');
            continue;
        }
        sentences.push(std::mem::take(&mut sentence));
    }
    sentences
}

/// Cuts a run of letters too long to be a word, keeping any mark with the last letters.
fn short_pieces(mut word: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while word.len() > MAX_WORD_LETTERS + 1 {
        let (piece, rest) = word.split_at(MAX_WORD_LETTERS);
        pieces.push(piece);
        word = rest;
    }
    pieces.push(word);
    pieces
}

fn is_vowel(symbol: char) -> bool {
    "aeiouɐɑɒɔəɛɜɪʊʌ".contains(symbol)
}

/// Weak forms and the linking r, which depend on the sound that follows.
fn in_context(word: &str, sound: &str, next: Option<&str>) -> String {
    let Some(next) = next else { return sound.to_owned() };
    let before_vowel = next.trim_start_matches(['ˈ', 'ˌ']).starts_with(is_vowel);
    match (word, before_vowel) {
        ("a", _) => "ɐ".to_owned(),
        ("an", _) => "ɐn".to_owned(),
        ("I", _) => "aɪ".to_owned(),
        ("the", true) => "ðɪ".to_owned(),
        ("to", true) => "tʊ".to_owned(),
        ("to", false) => "tə".to_owned(),
        (_, true) if word.trim_end_matches('e').ends_with('r') => format!("{sound}ɹ"),
        _ => sound.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(words: &str) -> String {
        sentences(words, Lexicon::get()).join(" | ")
    }

    #[test]
    fn sounds_follow_their_neighbours() {
        assert_eq!(said("the office is a mile. plan A?"), "ðɪ ˈɒfɪs ɪz ɐ mˈaɪl. | plˈan ˈeɪ?");
        assert_eq!(said("we close, it's close"), "wiː klˈəʊz, ɪts klˈəʊs.");
    }

    #[test]
    fn words_outside_the_lexicon_are_built_listed_guessed_or_spelt() {
        assert_eq!(said("northside's"), "nˈɔːθsˌaɪdz.");
        assert_eq!(said("siobhan"), "ʃɪvˈɔːn.");
        assert_eq!(said("zillow"), "zˈɪləʊ.");
        assert_eq!(said("tanaka"), "tanˈɑːkə.");
        assert_eq!(said("XKCD"), "ˌɛks kˌeɪ sˌiː dˈiː.");
    }

    #[test]
    fn no_word_is_dropped_and_no_sentence_is_endless() {
        let letters = || 'a'..='z';
        for word in letters().flat_map(|a| letters().flat_map(move |b| letters().map(move |c| format!("{a}{b}{c}")))) {
            assert!(said(&word).contains(char::is_alphabetic), "{word}");
        }
        for words in ["ab".repeat(2000), "and so on ".repeat(400) + "end"] {
            let sentences = sentences(&words, Lexicon::get());
            assert!(sentences.len() > 5 && sentences.iter().all(|it| it.chars().count() < 2 * MAX_SYMBOLS));
        }
    }
}

//! Letter-to-sound rules for names that no list holds.

use super::is_vowel;
use super::lexicon::entries;

/// A plausible pronunciation of a lower-case word, or `None` when it has no vowel to say it with.
pub(super) fn guess(word: &str) -> Option<String> {
    let word = word.replace('\'', "");
    // Names that end in such a vowel mostly come from languages that stress the last syllable but one.
    let continental = word.ends_with(['a', 'i', 'o', 'u']) || word.ends_with("ez");
    let mut sounds = Vec::new();
    let mut at = 0;
    while at < word.len() {
        let (letters, sound) = next_sound(&word, at);
        if sounds.last() != Some(&sound) && !sound.is_empty() {
            sounds.push(sound);
        }
        at += letters;
    }

    let vowels: Vec<usize> = (0..sounds.len()).filter(|&index| sounds[index].starts_with(is_vowel)).collect();
    let stressed = *vowels.get(if continental { vowels.len().saturating_sub(2) } else { 0 })?;
    let said = sounds.iter().enumerate().map(|(index, &sound)| {
        let open = vowels.contains(&(index + 1)) || vowels.contains(&(index + 2));
        let sound = match sound {
            "a" if index == stressed && continental && open => "ɑː",
            "ɛ" if index == stressed && continental && open => "eɪ",
            "ɪ" if index == stressed && continental && open => "iː",
            "ɒ" if index == stressed && open && continental => "əʊ",
            "ʌ" if continental => "uː",
            "a" | "ɛ" | "ɒ" | "ʌ" | "ɜː" if index > stressed => "ə",
            "ə" if index == stressed => "ɑː",
            _ => sound,
        };
        format!("{}{sound}", if index == stressed { "ˈ" } else { "" })
    });
    Some(said.collect())
}

/// The number of letters at `at` that make one sound, and that sound.
fn next_sound(word: &str, at: usize) -> (usize, &'static str) {
    let vowel_letter = |letter: char| "aeiouy".contains(letter);
    let fits = |before: &str, after: &str, context: &str| {
        context.chars().all(|condition| match condition {
            '^' => before.is_empty(),
            '+' => before.contains(vowel_letter),
            '$' => after.is_empty(),
            'V' => after.starts_with(vowel_letter),
            'C' => !after.starts_with(vowel_letter) && !after.starts_with('r'),
            'F' => after.starts_with(['e', 'i', 'y']),
            _ => after.len() == 2 && after.ends_with('e') && !after.starts_with(vowel_letter),
        })
    };
    let rule = entries(include_str!("letters.txt")).find_map(|(spelling, sound)| {
        let (letters, context) = spelling.split_once('/').unwrap_or((spelling, ""));
        let after = word[at..].strip_prefix(letters)?;
        fits(&word[..at], after, context).then_some((letters.len(), sound))
    });
    rule.unwrap_or((1, ""))
}

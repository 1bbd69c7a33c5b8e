//! Mends what recognisers write for a price that sounds like other words.

/// In American speech "forty" and "for the" differ by almost nothing that a telephone carries. After a verb of price,
/// "for the nine dollars" is no sentence, so it is taken for "forty nine dollars". "For the $9 plan" is left alone.
pub fn mend_mishearings(transcript: &str) -> String {
    let mut words: Vec<String> = transcript.split(' ').map(Into::into).collect();
    let mut at = 0;
    while let Some([verb, first, second, rest @ ..]) = words.get(at..) {
        let follows_verb = matches!(verb.to_lowercase().as_str(), "cost" | "costs" | "is" | "it's" | "that's" | "only");
        let rest: Vec<_> = rest.iter().take(2).map(String::as_str).collect();
        if let Some(price) = forty_and(&rest).filter(|_| follows_verb && first == "for" && second == "the") {
            words.splice(at + 1..at + 4, [price]);
        }
        at += 1;
    }
    words.join(" ")
}

/// The first of `words` with forty before it, if they are a price of one digit that describes no noun.
fn forty_and(words: &[&str]) -> Option<String> {
    let is_digit_word = |word| crate::numbers::cardinal(word).is_some_and(|number| (1..=9).contains(&number));
    match *words {
        [digit, unit] if is_digit_word(digit) && unit.starts_with("dollars") => Some(format!("forty {digit}")),
        [price, ref next @ ..] => match price.strip_prefix('$')?.as_bytes() {
            [b'1'..=b'9', b',' | b'.'] => Some(format!("$4{}", &price[1..])),
            [b'1'..=b'9'] if matches!(next, [] | ["and" | "per"]) => Some(format!("$4{}", &price[1..])),
            _ => None,
        },
        [] => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forty_is_restored_where_for_the_makes_no_sense() {
        assert_eq!(mend_mishearings("Parking costs for the five dollars."), "Parking costs forty five dollars.");
        assert_eq!(mend_mishearings("It is for the $2 and due today"), "It is $42 and due today");
        assert_eq!(mend_mishearings("That's for the $7."), "That's $47.");
    }

    #[test]
    fn real_sentences_are_left_alone() {
        for sentence in [
            "The cost for the $9 plan is fixed.",
            "The price is for the nine dollar plan.",
            "Thanks for the five dollars.",
            "It is for the two of you.",
            "That's for the $9.50.",
            "It is for the",
        ] {
            assert_eq!(mend_mishearings(sentence), sentence);
        }
    }
}

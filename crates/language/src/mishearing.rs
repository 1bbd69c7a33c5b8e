//! Mends what recognisers write for a price or a time that sounds like other words.

use crate::numbers::{cardinal, digit_by_sound};

/// The transcript with each such price and time restored.
pub fn mend_mishearings(transcript: &str) -> String {
    let mut words: Vec<String> = transcript.split(' ').map(Into::into).collect();
    mend_prices(&mut words);
    mend_hours(&mut words);
    words.join(" ")
}

/// In American speech "forty" and "for the" differ by almost nothing that a telephone carries. After a verb of price,
/// "for the nine dollars" is no sentence, so it is taken for "forty nine dollars". "For the $9 plan" is left alone.
fn mend_prices(words: &mut Vec<String>) {
    let mut at = 0;
    while let Some([verb, first, second, rest @ ..]) = words.get(at..) {
        let follows_verb = matches!(verb.to_lowercase().as_str(), "cost" | "costs" | "is" | "it's" | "that's" | "only");
        let rest: Vec<_> = rest.iter().take(2).map(String::as_str).collect();
        if let Some(price) = forty_and(&rest).filter(|_| follows_verb && first == "for" && second == "the") {
            words.splice(at + 1..at + 4, [price]);
        }
        at += 1;
    }
}

/// The first of `words` with forty before it, if they are a price of one digit that describes no noun.
fn forty_and(words: &[&str]) -> Option<String> {
    let is_digit_word = |word| cardinal(word).is_some_and(|number| (1..=9).contains(&number));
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

/// No hour is "thirty p.m.", so "to thirty p.m." is 2:30 p.m. "From nine to eleven a.m." is left alone.
fn mend_hours(words: &mut Vec<String>) {
    let mut at = 0;
    while let Some(word) = words.get(at) {
        if let Some(hour) = digit_by_sound(&word.to_lowercase())
            && let Some((minutes, length, suffix)) = minutes_before_meridiem(&words[at + 1..])
        {
            let follows_number = at > 0 && number(&words[at - 1]).is_some();
            let may_be_hour = minutes <= 12 || minutes <= 24 && follows_number;
            if !may_be_hour {
                let time = format!("{hour}:{minutes}{suffix}");
                words.splice(at..=at + length, [time]);
            }
        }
        at += 1;
    }
}

/// The minutes that `words` start with, how many words they take, and what is joined to the last, as in "30pm".
fn minutes_before_meridiem(words: &[String]) -> Option<(u64, usize, &str)> {
    let first = words.first()?;
    let (name, suffix) = match first.find(|c: char| !c.is_ascii_digit()) {
        Some(2) => first.split_at(2),
        _ => (first.as_str(), ""),
    };
    let mut minutes: u64 = name.split('-').map(number).sum::<Option<_>>()?;
    let unit = words.get(1).and_then(|word| number(word)).filter(|unit| *unit < 10 && minutes.is_multiple_of(10));
    minutes += unit.unwrap_or(0);
    let length = 1 + usize::from(unit.is_some());
    let after = format!("{suffix} {}", words[length..].join(" ")).to_lowercase().replace('.', " ");
    let after: Vec<_> = after.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_meridiem = matches!(after[..], ["am" | "pm", ..] | ["a" | "p", "m", ..]) && !after.starts_with(&["am", "i"]);
    (is_meridiem && minutes < 60).then_some((minutes, length, suffix))
}

fn number(word: &str) -> Option<u64> {
    word.parse::<u8>().ok().map(Into::into).or_else(|| cardinal(&word.to_lowercase()))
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
    fn an_hour_is_restored_before_minutes_that_are_no_hour() {
        for (heard, said) in [
            ("January thirteenth to thirty pm. Thank you", "January thirteenth 2:30 pm. Thank you"),
            ("January 13th, to 30pm. Is that correct?", "January 13th, 2:30pm. Is that correct?"),
            ("January 13 to 30 p.m.", "January 13 2:30 p.m."),
            ("See you at for forty five p m.", "See you at 4:45 p m."),
            ("Too twenty-five PM, or ate fifteen a.m.", "2:25 PM, or 8:15 a.m."),
        ] {
            assert_eq!(mend_mishearings(heard), said);
        }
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
            "We open from nine to eleven a.m.",
            "You are booked for ten thirty pm.",
            "You are booked for 10:30 pm.",
            "You are booked for 2.30pm.",
            "We open from 14 to 18 pm.",
            "It takes twenty to thirty minutes.",
            "It is for thirty, am I right?",
            "Up to",
        ] {
            assert_eq!(mend_mishearings(sentence), sentence);
        }
    }
}

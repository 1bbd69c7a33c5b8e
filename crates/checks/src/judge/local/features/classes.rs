//! The parts that words play, as listed in `classes.txt`.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Class {
    Other, Number,
    I, We, You, Yourself, They, It, Be, Have, Particle, And, Then, But, Not, Cannot, Fails, WillNot, Never, NoNeed,
    Will, Can, Would, Must, Hedge, Usually, Depends, Open, Whether, If, Once, Promise, Sure, SureThing, All,
    Forever, Only, Calm, Yes, Sorry, Polite, Say, Advise, Staff, Machine, Check, Done, Final, Already, Le, Come,
    Book, Transfer, Relay, CallBack, Call, Message, Note, Help, Busy, Same, Now, Day, Period, Within, Price, Free,
    Refund, Redo, Warranty, Gain, Harm, Ask,
}

static ENTRIES: &[(&str, Class)] = &include!(concat!(env!("OUT_DIR"), "/classes.rs"));

/// The class of the longest entry that `tokens` begin with, and how many of them it takes.
pub fn longest_entry<'a>(tokens: impl Iterator<Item = &'a str>) -> Option<(Class, usize)> {
    let (mut phrase, mut entries, mut found) = (String::new(), ENTRIES, None);
    for (index, token) in tokens.enumerate() {
        append(&mut phrase, token);
        entries = &entries[entries.partition_point(|(entry, _)| *entry < phrase.as_str())..];
        match entries.first() {
            Some(&(entry, class)) if entry == phrase => found = Some((class, index + 1)),
            Some((entry, _)) if entry.starts_with(&phrase) => {}
            _ => break,
        }
    }
    found
}

/// English words have a space between them, and Chinese characters none.
pub fn append(phrase: &mut String, token: &str) {
    if !phrase.is_empty() && token.is_ascii() {
        phrase.push(' ');
    }
    phrase.push_str(token);
}

impl Class {
    /// Whether it tells anything of what a clause does.
    pub fn is_telling(self) -> bool {
        !matches!(self, Self::Other | Self::Particle | Self::And | Self::It | Self::Be | Self::Have)
    }

    /// Whether it tells what a clause is about, as opposed to who says it and how firmly.
    pub fn is_topical(self) -> bool {
        use Class::*;
        matches!(
            self,
            Other
                | Number
                | Staff
                | Machine
                | Check
                | Book
                | Call
                | Message
                | Day
                | Period
                | Price
                | Free
                | Refund
                | Redo
                | Warranty
                | Gain
                | Harm
                | Final
                | Done
                | Forever
                | CallBack
                | Same
        )
    }
}

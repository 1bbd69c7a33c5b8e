//! Made-up names.

use language::{DOUBLE_SURNAMES, fold, is_han, people_addressed, people_named};
use record::Role;
use regex::Regex;
use serde_json::Value;

use super::Edit;
use crate::Transcript;

const ENGLISH: [&str; 10] = ["Alex", "Morgan", "Casey", "Ellis", "Robin", "Harper", "Jamie", "Quinn", "Riley", "Avery"];
const SURNAMES: [&str; 6] = ["林", "陈", "赵", "孙", "吴", "郑"];
const GIVEN_NAMES: [&str; 6] = ["小雨", "小航", "小禾", "小川", "小满", "小舟"];
const TITLES: [&str; 5] = ["mr", "mrs", "ms", "miss", "dr"];
const CHINESE_TITLES: &str = "先生|女士|小姐|太太|老师|总|姐|哥";
/// Names that are also words, and count only with a capital and with none of `NOT_AFTER_A_NAME` next.
const WORDS: &[&str] = &[
    "may", "will", "mark", "bill", "april", "june", "august", "hope", "grant", "rose", "price", "long", "young", "day",
    "white", "brown", "green", "park", "lane", "hall", "page", "chase", "pat", "sue", "rich", "summer", "he", "so",
    "do",
];
const NOT_AFTER_A_NAME: &[&str] = &[" i ", " I ", " you ", " we ", " it ", " that ", " the ", " do", " be "];
/// Tool arguments that hold a person's name, less any `_` and capitals.
const NAME_KEYS: &[&str] =
    &["firstname", "lastname", "fullname", "customername", "callername", "patientname", "guestname", "contactname"];

/// Each part of a name, with a pattern whose first matching group is that part, and its stand-in.
#[derive(Default)]
pub(super) struct People(Vec<Part>);

struct Part {
    real: String,
    pattern: Regex,
    stand_in: &'static str,
}

impl People {
    pub(super) fn of(call: &Transcript) -> Self {
        let (mut names, mut question) = (Vec::new(), "");
        for line in &call.lines {
            if line.role == Role::Customer {
                names.extend(people_named(&line.text, question));
            } else {
                names.extend(people_addressed(&line.text));
                question = &line.text;
            }
        }
        for arguments in call.tools.iter().flatten().filter_map(|tool| tool.arguments.as_ref()?.as_object()) {
            let has_phone = arguments.keys().any(|key| key.to_lowercase().contains("phone"));
            let is_name = |key: &str| {
                NAME_KEYS.contains(&&*key.to_lowercase().replace('_', ""))
                    || key == "name" && has_phone
                    || ["姓名", "联系人"].iter().any(|word| key.ends_with(word))
            };
            names.extend(arguments.iter().filter(|(key, _)| is_name(key)).map(|(_, it)| it).filter_map(Value::as_str));
        }
        let mut people = Self::default();
        let taken = fold(&names.concat()).into_owned();
        for name in names {
            if name.starts_with(is_han) {
                people.learn_chinese(name, &taken)
            } else {
                people.learn_english(name, &taken)
            }
        }
        people
    }

    pub(super) fn edits(&self, text: &str) -> Vec<Edit> {
        let of_part = |part: &Part| -> Vec<Edit> {
            let found = part.pattern.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
            let is_word = |name: &regex::Match<'_>| {
                let rest = &text[name.end()..];
                let is_date = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
                let is_in_sentence = is_date || NOT_AFTER_A_NAME.iter().any(|next| rest.starts_with(next));
                WORDS.contains(&&*part.real) && (is_in_sentence || name.as_str() == part.real)
            };
            found.filter(|name| !is_word(name)).map(|name| (name.range(), in_form_of(name.as_str(), part))).collect()
        };
        self.0.iter().flat_map(of_part).collect()
    }

    fn learn_chinese(&mut self, name: &str, taken: &str) {
        let name = CHINESE_TITLES.split('|').find_map(|title| name.strip_suffix(title)).unwrap_or(name);
        let length = if DOUBLE_SURNAMES.iter().any(|surname| name.starts_with(surname)) { 2 } else { 1 };
        let (surname, given) = name.split_at(name.chars().take(length).map(char::len_utf8).sum());
        let [family, own] = [surname, given].map(regex::escape);
        self.add(surname, &SURNAMES, taken, format!("姓({family})|({family})(?:{CHINESE_TITLES})"));
        if !given.is_empty() {
            let stand_in = self.0.iter().find(|part| part.real == surname).map(|part| part.stand_in);
            self.add(name, stand_in.as_slice(), "", format!("({family}){own}"));
            // One character alone is too often a word.
            let before = if given.chars().count() > 1 { "" } else { &family };
            self.add(&format!("{before} {given}"), &GIVEN_NAMES, taken, format!("{before}({own})"));
        }
    }

    fn learn_english(&mut self, name: &str, taken: &str) {
        for word in name.split([' ', '.', ',']).map(|word| word.trim_end_matches("'s").to_lowercase()) {
            if word.chars().count() > 1 && word.starts_with(char::is_alphabetic) && !TITLES.contains(&&*word) {
                let letters: Vec<_> = word.chars().map(|c| regex::escape(&c.to_string())).collect();
                // It may also be spelled out: R-A-M-A-N.
                let forms = [letters.concat(), letters.join("[-., ]{1,2}")].join("|");
                self.add(&word, &ENGLISH, taken, format!(r"(?i)(?:^|[^\p{{Latin}}])({forms})(?:$|[^\p{{Latin}}])"));
            }
        }
    }

    fn add(&mut self, real: &str, stand_ins: &[&'static str], taken: &str, pattern: String) {
        let is_free = |it: &&&str| !taken.contains(&*fold(it)) && self.0.iter().all(|part| part.stand_in != **it);
        let stand_in = stand_ins.iter().find(is_free).or(stand_ins.last());
        if let (Some(stand_in), Ok(pattern)) = (stand_in, Regex::new(&pattern))
            && !real.is_empty()
            && self.0.iter().all(|part| part.real != real)
        {
            self.0.push(Part { real: real.into(), pattern, stand_in });
        }
    }
}

fn in_form_of(said: &str, part: &Part) -> String {
    if said.is_ascii() && said.len() >= 2 * part.real.len() - 1 {
        part.stand_in.to_uppercase().chars().map(String::from).collect::<Vec<_>>().join("-")
    } else if said.starts_with(char::is_lowercase) {
        part.stand_in.to_lowercase()
    } else {
        part.stand_in.into()
    }
}

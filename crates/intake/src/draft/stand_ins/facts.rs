//! Made-up street addresses, dates of birth and references, which are personal only by what is said around them.

use std::sync::LazyLock;

use jiff::civil::Date;
use language::{Utterance, fold, is_han};
use regex::Regex;

use super::Edit;
use super::numbers::Numbers;
use crate::draft::tools::says_day;

macro_rules! patterns {
    ($($name:ident = $($part:expr),+;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(&[$($part),+].concat()).expect("the pattern is valid"));)*
    };
}

const MONTH: &str = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?";
const NUMERALS: &str = "[0-9零〇一二两三四五六七八九十百千]+";
const PLACE_NAME: &str = r"[\p{Han}--[省市区县镇在是到址住家的]]";
const DOOR: &str = " ?(?:号楼|号院|号|区|期|排|座|弄|栋|幢|单元|楼|层|室)";

patterns! {
    STREET = r"(?i)(?-u:\b)[0-9]{1,5}[a-z]? (?:(?:[a-z'.]+|[0-9]+(?:st|nd|rd|th)) ){1,3}?",
        r"(?:street|st|avenue|ave|road|rd|lane|drive|boulevard|blvd|court|way|place|terrace|circle|crescent)\b",
        r"(?:\.?,? (?:apartment|apt\.?|unit|flat|#) ?[0-9]+[a-z]?\b)?",
        "|(?:", PLACE_NAME, "{2,5}(?:路|街|大道|巷|弄|小区|花园|公寓|苑)",
        "(?: ?", NUMERALS, DOOR, ")+",
        // An estate may be called anything, and is known by the building and the door after it.
        r"|", PLACE_NAME, "{2,8}?(?: ?", NUMERALS, DOOR, "){2,})+[0-9]*";
    NOT_A_STREET = r"(?i) (?:the|a|my|your|our|minutes?|hours?|miles?|blocks?|[ap]\.?m\.?) ";
    // A listing or a branch has an address too, and the agent must still recognise it.
    OWN_STREET = r"(?i)\b(?:live|lives|living|(?:my|our) (?:\w+ )?(?:address|house|home|place)|address (?:is|to)",
        r"|(?:i'm|i am|we're|we are) at|deliver|delivered|ship|send|come to)\b|住|我家|地址|寄|送到|上门";
    ASKS_STREET = r"(?i)\b(?:your (?:\w+ )?address|the address|what address|you live)\b|您的?地址|您家|住址|收货|上门地址|详细地址";
    BIRTH = r"(?i)\b(?:born|birth|birthday|birthdate|dob)\b|出生|生日";
    DATE_WITH_YEAR = r"(?i)(?:", MONTH, r" (?:the )?[a-z0-9-]+|[0-9]+[a-z]* (?:of )?", MONTH, "),? ",
        r"(?:(?:19|20)[0-9]{2}|(?:nineteen|two thousand(?: and)?) (?:oh )?[a-z]+(?:[ -](?:one|two|three|four|five|six|seven|eight|nine)\b)?)",
        r"|(?-u:\b)(?:[0-9]{1,2}[/.-][0-9]{1,2}[/.-](?:19|20)?[0-9]{2}|(?:19|20)[0-9]{2}[/.-][0-9]{1,2}[/.-][0-9]{1,2})(?-u:\b)|",
        NUMERALS, " ?年 ?", NUMERALS, " ?月 ?", NUMERALS, " ?[日号]?";
    REFERENCE_CUE = r"(?i)\b(?:policy|order|account|member|membership|claim|booking|confirmation|reservation|patient|ticket",
        r"|reference|licen[cs]e|passport|insurance|case) (?:number|no\b|id\b|code|#)|单号|卡号|账号|会员号|病历号|编号";
    REFERENCE = r"(?i)(?-u:\b)(?:[a-z]{1,4}-?[0-9]{4,}|[0-9]{5,})[0-9a-z-]*";
}

/// Each detail as it was said, in any case, and its stand-in.
#[derive(Default)]
pub(super) struct Facts {
    known: Vec<(Regex, String)>,
    /// Each date of birth as it was said, and the day of its stand-in.
    births: Vec<(String, usize)>,
}

impl Facts {
    /// `question` is what the agent said before a customer's line, and `None` for a line of the agent's own.
    pub(super) fn learn(&mut self, line: &str, question: Option<&str>, public: &str, numbers: &mut Numbers) {
        let is_cued = |cue: &Regex| cue.is_match(line) || question.is_some_and(|question| cue.is_match(question));
        let found = |pattern: &'static Regex| pattern.find_iter(line).map(|found| found.as_str());
        if is_cued(&ASKS_STREET) || question.is_some() && OWN_STREET.is_match(line) {
            let is_private = |street: &&str| !NOT_A_STREET.is_match(street) && !public.contains(&*fold(street));
            for street in found(&STREET).filter(is_private) {
                let number = self.known.len() + 12;
                let stand_in = if street.contains(is_han) {
                    format!("示例路{number}号")
                } else {
                    format!("{number} Example Street")
                };
                self.add(street, stand_in);
            }
        }
        for date in found(&DATE_WITH_YEAR).filter(|_| is_cued(&BIRTH)) {
            let day = self.known.len() % 12 + 1;
            let stand_in = match date {
                _ if date.contains(is_han) => format!("1990年1月{day}日"),
                _ if date.contains(char::is_alphabetic) => format!("January {day}, 1990"),
                _ => format!("1990-01-{day:02}"),
            };
            self.add(date, stand_in);
            self.births.push((date.into(), day));
        }
        // Longer numbers are found wherever they are, with no cue.
        let is_short = |code: &&str| language::find_personal(code).is_empty();
        for code in found(&REFERENCE).filter(|_| is_cued(&REFERENCE_CUE)).filter(is_short) {
            self.add(code, numbers.other(code));
        }
    }

    pub(super) fn edits(&self, text: &str) -> Vec<Edit> {
        let found = self.known.iter().flat_map(|(real, stand_in)| real.find_iter(text).map(move |it| (it, stand_in)));
        found.map(|(found, stand_in)| (found.range(), stand_in.clone())).collect()
    }

    /// A tool takes a date of birth in ISO form, however it was said.
    pub(super) fn birth_date(&self, argument: &str) -> Option<String> {
        let date: Date = argument.parse().ok()?;
        let (_, day) = self.births.iter().find(|(said, _)| says_day(&Utterance::written(said), date))?;
        Some(format!("1990-01-{day:02}"))
    }

    fn add(&mut self, real: &str, stand_in: String) {
        let is_new = !self.known.iter().any(|(known, _)| known.find(real).is_some_and(|it| it.len() == real.len()));
        // An address may be read back without its last parts.
        let parts = real.split_inclusive(['号', '楼', '栋', '幢', '弄', '元']).map(regex::escape);
        let pattern = parts.rev().reduce(|rest, part| format!("{part}(?:{rest})?")).unwrap_or_default();
        let pattern = Regex::new(&format!("(?i){pattern}")).ok().filter(|_| is_new);
        self.known.extend(pattern.map(|pattern| (pattern, stand_in)));
    }
}

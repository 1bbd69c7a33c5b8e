//! From JavaScript's syntax, with the leniencies of ECMA-262 annex B, to that of the Rust engines.

use super::{
    PatternError,
    class::{Class, Literal},
};
use crate::fold;

const MAX_NESTING: usize = 50;

/// A pattern in the syntax of the engine that can run it.
#[derive(PartialEq, Eq)]
pub(super) struct Translation {
    pub(super) regex: String,
    /// It has a look-around or a backreference.
    pub(super) backtracks: bool,
}

/// Translates `source`, with its literal characters folded if `folding`.
pub(super) fn translate(source: &str, folding: bool) -> Result<Translation, PatternError> {
    let units: Vec<u16> = source.encode_utf16().collect();
    // What `\1`, `\k` and `\b` become depends on the whole pattern, so a first pass surveys it.
    let survey = Parser::new(&units, folding, None).parse()?.1;
    let (regex, survey) = Parser::new(&units, folding, Some(&survey)).parse()?;
    Ok(Translation { regex, backtracks: survey.backtracks })
}

#[derive(Default)]
struct Survey {
    groups: Vec<Group>,
    backtracks: bool,
    lowest_reference: Option<usize>,
}

struct Group {
    name: Option<String>,
    closed: bool,
}

enum Escape {
    Unit(u16),
    Class(Class),
}

struct Parser<'a> {
    units: &'a [u16],
    at: usize,
    folding: bool,
    whole: Option<&'a Survey>,
    seen: Survey,
}

impl<'a> Parser<'a> {
    fn new(units: &'a [u16], folding: bool, whole: Option<&'a Survey>) -> Self {
        let backtracks = whole.is_some_and(|whole| {
            whole.backtracks || whole.lowest_reference.is_some_and(|number| number <= whole.groups.len())
        });
        Self { units, at: 0, folding, whole, seen: Survey { backtracks, ..Survey::default() } }
    }

    fn parse(mut self) -> Result<(String, Survey), PatternError> {
        let regex = self.alternatives(0)?;
        if self.eat(")") { Err(self.error("unmatched )")) } else { Ok((regex, self.seen)) }
    }

    fn alternatives(&mut self, depth: usize) -> Result<String, PatternError> {
        if depth > MAX_NESTING {
            return Err(PatternError::TooComplex(format!("groups are nested more than {MAX_NESTING} deep")));
        }
        let mut regex = String::new();
        while self.peek().is_some_and(|c| c != ')') {
            if self.eat("|") {
                regex.push('|');
            } else {
                regex += &self.term(depth)?;
            }
        }
        Ok(regex)
    }

    fn term(&mut self, depth: usize) -> Result<String, PatternError> {
        if let Some(assertion) = self.assertion() {
            return Ok(assertion.to_owned());
        }
        if let Some(opening) = ["(?=", "(?!", "(?<=", "(?<!"].into_iter().find(|opening| self.eat(opening)) {
            self.seen.backtracks = true;
            let look = format!("{opening}{})", self.group_body(depth)?);
            // A look-ahead may be repeated, which changes nothing unless that makes it optional.
            let repeat = if opening.contains('<') { None } else { self.quantifier()? };
            return Ok(if repeat.is_some_and(|(min, _)| min == 0) { format!("(?:|{look})") } else { look });
        }
        if self.quantifier()?.is_some() {
            return Err(self.error("nothing to repeat"));
        }
        let atom = self.atom(depth)?;
        Ok(match self.quantifier()? {
            Some((_, quantifier)) if !atom.is_empty() => atom + &quantifier,
            _ => atom,
        })
    }

    fn assertion(&mut self) -> Option<&'static str> {
        let written = ["^", "$", r"\b", r"\B"].into_iter().find(|assertion| self.eat(assertion))?;
        Some(match (written, self.seen.backtracks) {
            (r"\b", false) => r"(?-u:\b)",
            (r"\B", false) => r"(?-u:\B)",
            // The backtracking engine has only Unicode word boundaries.
            (r"\b", true) => "(?:(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z])|(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z]))",
            (r"\B", true) => "(?:(?<=[0-9A-Z_a-z])(?=[0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?![0-9A-Z_a-z]))",
            _ => written,
        })
    }

    /// The least number of repeats, and the quantifier's text. A `{` that starts no quantifier is left unread.
    fn quantifier(&mut self) -> Result<Option<(usize, String)>, PatternError> {
        let start = self.at;
        let min = if self.eat("*") || self.eat("?") {
            0
        } else if self.eat("+") {
            1
        } else if self.eat("{")
            && let Some(min) = self.number(10, usize::MAX)
            && let max = self.eat(",").then(|| self.number(10, usize::MAX)).flatten()
            && self.eat("}")
        {
            if max.is_some_and(|max| max < min) {
                return Err(self.error("numbers out of order in {}"));
            }
            min
        } else {
            self.at = start;
            return Ok(None);
        };
        self.eat("?");
        Ok(Some((min, String::from_utf16_lossy(&self.units[start..self.at]))))
    }

    fn atom(&mut self, depth: usize) -> Result<String, PatternError> {
        if self.eat(".") {
            Ok(Class::dot().to_string())
        } else if self.eat("[") {
            Ok(self.class()?.to_string())
        } else if self.eat("(?:") {
            let body = self.group_body(depth)?;
            Ok(if body.is_empty() { body } else { format!("(?:{body})") })
        } else if self.eat("(") {
            self.capture(depth)
        } else if let Some(reference) = self.backreference()? {
            Ok(reference)
        } else {
            Ok(match self.member()? {
                Escape::Class(class) => class.to_string(),
                Escape::Unit(unit) => self.literal(unit),
            })
        }
    }

    fn literal(&mut self, unit: u16) -> String {
        let units = [unit].into_iter().chain(self.units.get(self.at).copied());
        if self.folding
            && let Some(Ok(c)) = char::decode_utf16(units).next()
            && let folded = fold(c.encode_utf8(&mut [0; 4])).into_owned()
            && folded.chars().ne([c])
        {
            self.at += c.len_utf16() - 1;
            return format!("(?:{})", folded.encode_utf16().map(|unit| Literal(unit).to_string()).collect::<String>());
        }
        Literal(unit).to_string()
    }

    fn capture(&mut self, depth: usize) -> Result<String, PatternError> {
        let name = if self.eat("?") { Some(self.group_name()?) } else { None };
        if name.is_some() && self.seen.groups.iter().any(|group| group.name == name) {
            return Err(self.error("duplicate group name"));
        }
        let index = self.seen.groups.len();
        self.seen.groups.push(Group { name, closed: false });
        let body = self.group_body(depth)?;
        self.seen.groups[index].closed = true;
        Ok(format!("({body})"))
    }

    fn group_body(&mut self, depth: usize) -> Result<String, PatternError> {
        let body = self.alternatives(depth + 1)?;
        if self.eat(")") { Ok(body) } else { Err(self.error("unclosed group")) }
    }

    fn group_name(&mut self) -> Result<String, PatternError> {
        if !self.eat("<") {
            return Err(
                self.error("unknown kind of group (flags such as (?i) do not exist, and case is ignored anyway)")
            );
        }
        let mut name = String::new();
        while let Some(c) = self.peek().filter(|&c| c.is_alphanumeric() || matches!(c, '_' | '$')) {
            name.push(c);
            self.at += 1;
        }
        let is_valid = name.starts_with(|c: char| !c.is_ascii_digit()) && self.eat(">");
        if is_valid { Ok(name) } else { Err(self.error("invalid group name")) }
    }

    fn backreference(&mut self) -> Result<Option<String>, PatternError> {
        let start = self.at;
        let groups = self.whole.map_or(&[][..], |whole| &whole.groups);
        let number = if self.eat(r"\k") {
            self.seen.lowest_reference = Some(1);
            if self.has_named_groups() {
                let name = Some(self.group_name()?);
                let index = groups.iter().position(|group| group.name == name);
                Some(index.ok_or_else(|| self.error("no group has this name"))? + 1)
            } else {
                None
            }
        } else if self.eat(r"\")
            && self.peek() != Some('0')
            && let Some(number) = self.number(10, usize::MAX)
        {
            self.seen.lowest_reference = Some(self.seen.lowest_reference.map_or(number, |lowest| lowest.min(number)));
            Some(number).filter(|&number| number <= groups.len())
        } else {
            None
        };
        let Some(number) = number else {
            self.at = start;
            return Ok(None);
        };
        // In JavaScript a reference to a group that has captured nothing matches the empty text.
        let is_closed = self.seen.groups.get(number - 1).is_some_and(|group| group.closed);
        Ok(Some(if is_closed { format!(r"(?:(?({number})\k<{number}>|))") } else { String::new() }))
    }

    fn class(&mut self) -> Result<Class, PatternError> {
        let is_negated = self.eat("^");
        let mut class = Class::default();
        while !self.eat("]") {
            let mut members = vec![self.class_member()?];
            if !self.is_next("-]") && self.eat("-") {
                members.extend([Escape::Unit(b'-'.into()), self.class_member()?]);
            }
            if let [Escape::Unit(first), _, Escape::Unit(last)] = members[..] {
                if first > last {
                    return Err(self.error("range out of order in []"));
                }
                class.add_range(first, last, self.folding);
                continue;
            }
            for member in members {
                match member {
                    Escape::Unit(unit) => class.add_range(unit, unit, self.folding),
                    Escape::Class(other) => class.add(other),
                }
            }
        }
        Ok(if is_negated { class.negated() } else { class })
    }

    fn class_member(&mut self) -> Result<Escape, PatternError> {
        if self.peek().is_none() {
            return Err(self.error("unclosed ["));
        }
        if self.eat(r"\b") {
            return Ok(Escape::Unit(0x08));
        }
        self.control(|c| c.is_ascii_digit() || c == '_').map_or_else(|| self.member(), Ok)
    }

    /// A character or an escape that means the same inside and outside a class.
    fn member(&mut self) -> Result<Escape, PatternError> {
        if let Some(control) = self.control(|c| c.is_ascii_alphabetic()) {
            return Ok(control);
        }
        let is_escape = !self.is_next(r"\c") && self.eat(r"\");
        let Some(c) = self.peek() else { return Err(self.error(r"\ at the end")) };
        if is_escape && let Some(octal) = self.number(8, if c < '4' { 3 } else { 2 }) {
            return Ok(Escape::Unit(octal as u16));
        }
        let unit = self.units[self.at];
        self.at += 1;
        Ok(Escape::Unit(match c {
            _ if !is_escape => unit,
            't' => 0x09,
            'n' => 0x0a,
            'v' => 0x0b,
            'f' => 0x0c,
            'r' => 0x0d,
            'x' => self.hexadecimal(2).unwrap_or(unit),
            'u' => self.hexadecimal(4).unwrap_or(unit),
            'k' if self.has_named_groups() => return Err(self.error("invalid escape")),
            _ => return Ok(Class::escaped(c).map_or(Escape::Unit(unit), Escape::Class)),
        }))
    }

    fn control(&mut self, is_allowed: fn(char) -> bool) -> Option<Escape> {
        let letter = u8::try_from(*self.units.get(self.at + 2)?).ok()?;
        (is_allowed(letter.into()) && self.eat(r"\c")).then(|| {
            self.at += 1;
            Escape::Unit((letter % 32).into())
        })
    }

    fn hexadecimal(&mut self, length: usize) -> Option<u16> {
        let start = self.at;
        let unit = self.number(16, length).filter(|_| self.at - start == length);
        if unit.is_none() {
            self.at = start;
        }
        unit.map(|unit| unit as u16)
    }

    fn number(&mut self, radix: u32, most_digits: usize) -> Option<usize> {
        let (start, mut number) = (self.at, 0_usize);
        while self.at - start < most_digits
            && let Some(digit) = self.peek().and_then(|c| c.to_digit(radix))
        {
            number = number.saturating_mul(radix as usize).saturating_add(digit as usize);
            self.at += 1;
        }
        (self.at > start).then_some(number)
    }

    fn has_named_groups(&self) -> bool {
        self.whole.is_some_and(|whole| whole.groups.iter().any(|group| group.name.is_some()))
    }

    fn peek(&self) -> Option<char> {
        self.units.get(self.at).map(|&unit| char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn is_next(&self, ascii: &str) -> bool {
        self.units[self.at..].iter().copied().take(ascii.len()).eq(ascii.bytes().map(u16::from))
    }

    fn eat(&mut self, ascii: &str) -> bool {
        let is_next = self.is_next(ascii);
        self.at += if is_next { ascii.len() } else { 0 };
        is_next
    }

    fn error(&self, problem: &'static str) -> PatternError {
        let position = char::decode_utf16(self.units[..self.at].iter().copied()).count();
        PatternError::Syntax { problem, position }
    }
}

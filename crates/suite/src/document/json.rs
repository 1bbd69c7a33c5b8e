use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{Content, MAX_DEPTH, Member, Node, ScenarioSink, SyntaxError};

pub(super) fn parse<'a>(text: &'a str, sink: ScenarioSink<'_, 'a>) -> Result<Node<'a>, SyntaxError> {
    let mut reader = Reader { text, json: Jiter::new(text.as_bytes()), sink };
    let root = reader.node(0, false).and_then(|root| Ok(reader.json.finish().map(|()| root)?));
    root.map_err(|error| SyntaxError { help: error.help.or_else(|| help_at(text, error.offset)), ..error })
}

struct Reader<'s, 'a> {
    text: &'a str,
    json: Jiter<'a>,
    sink: ScenarioSink<'s, 'a>,
}

impl<'a> Reader<'_, 'a> {
    fn node(&mut self, depth: usize, is_scenarios: bool) -> Result<Node<'a>, SyntaxError> {
        let peek = self.json.peek()?;
        let start = self.json.current_index();
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        let content = match peek {
            Peek::Null => self.json.known_null().map(|()| Content::Null)?,
            Peek::True | Peek::False => Content::Bool(self.json.known_bool(peek)?),
            Peek::String => Content::Text(unescaped(self.text, start + 1, self.json.known_str()?)),
            Peek::Array => Content::List(self.items(depth, is_scenarios)?),
            Peek::Object => Content::Map(self.members(depth)?),
            _ => {
                self.json.known_skip(peek)?;
                let number = self.text[start..self.json.current_index()].parse();
                Content::Number(number.map_err(|_| SyntaxError::new(start, "the number is out of range"))?)
            }
        };
        Ok(Node { span: start as u32..self.json.current_index() as u32, content })
    }

    fn items(&mut self, depth: usize, is_scenarios: bool) -> Result<Vec<Node<'a>>, SyntaxError> {
        let mut items = Vec::new();
        let mut next = self.json.known_array()?;
        while next.is_some() {
            let item = self.node(depth + 1, false)?;
            if is_scenarios {
                (self.sink)(&item);
            } else {
                items.push(item);
            }
            next = self.json.array_step()?;
        }
        Ok(items)
    }

    fn members(&mut self, depth: usize) -> Result<Vec<Member<'a>>, SyntaxError> {
        let mut members = Vec::new();
        let mut before = self.json.current_index();
        let mut next = self.json.known_object()?;
        while let Some(key) = next {
            let quote = before + self.text.as_bytes()[before..].iter().take_while(|&&byte| byte != b'"').count();
            let key = unescaped(self.text, quote + 1, key);
            let key_span = quote as u32..(quote + key.len() + 2) as u32;
            let value = self.node(depth + 1, depth == 0 && key == "scenarios")?;
            members.push(Member { key, key_span, value });
            before = self.json.current_index();
            next = self.json.next_key()?;
        }
        Ok(members)
    }
}

/// Borrows a string from the file when it was written there with no escapes.
fn unescaped<'a>(text: &'a str, start: usize, decoded: &str) -> Cow<'a, str> {
    match text.get(start..start + decoded.len()) {
        Some(written) if written == decoded => Cow::Borrowed(written),
        _ => Cow::Owned(decoded.into()),
    }
}

impl From<JiterError> for SyntaxError {
    fn from(error: JiterError) -> Self {
        let help = match error.error_type {
            JiterErrorType::JsonError(JsonErrorType::TrailingComma) => Some("remove the comma before this"),
            JiterErrorType::JsonError(JsonErrorType::InvalidEscape) => {
                Some(r"a backslash is written twice in JSON, as in `\\d+`")
            }
            _ => None,
        };
        Self { offset: error.index, message: format!("not valid JSON: {}", error.error_type), help }
    }
}

/// Names the slips that people make when they type JSON by hand.
fn help_at(text: &str, offset: usize) -> Option<&'static str> {
    match text.get(offset..)?.chars().next()? {
        '/' | '#' => Some(r#"JSON has no comments: use a key such as "_note", or write the suite as YAML"#),
        '\'' | '“' | '”' | '‘' | '’' => Some(r#"JSON needs straight double quotes: ""#),
        '，' | '：' => Some("this is full-width punctuation: JSON needs `,` and `:`"),
        '\u{a0}' | '\u{3000}' | '\u{200b}' | '\u{feff}' => Some("this is a special space: retype it as a plain one"),
        _ => None,
    }
}

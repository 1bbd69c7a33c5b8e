//! JSON and YAML as one tree whose nodes know where they were written.

mod json;
mod yaml;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use serde_json::{Number, Value};

const MAX_DEPTH: usize = 64;

/// Takes each item of the root's `scenarios` list as it is parsed, so that a large suite is never in memory twice.
pub(crate) type ScenarioSink<'s, 'a> = &'s mut dyn FnMut(&Node<'a>);

#[derive(Debug, Clone)]
pub(crate) struct Node<'a> {
    pub(crate) span: Range<u32>,
    pub(crate) content: Content<'a>,
}

#[derive(Debug, Clone)]
pub(crate) enum Content<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
    /// An unquoted YAML scalar: `0123` is a number or text, whichever its key calls for.
    Bare(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<Member<'a>>),
}

#[derive(Debug, Clone)]
pub(crate) struct Member<'a> {
    pub(crate) key: Cow<'a, str>,
    pub(crate) key_span: Range<u32>,
    pub(crate) value: Node<'a>,
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub(crate) offset: usize,
    pub(crate) message: String,
    pub(crate) help: Option<&'static str>,
}

impl SyntaxError {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), help: None }
    }

    fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// Parses a file's text. Items given to `sink` are left out of the tree.
pub(crate) fn parse<'a>(path: &Path, text: &'a str, sink: ScenarioSink<'_, 'a>) -> Result<Node<'a>, SyntaxError> {
    if text.trim().is_empty() {
        Err(SyntaxError::new(0, "the file is empty"))
    } else if text.trim_start().starts_with("```") {
        Err(SyntaxError::new(0, "the file starts with a Markdown code fence: remove the ``` lines"))
    } else if has_extension(path, &["yaml", "yml"]) {
        yaml::parse(text, sink)
    } else {
        json::parse(text, sink)
    }
}

impl Node<'_> {
    pub(crate) fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) | Content::Bare(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<Number> {
        match &self.content {
            Content::Number(number) => Some(number.clone()),
            Content::Bare(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        match &self.content {
            Content::Bool(value) => Some(*value),
            Content::Bare(text) => text.to_ascii_lowercase().parse().ok(),
            _ => None,
        }
    }

    pub(crate) fn members(&self) -> Option<&[Member<'_>]> {
        match &self.content {
            Content::Map(members) => Some(members),
            _ => None,
        }
    }

    pub(crate) fn to_value(&self) -> Value {
        match &self.content {
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Map(members) => members.iter().map(|member| (&*member.key, member.value.to_value())).collect(),
            _ => (self.as_bool().map(Value::from))
                .or_else(|| self.as_number().map(Value::from))
                .or_else(|| self.as_text().map(Value::from))
                .unwrap_or_default(),
        }
    }

    /// What the node is, for a message that says what was expected instead.
    pub(crate) fn describe(&self) -> String {
        match &self.content {
            Content::Null => "nothing".into(),
            Content::Bool(value) => format!("`{value}`"),
            Content::Number(number) => format!("the number {number}"),
            Content::Text(text) | Content::Bare(text) => format!("the text {text:?}", text = format!("{text:.40}")),
            Content::List(_) => "a list".into(),
            Content::Map(_) => "an object".into(),
        }
    }
}

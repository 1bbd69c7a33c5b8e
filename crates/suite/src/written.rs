//! A suite or a merchant as its author wrote it, for commands that copy from a file or add to it.

use std::path::Path;

use serde_json::Value;

use crate::document::{self, Content, Node, has_extension};

/// The keys under which an unquoted YAML scalar such as `599` is text.
const TEXT_KEYS: &[&str] = &[
    "id",
    "name",
    "title",
    "description",
    "businessRisk",
    "tags",
    "merchant",
    "user",
    "dtmf",
    "audio",
    "persona",
    "goal",
    "phrases",
    "pattern",
    "criteria",
    "path",
    "voicemail",
    "from",
    "to",
    "assistantId",
    "params",
    "reason",
    "opening",
    "when",
    "say",
    "until",
    "after",
];
/// The keys under which it is whatever it looks like, at any depth.
const DATA_KEYS: &[&str] = &["arguments", "value", "facts", "variables", "where", "requiresManualConfirm"];

/// The text of a JSON or YAML file. Its methods give `None` for one that does not parse, which loading would explain.
#[derive(Debug, Clone, Copy)]
pub struct Written<'a> {
    /// The file, whose extension tells its format.
    pub path: &'a Path,
    /// What it holds.
    pub text: &'a str,
}

impl Written<'_> {
    /// The suite, with nothing inherited, expanded or left out.
    pub fn suite(self) -> Option<Value> {
        let mut scenarios = Vec::new();
        let root = document::parse(self.path, self.text, &mut |node| scenarios.push(value(node, false))).ok()?;
        let mut suite = value(&root, false);
        suite.get_mut("scenarios")?.as_array_mut()?.append(&mut scenarios);
        Some(suite)
    }

    /// The merchant, with any notes that it holds.
    pub fn merchant(self) -> Option<Value> {
        document::parse(self.path, self.text, &mut |_| {}).ok().map(|root| value(&root, true))
    }

    /// The suite's text with one more scenario at the end of its list. Its layout and its comments stay as they are.
    pub fn with_scenario(self, scenario: &Value) -> Option<String> {
        let root = document::parse(self.path, self.text, &mut |_| {}).ok()?;
        let members = root.members()?;
        let key = members.iter().find(|member| member.key == "scenarios")?.key_span.start as usize;
        let later_keys = members.iter().map(|member| member.key_span.start as usize).filter(|&start| start > key);
        let list = &self.text[key..later_keys.min().unwrap_or(self.text.len())];
        let is_blank = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let first_item = list.lines().skip(1).find(|line| !is_blank(line)).unwrap_or_default();
        let indent = &first_item[..first_item.len() - first_item.trim_start().len()];
        let (kept, added) = if first_item.trim_start().starts_with('-') {
            // A comment at the left margin is about the next key.
            let is_outside = |line: &&str| line.trim().is_empty() || line.starts_with('#');
            let after: usize = list.split_inclusive('\n').rev().take_while(is_outside).map(str::len).sum();
            let kept = &list[..list.len() - after];
            let item = indented(&yaml(&Value::Array(vec![scenario.clone()])), indent);
            (kept, if kept.ends_with('\n') { item } else { format!("\n{item}") })
        } else {
            (list[..list.rfind(']')?].trim_end(), format!(",\n{}", indented(&format!("{scenario:#}"), indent)))
        };
        let added = if self.text.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
        let (before, after) = self.text.split_at(key + kept.len());
        let text = [before, &added, after].concat();

        let mut expected = self.suite()?;
        expected["scenarios"].as_array_mut()?.push(scenario.clone());
        (Written { text: &text, ..self }.suite()? == expected).then_some(text)
    }

    /// The text of a new file at `path`, in the format that its extension names.
    pub fn text_of(path: &Path, document: &Value) -> String {
        if has_extension(path, &["yaml", "yml"]) { yaml(document) } else { format!("{document:#}\n") }
    }
}

fn value(node: &Node<'_>, is_text: bool) -> Value {
    match &node.content {
        Content::Bare(text) if is_text => text.as_ref().into(),
        Content::List(items) => items.iter().map(|item| value(item, is_text)).collect(),
        Content::Map(members) => (members.iter())
            .map(|member| match &*member.key {
                key @ ("vars" | "cases") => (key, variables(&member.value)),
                key if DATA_KEYS.contains(&key) => (key, member.value.to_value()),
                key => (key, value(&member.value, is_text || TEXT_KEYS.contains(&key))),
            })
            .collect(),
        _ => node.to_value(),
    }
}

/// A variable is a number only if that loses nothing: `1.50` is text.
fn variables(node: &Node<'_>) -> Value {
    match (&node.content, node.to_value()) {
        (Content::Bare(text), Value::Number(number)) if number.to_string() != *text => text.as_ref().into(),
        (Content::List(items), _) => items.iter().map(variables).collect(),
        (Content::Map(members), _) => members.iter().map(|member| (&*member.key, variables(&member.value))).collect(),
        (_, value) => value,
    }
}

/// Objects become blocks. Everything else is written as JSON, which YAML reads alike.
fn yaml(value: &Value) -> String {
    fn is_block(value: &Value) -> bool {
        value.as_object().is_some_and(|members| !members.is_empty())
            || value.as_array().is_some_and(|items| items.iter().any(is_block))
    }
    let member = |(key, value): (&String, &Value)| {
        let is_plain =
            key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let key = if is_plain { key.clone() } else { Value::from(key.as_str()).to_string() };
        if is_block(value) { format!("{key}:\n{}", indented(&yaml(value), "  ")) } else { format!("{key}: {value}\n") }
    };
    match value {
        Value::Object(members) if is_block(value) => members.iter().map(member).collect(),
        Value::Array(items) if is_block(value) => {
            items.iter().map(|item| format!("- {}", indented(&yaml(item), "  ").trim_start())).collect()
        }
        _ => format!("{value}\n"),
    }
}

fn indented(text: &str, indent: &str) -> String {
    text.split_inclusive('\n').flat_map(|line| [indent, line]).collect()
}

//! One past call, whatever it was read from.

use record::Role;
use serde::Serialize;
use serde_json::Value;
use suite::{Industry, Source};

/// What was said and done in a call, in order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Transcript {
    /// The call's id, if the file gives one.
    pub id: Option<String>,
    /// Where the customer came from, likewise.
    pub source: Option<Source>,
    /// The business's industry, likewise.
    pub industry: Option<Industry>,
    /// Who said what.
    pub lines: Vec<Line>,
    /// The call went on with whoever it was transferred to. That part is left out, as it is not the agent's.
    pub ends_at_transfer: bool,
    /// `None` if the file does not show whether any tool was called.
    pub tools: Option<Vec<ToolCall>>,
}

/// What one speaker said.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// Who spoke.
    pub role: Role,
    /// The words, on one line.
    pub text: String,
}

/// A tool that the agent called. It serialises as an entry of a reply's `tools`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ToolCall {
    /// The tool's name.
    pub name: String,
    /// Parsed, if the file holds them as JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    /// What the tool answered, parsed likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// How many lines came before it.
    #[serde(skip)]
    pub after_lines: usize,
}

/// A message of the customer's, and what the agent made of it. Messages in a row share their answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Turn<'a> {
    /// The customer's words.
    pub customer: &'a str,
    /// All that the agent said before the customer spoke again, or `None` if the call ended first.
    pub reply: Option<String>,
    /// The tools that it called meanwhile.
    pub tools: Vec<&'a ToolCall>,
}

impl Transcript {
    /// A turn for each of the customer's messages. The greeting is in none, as nobody asked for it.
    pub fn turns(&self) -> Vec<Turn<'_>> {
        let mut runs = self.lines.chunk_by(|a, b| a.role == b.role).peekable();
        let mut calls = self.tools.iter().flatten().peekable();
        let mut done = runs.next_if(|run| run[0].role == Role::Assistant).map_or(0, <[_]>::len);
        while calls.next_if(|call| call.after_lines <= done).is_some() {}
        let mut turns = Vec::new();
        while let Some(asked) = runs.next() {
            let answer = runs.next();
            done += asked.len() + answer.map_or(0, <[_]>::len);
            let reply = answer.map(|lines| lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "));
            let tools: Vec<_> = std::iter::from_fn(|| calls.next_if(|call| call.after_lines <= done)).collect();
            turns.extend(asked.iter().map(|line| Turn {
                customer: &line.text,
                reply: reply.clone(),
                tools: tools.clone(),
            }));
        }
        turns
    }
}

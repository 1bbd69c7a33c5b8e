//! Reads a call that is written as lines of `Speaker: words`.

use record::Role;

/// `None` marks the lines of systems and tools, which nobody heard.
const LABELS: [(Option<Role>, &[&str]); 3] = [
    (Some(Role::Customer), &["customer", "user", "caller", "client", "客户", "用户", "来电客户"]),
    (Some(Role::Assistant), &["assistant", "agent", "bot", "voice agent", "ai", "助手", "客服", "坐席", "机器人"]),
    (None, &["system", "tool", "function", "系统", "工具"]),
];

/// What was said in a call, in order.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    /// At least one is the customer's.
    pub lines: Vec<Line>,
}

/// What one speaker said.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// Who spoke.
    pub role: Role,
    /// The words, on one line.
    pub text: String,
}

/// The text is not a transcript that we can read.
#[derive(Debug, thiserror::Error)]
#[error("no line is the customer's: start each line with its speaker, as in `Customer: …` and `Agent: …`")]
pub struct NoCustomer;

impl Transcript {
    /// Reads labelled text. A line with no label continues the one before it.
    pub fn parse(text: &str) -> Result<Self, NoCustomer> {
        // A call is often copied from a terminal, colours and all.
        let text = anstream::adapter::strip_str(text).to_string();
        let mut said = Vec::<(Option<Role>, String)>::new();
        for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
            match (labelled(line), said.last_mut()) {
                (Some((role, words)), _) => said.push((role, words.into())),
                (None, Some((_, words))) => words.extend([if words.is_empty() { "" } else { " " }, line]),
                (None, None) => {}
            }
        }
        let heard = said.into_iter().filter(|(_, text)| !text.is_empty());
        let lines: Vec<_> = heard.filter_map(|(role, text)| Some(Line { role: role?, text })).collect();
        lines.iter().any(|line| line.role == Role::Customer).then_some(Self { lines }).ok_or(NoCustomer)
    }
}

fn labelled(line: &str) -> Option<(Option<Role>, &str)> {
    let line = after_timestamp(line.trim_start_matches(['-', '*', '>', '•', ' '])).trim_start_matches('*');
    let mut labels = LABELS.iter().flat_map(|(role, labels)| labels.iter().map(move |label| (*role, label)));
    labels.find_map(|(role, label)| {
        let (written, rest) = line.split_at_checked(label.len())?;
        let rest = after_timestamp(written.eq_ignore_ascii_case(label).then_some(rest)?.trim_start_matches('*'));
        // "AI-powered" is not the AI speaking.
        let after_dash = || rest.strip_prefix(['-', '–', '—']).filter(|words| words.starts_with(char::is_whitespace));
        let words = rest.strip_prefix([':', '：']).or_else(after_dash)?;
        Some((role, words.strip_prefix("**").unwrap_or(words).trim()))
    })
}

/// Skips `[00:04]`, `(10:15 AM)`, `00:01:02.500` or `2026-01-05 10:00:00 -`.
fn after_timestamp(text: &str) -> &str {
    let text = text.trim_start();
    let has_time = |stamp: &str| stamp.starts_with(|c: char| c.is_ascii_digit()) && stamp.contains(':');
    let bracketed = text.strip_prefix(['[', '(', '（', '【']).and_then(|rest| rest.split_once([']', ')', '）', '】']));
    let bare = text.split_at(text.find(|c: char| !c.is_ascii_digit() && !":.,-/ ".contains(c)).unwrap_or(text.len()));
    match bracketed.unwrap_or(bare) {
        (stamp, rest) if has_time(stamp) => rest.trim_start(),
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        Transcript::parse(text).unwrap().lines.iter().map(|line| format!("{:?}|{}", line.role, line.text)).collect()
    }

    #[test]
    fn labels_are_read_however_they_are_dressed() {
        for line in [
            "Customer: Hi",
            "  CALLER ： Hi",
            "user - Hi",
            "[00:04] Customer: Hi",
            "2026-01-05 10:00:00 - Client: Hi",
            "Customer (00:04): Hi",
            "**Customer:** Hi",
            "- **Customer**: Hi",
            "\u{1b}[32mCustomer:\u{1b}[0m Hi",
            "来电客户：Hi",
            "Customer:\r\nHi",
        ] {
            assert_eq!(read(line), ["Customer|Hi"], "{line}");
        }
    }

    #[test]
    fn wrapped_lines_stay_with_their_speaker_and_system_lines_are_dropped() {
        let call = "Call notes\nCustomer: Is it\nAI-powered?\nSystem: lookup\n  still the lookup\nVoice agent: Yes.";
        assert_eq!(read(call), ["Customer|Is it AI-powered?", "Assistant|Yes."]);
    }

    #[test]
    fn a_call_with_no_customer_is_refused() {
        assert!(Transcript::parse("Agent: Hello?\nSpeaker 2: Hi").is_err());
    }
}

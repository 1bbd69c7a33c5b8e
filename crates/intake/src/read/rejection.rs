//! Why a record is not a call.

use std::fmt;

use language::Locale;

use super::json::MAX_RECORD_MB;

language::catalogue! {
    not_json(detail) => "not valid JSON: {detail}", "不是有效的 JSON：{detail}";
    not_object => "not an object", "不是对象";
    too_large(limit) => "larger than the limit of {limit} MB", "超过 {limit} MB 的上限";
    field_count(found, expected) => "it has {found} fields and the header has {expected}; put quotes around text that holds the separator",
        "有 {found} 个字段，而表头有 {expected} 个；含分隔符的文字需加引号";
    unclosed_quote => "a quote is never closed, so the rest of the file is lost in it", "引号没有闭合，文件的其余部分都被包含其中";
    rounded_id => "a spreadsheet has rounded its id; export it again with that column as text", "通话 ID 被表格软件舍入；请把该列设为文本后重新导出";
    no_speaker => "a message has no speaker", "有一条消息没有说话人";
    no_messages => "no message of a customer or an agent; expected lines that start with \"Customer:\" and \"Agent:\", a list of messages, or columns such as speaker and text",
        "没有客户或客服的消息；应为“客户：…”和“客服：…”这样的行、消息列表，或 speaker 和 text 等列";
    unknown_speakers(names) => "cannot tell who is the agent among the speakers ({names}): name one with --agent-speaker, or take the colon from a label that is no speaker",
        "无法判断哪位说话人是客服（{names}）：请用 --agent-speaker 指定；若并非说话人，请去掉其后的冒号";
    unknown_customer(names) => "cannot tell which speaker is the customer ({names}): start their lines with \"Customer:\"",
        "无法判断哪位说话人是客户（{names}）：请在其行首写上“客户：”";
    several_calls => "a heading starts another call: put each call in a file or a record of its own", "有标题表示另一通电话的开始：请把每通电话放在单独的文件或记录中";
    mid_call => "a webhook from before the end of its call", "通话结束之前发出的 webhook";
    repeated => "a second webhook for the same call", "同一通话的重复 webhook";
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Rejection {
    NotJson(Box<str>),
    NotObject,
    TooLarge,
    FieldCount { found: usize, expected: usize },
    UnclosedQuote,
    RoundedId,
    NoSpeaker,
    NoMessages,
    UnknownSpeakers(Box<str>),
    UnknownCustomer(Box<str>),
    SeveralCalls,
    MidCall,
    Repeated,
}

impl Rejection {
    /// Whether words may have been lost with the record.
    pub(super) fn is_damage(&self) -> bool {
        !matches!(self, Self::NoMessages | Self::MidCall | Self::Repeated)
    }

    pub(crate) fn describe(&self, locale: Locale) -> String {
        let say = Messages(locale);
        match self {
            Self::NotJson(detail) => say.not_json(detail),
            Self::NotObject => say.not_object().into(),
            Self::TooLarge => say.too_large(MAX_RECORD_MB),
            Self::FieldCount { found, expected } => say.field_count(found, expected),
            Self::UnclosedQuote => say.unclosed_quote().into(),
            Self::RoundedId => say.rounded_id().into(),
            Self::NoSpeaker => say.no_speaker().into(),
            Self::NoMessages => say.no_messages().into(),
            Self::UnknownSpeakers(names) => say.unknown_speakers(names),
            Self::UnknownCustomer(names) => say.unknown_customer(names),
            Self::SeveralCalls => say.several_calls().into(),
            Self::MidCall => say.mid_call().into(),
            Self::Repeated => say.repeated().into(),
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Locale::En))
    }
}

impl serde::Serialize for Rejection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

//! What is wrong with a row of a manifest.

use language::Locale;

language::catalogue! {
    missing_column => "the column is missing", "缺少这一列";
    repeated_column => "the column is there twice", "这一列重复出现";
    unknown_column => "the column is unknown, and is ignored", "未知的列，已忽略";
    field_count(found, expected) => "the row has {found} fields and the header has {expected}", "该行有 {found} 个字段，而表头有 {expected} 个";
    blank => "a value is required", "不能为空";
    repeated_id(line) => "line {line} has the same id", "与第 {line} 行的 ID 重复";
    not_one_of(value, choices) => "“{value}” is not one of: {choices}", "“{value}”不是以下取值之一：{choices}";
    not_date(value) => "“{value}” is not a real date; write it as YYYY-MM-DD", "“{value}”不是真实的日期；请写成 YYYY-MM-DD";
    not_seconds(value) => "“{value}” is not a whole number of seconds above 0", "“{value}”不是大于 0 的整数秒";
    kept_without_consent => "a recording cannot be kept while its consent is unknown", "授权状态未知的录音不能保留";
    unusable_candidate => "an unusable recording cannot be a regression candidate", "不可用的录音不能作为回归候选";
    discarded_candidate => "a discarded recording cannot be a regression candidate", "已丢弃的录音不能作为回归候选";
    holds_url => "the cell holds a URL: keep the manifest private", "单元格含有链接：请勿外传这份清单";
}

/// An error or a warning.
#[derive(Debug)]
pub(super) struct Issue {
    pub(super) line: u64,
    pub(super) id: String,
    pub(super) field: String,
    pub(super) fault: Fault,
}

#[derive(Debug)]
pub(super) enum Fault {
    MissingColumn,
    RepeatedColumn,
    UnknownColumn,
    FieldCount { found: usize, expected: usize },
    Blank,
    RepeatedId { first_line: u64 },
    NotOneOf(String, &'static str),
    NotDate(String),
    NotSeconds(String),
    KeptWithoutConsent,
    UnusableCandidate,
    DiscardedCandidate,
    HoldsUrl,
}

impl Issue {
    /// Otherwise it is a warning.
    pub(super) fn is_error(&self) -> bool {
        !matches!(self.fault, Fault::UnknownColumn | Fault::HoldsUrl)
    }

    pub(super) fn describe(&self, locale: Locale) -> String {
        let say = Messages(locale);
        match &self.fault {
            Fault::MissingColumn => say.missing_column().into(),
            Fault::RepeatedColumn => say.repeated_column().into(),
            Fault::UnknownColumn => say.unknown_column().into(),
            Fault::FieldCount { found, expected } => say.field_count(found, expected),
            Fault::Blank => say.blank().into(),
            Fault::RepeatedId { first_line } => say.repeated_id(first_line),
            Fault::NotOneOf(value, choices) => say.not_one_of(value, choices),
            Fault::NotDate(value) => say.not_date(value),
            Fault::NotSeconds(value) => say.not_seconds(value),
            Fault::KeptWithoutConsent => say.kept_without_consent().into(),
            Fault::UnusableCandidate => say.unusable_candidate().into(),
            Fault::DiscardedCandidate => say.discarded_candidate().into(),
            Fault::HoldsUrl => say.holds_url().into(),
        }
    }
}

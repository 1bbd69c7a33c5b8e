//! A checked manifest as a page to share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use language::Locale;

use super::{Issue, Recording, Recordings};
use crate::shown_id::shown_id;

language::catalogue! {
    title => "Recording intake", "录音清点";
    colon => ": ", "：";
    total => "Recordings", "录音数";
    ready => "Ready regression candidates", "可用的回归候选";
    issues => "Issues", "问题";
    issue_counts(errors, warnings) => "{errors} errors, {warnings} warnings", "{errors} 个错误，{warnings} 个警告";
    usefulness => "Usefulness", "用途";
    business_type => "Business type", "业务类型";
    risk_tag => "Risk tag", "风险标签";
    quality => "Quality", "音质";
    role_hint => "Role hint", "角色提示";
    counts => "Counts", "分布";
    ready_columns => "Recording | Business type | Main pattern | Next action", "录音 | 业务类型 | 主要模式 | 下一步";
    issue_columns => "Level | Line | Recording | Field | Problem", "级别 | 行 | 录音 | 字段 | 说明";
    transcribe => "Transcribe it", "转写";
    sanitize => "Sanitize the transcript", "给转写稿脱敏";
    review => "Review the transcript", "复核转写稿";
    draft => "Draft a regression", "起草回归用例";
    error => "error", "错误";
    warning => "warning", "警告";
    none => "None.", "无。";
    privacy => "No audio was fetched, and this page holds no links or notes. Keep the manifest and the recordings private.",
        "未下载任何音频，本页也不含链接和备注。清单和录音请勿外传。";
}

#[derive(Template)]
#[template(path = "recordings.md")]
struct Page<'a> {
    it: &'a Recordings,
    say: Messages,
    counts: [(&'static str, String); 5],
}

impl Recordings {
    /// For people, with no URL in it.
    pub fn markdown(&self, locale: Locale) -> String {
        let say = Messages(locale);
        let columns = [
            (say.usefulness(), "usefulness"),
            (say.business_type(), "business_type"),
            (say.risk_tag(), "risk_tag"),
            (say.quality(), "quality"),
            (say.role_hint(), "turn_role_hint"),
        ];
        Page { it: self, say, counts: columns.map(|(label, column)| (label, self.counts(column))) }.to_string() + "\n"
    }

    /// "keep 3, maybe 1".
    fn counts(&self, column: &str) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for (_, choice) in self.rows.iter().flat_map(|row| &row.choices).filter(|(name, _)| *name == column) {
            *counts.entry(choice).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.iter().map(|(choice, count)| format!("{choice} {count}")).collect::<Vec<_>>().join(", ")
    }
}

impl Messages {
    fn next_action(self, recording: &Recording) -> &'static str {
        match recording.get("transcript_status") {
            "draft" => self.sanitize(),
            "sanitized" => self.review(),
            "reviewed" => self.draft(),
            _ => self.transcribe(),
        }
    }

    fn level(self, issue: &Issue) -> &'static str {
        if issue.is_error() { self.error() } else { self.warning() }
    }
}

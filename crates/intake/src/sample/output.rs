//! A sample as transcripts to work on, and as a summary to share.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use askama::Template;
use language::{Locale, mask_personal};
use record::{Role, Secrets};
use report::files;
use report::render::escape::markdown_name;

use super::{Rejected, Sample};
use crate::shown_id::{is_shareable, shown_id};

/// In bytes, well within what any file system takes.
const LONGEST_NAME: usize = 120;
const ROWS_SHOWN: usize = 50;

language::catalogue! {
    title => "Call sample", "通话抽样";
    colon => ": ", "：";
    seed => "Seed", "随机种子";
    sizes => "Selected", "已选";
    selected(selected, total, size) => "{selected} of {total} calls, with a sample size of {size}", "{total} 通中的 {selected} 通，样本量为 {size}";
    tags => "Risk tags", "风险标签";
    tag => "Tag", "标签";
    calls => "Calls", "通话数";
    selected_calls => "Selected calls", "抽中的通话";
    call_columns => "Call | Risk tags | Customer turns | Agent turns | Provider | Started | Source | Industry | Transcript",
        "通话 | 风险标签 | 客户轮次 | 客服轮次 | 平台 | 开始时间 | 来源 | 行业 | 转写文件";
    rejected => "Rejected records", "被拒绝的记录";
    record => "Record", "记录序号";
    reason => "Reason", "原因";
    none => "None.", "无。";
    left_out(count) => "Not shown: {count}. The manifest has them all.", "另有 {count} 条未列出，完整列表见清单文件。";
    privacy => "This page holds nothing that was said on a call. The transcripts do: keep them private.",
        "本页不含任何通话内容。转写文件含有通话内容，请勿外传。";
}

#[derive(Template)]
#[template(path = "call_sample.md")]
struct Page<'a> {
    it: &'a Sample,
    say: Messages,
}

impl Sample {
    /// Gives each call a file of its own in `folder`, other than those `in_use`, and returns its path and text.
    pub fn place_transcripts(&mut self, folder: &Path, in_use: &[&PathBuf]) -> Vec<(PathBuf, String)> {
        // Some file systems do not tell capitals from small letters.
        let mut taken = HashSet::new();
        let files = self.selected_calls.iter_mut().map(|call| {
            let stem = file_stem(&call.id);
            let numbered = |number| if number == 1 { format!("{stem}.txt") } else { format!("{stem}_{number}.txt") };
            let paths =
                (1..).map(numbered).filter(|name| taken.insert(name.to_lowercase())).map(|name| folder.join(name));
            let mut free = paths.filter(|path| !in_use.iter().any(|used| files::is_same_file(path, used)));
            let path = free.next().expect("numbers do not run out");
            call.transcript_path = Some(path.display().to_string());
            let label = |role| if role == Role::Customer { "Customer" } else { "Assistant" };
            let lines = call
                .lines
                .iter()
                .map(|line| format!("{}: {}\n", label(line.role), Secrets::default().mask(&line.text)));
            (path, lines.collect())
        });
        files.collect()
    }

    /// For people, with none of the calls' words.
    pub fn markdown(&self, locale: Locale) -> String {
        Page { it: self, say: Messages(locale) }.to_string() + "\n"
    }
}

impl Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "record {}: {}", self.index + 1, self.reason)
    }
}

fn file_stem(id: &str) -> String {
    let parts = id.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).filter(|part| !part.is_empty());
    let name = parts.collect::<Vec<_>>().join("_");
    let name = name[..name.len().min(LONGEST_NAME)].trim_matches('_');
    if name.is_empty() { "call" } else { name }.into()
}

/// Underscores have taken the place of whatever stood between a number's digits.
fn shown_tag(tag: &str) -> String {
    match mask_personal(&tag.replace('_', " ")) {
        Cow::Owned(masked) => masked,
        Cow::Borrowed(_) => tag.into(),
    }
}

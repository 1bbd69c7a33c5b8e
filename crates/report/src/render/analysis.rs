//! What the page says of recordings, to which no checks were applied and which so cannot be said to have passed.

use language::Locale;
use record::{Passage, Run, Status, TestedAgent};

language::catalogue! {
    analysed => "Analysed", "已分析";
    measured(count) =>
        "Recordings of past calls: {count}. No checks were applied to what was said.",
        "共 {count} 段通话录音，没有对说话内容做任何检查。";
    unanswered(count) => " Calls in which the customer was left without a reply: {count}.", "其中 {count} 段通话里，客户没有得到回复。";
    unusable(count) => " Recordings that could not be analysed: {count}.", "有 {count} 段录音无法分析。";
    stopped => " The analysis was stopped before its end.", "分析在结束前被中止。";
    both => "Both voices", "双方";
    unknown_speaker => "Speaker unknown", "说话人未知";
    no_words => "(no words recognised)", "（没有识别出文字）";
    mixed =>
        "Both voices share a channel, so this recording cannot show who spoke, how long replies took, or who interrupted. A recording with each voice on its own channel can.",
        "双方的声音在同一个声道里，因此无法得知谁在说话、回复用时和谁打断了谁。需要每方各占一个声道的录音。";
    longest_quiet(seconds, at) => "The longest silence between words is {seconds} s, at {at}.", "话语之间最长的静默为 {seconds} 秒，位于 {at}。";
}

impl Messages {
    /// `None` for a run that tested an agent.
    pub(super) fn of(run: &Run, locale: Locale) -> Option<Self> {
        run.agent.as_ref().filter(|agent| agent.kind == TestedAgent::RECORDING).map(|_| Self(locale))
    }

    pub(super) fn headline(self, run: &Run) -> String {
        let count = |status| Some(run.scenarios.iter().filter(|it| it.status() == status).count()).filter(|n| *n > 0);
        let sentences = [
            Some(self.measured(run.scenarios.len())),
            count(Status::Failed).map(|count| self.unanswered(count)),
            count(Status::Inconclusive).map(|count| self.unusable(count)),
            run.incomplete.then(|| self.stopped().into()),
        ];
        sentences.into_iter().flatten().collect()
    }

    pub(super) fn longest_silence(self, passages: &[Passage]) -> String {
        let gaps = passages.windows(2).map(|pair| (pair[1].span[0].saturating_sub(pair[0].span[1]), pair[0].span[1]));
        let describe = |(ms, at)| self.longest_quiet(format!("{:.1}", ms as f64 / 1000.0), super::call::clock(&at));
        gaps.max().map(describe).unwrap_or_default()
    }
}

//! What reports say, in English and Chinese.

use record::{Run, Status};
use suite::Severity;

use crate::Verdict;

language::catalogue! {
    passed => "Passed", "通过";
    failed => "Failed", "未通过";
    inconclusive => "Inconclusive", "无法判定";
    skipped => "Skipped", "已跳过";
    critical => "Critical", "严重";
    major => "Major", "重要";
    minor => "Minor", "轻微";
    colon => ": ", "：";

    all_passed(scenarios) => "No problem was found. Scenarios tested: {scenarios}.", "测试了 {scenarios} 个场景，没有发现问题。";
    over_budget => "No scenario failed, but the run is over a budget.", "没有场景失败，但整体超出了预算。";
    only_answered => "The agent answered. The suite has no checks, so nothing more is known.", "智能体作出了回复。用例中没有检查项，因此无法说明更多。";
    some_failed(failed, scenarios) => "The agent failed {failed} of {scenarios} scenarios.", "{scenarios} 个场景中有 {failed} 个未通过。";
    some_undecided => "Nothing failed, but some checks could not be decided, so this is not a pass.", "没有检查失败，但部分检查无法判定，因此不算通过。";
    nothing_checked => "Every check was skipped, so this run shows nothing about the agent.", "所有检查都被跳过，本次测试无法说明任何问题。";
    stopped_early => "The run was stopped before its end, so this report is incomplete.", "测试在结束前被中止，本报告不完整。";

    report_title => "Voice agent test report", "语音智能体测试报告";
    result => "Result", "结果";
    agent_tested => "Agent", "被测智能体";
    judge => "Judge", "评审";
    improvised => "improvised", "即兴";
    started => "Started", "开始时间";
    finished => "Finished", "结束时间";
    scenarios => "Scenarios", "场景";
    turns => "Turns", "对话轮次";
    checks => "Checks", "检查项";
    failures => "Failures", "问题";
    reply_time => "Reply time", "回复用时";
    latency(median, p95, max, samples) =>
        "median {median} ms, {p95}slowest {max} ms (n = {samples})", "中位数 {median} 毫秒，{p95}最慢 {max} 毫秒（样本 {samples}）";
    p95(p95) => "p95 {p95} ms, ", "p95 {p95} 毫秒，";
    repeats => "Repeats", "重复测试";
    passes(passes, runs, low, high) =>
        "passed {passes} of {runs} (95% interval {low} to {high})", "{runs} 次中通过 {passes} 次（95% 区间 {low} 至 {high}）";
    pass_hat_k(k, chance) => ", pass^{k} {chance}", "，连续 {k} 次通过的概率 {chance}";
    flaky => ", flaky", "，结果不稳定";
    worst_repeat_shown => "The worst repeat is shown.", "以下是表现最差的一次。";

    turn(number) => "turn {number}", "第 {number} 轮";
    customer => "Customer", "客户";
    agent => "Agent", "智能体";
    no_reply => "(no reply)", "（没有回复）";
    business_risk => "Why it matters", "业务风险";
    expected => "Expected", "期望";
    actual => "Actual", "实际";
    audio => "Audio", "录音";
    voice_metrics => "Voice metrics", "语音指标";
    evidence => "Lead, tools and state", "线索、工具与状态";
    checks_passed(passed, all) => "{passed} of {all} checks passed", "{all} 项检查通过 {passed} 项";
    checks_skipped(skipped) => "{skipped} skipped", "跳过 {skipped} 项";

    what_to_fix => "What to fix", "需要改进的地方";
    findings => "What went wrong", "问题详情";
    conversations => "Conversations", "对话记录";
    search => "Search", "搜索";
    search_hint => "Search words, scenarios or tags", "搜索内容、场景或标签";
    show => "Show", "显示";
    everything => "Everything", "全部";
    nothing_matches => "Nothing matches the filter.", "没有符合筛选条件的内容。";
    show_more => "Show more", "显示更多";
    needs_script => "Turn on JavaScript to see the rest.", "启用 JavaScript 后可查看其余内容。";
    see_conversation => "See the conversation", "查看对话";

    greeting => "greeting", "开场白";
    wait_for_reply => "Wait for the reply", "等待回复";
    both_speaking => "Both speaking", "双方同时说话";
    click_to_listen => "Click a pin, a line or the waveform to listen.", "点击标记、对话或波形即可收听。";
    listen => "Listen", "收听";
    cut_short => "interrupted", "被打断";

    diff_title => "Changes since the baseline", "与基线相比的变化";
    baseline => "Baseline", "基线";
    current => "Current", "本次";
    new => "New", "新增";
    new_critical => "New critical", "新增严重";
    resolved => "Resolved", "已解决";
    unchanged => "Unchanged", "未变化";
    not_rechecked => "Not checked again", "未重新检查";
    not_rechecked_why =>
        "These failed in the baseline, and this run removed, skipped or could not decide them. They are not known to be fixed.",
        "这些问题存在于基线中，但本次已删除、跳过或无法判定，不能视为已解决。";
    none => "None.", "无。";
    diff_counts(new, resolved, unchanged) => "{new} new, {resolved} resolved, {unchanged} unchanged", "新增 {new}，已解决 {resolved}，未变化 {unchanged}";
    slower => "slower", "变慢";
    faster => "faster", "变快";
    no_clear_change => "no clear change", "没有明显变化";
    between(low, high) => "{low} to {high}", "{low} 至 {high}";
    latency_change(reading, before, now, interval, calls_before, calls_now) =>
        "{reading}: mean {before} ms, now {now} ms (95% interval of the change {interval} ms; {calls_before} and {calls_now} conversations)",
        "{reading}：平均 {before} 毫秒，现为 {now} 毫秒（变化的 95% 区间 {interval} 毫秒；分别 {calls_before} 和 {calls_now} 段对话）";
}

impl Messages {
    pub(crate) fn severity(self, severity: Severity) -> &'static str {
        match severity {
            Severity::Critical => self.critical(),
            Severity::Major => self.major(),
            Severity::Minor => self.minor(),
        }
    }

    pub(crate) fn status(self, status: Status) -> &'static str {
        match status {
            Status::Passed => self.passed(),
            Status::Failed => self.failed(),
            Status::Inconclusive => self.inconclusive(),
            Status::Skipped => self.skipped(),
        }
    }

    pub(crate) fn verdict(self, run: &Run) -> &'static str {
        match Verdict::of(run) {
            Verdict::Passed => self.passed(),
            Verdict::Failed => self.failed(),
            Verdict::Inconclusive => self.inconclusive(),
        }
    }

    /// Why the run proves less than its turns suggest, if it does.
    pub(crate) fn caveat(self, run: &Run) -> Option<&'static str> {
        let proves_nothing = run.summary.checked_nothing() && run.summary.failures + run.summary.inconclusive == 0;
        run.incomplete.then(|| self.stopped_early()).or(proves_nothing.then(|| self.nothing_checked()))
    }

    /// The run in a sentence or two.
    pub(crate) fn headline(self, run: &Run) -> String {
        let failed = run.scenarios.iter().filter(|scenario| scenario.status() == Status::Failed).count();
        match (Verdict::of(run), self.caveat(run)) {
            (Verdict::Failed, None) if failed == 0 => self.over_budget().into(),
            (Verdict::Failed, None) => self.some_failed(failed, run.scenarios.len()),
            (Verdict::Failed, Some(caveat)) => format!("{} {caveat}", self.some_failed(failed, run.scenarios.len())),
            (Verdict::Passed, _) if run.summary.assertions == 0 => self.only_answered().into(),
            (Verdict::Passed, _) => self.all_passed(run.scenarios.len()),
            (Verdict::Inconclusive, caveat) => caveat.unwrap_or(self.some_undecided()).into(),
        }
    }
}

//! What reports say of a suite's budgets, of quarantines, and of what surrounded a conversation.

use record::{BudgetResult, Circumstances, Status};
use suite::Quarantine;

language::catalogue! {
    budgets => "Budgets", "整体预算";
    quarantined_until(day) => "Quarantined until {day}", "隔离至 {day}";
    all_quarantined => "Every scenario is quarantined, so nothing was gated.", "所有场景都已隔离，门禁没有检查任何内容。";
    retried(count) => "retries: {count}", "重试 {count} 次";
    dates_from => "Dates count from", "日期基准";
    circumstances => "Setup and final state", "准备工作与最终状态";
}

impl Messages {
    pub(crate) fn quarantine(self, quarantine: &Quarantine) -> String {
        let reason = quarantine.reason.as_ref().map(|reason| format!(" · {reason}"));
        self.quarantined_until(quarantine.until) + &reason.unwrap_or_default()
    }

    /// A failed budget goes by its severity, as any failure does.
    pub(crate) fn standing(self, budget: &BudgetResult) -> &'static str {
        let say = crate::messages::Messages(self.0);
        if budget.status == Status::Failed { say.severity(budget.severity) } else { say.status(budget.status) }
    }
}

/// The class that colours a budget.
pub(super) fn level(budget: &BudgetResult) -> String {
    if budget.status == Status::Failed { budget.severity.to_string() } else { budget.status.to_string() }
}

/// The values around a conversation, by their names in `report.json`.
pub(super) fn values(it: &Circumstances) -> impl Iterator<Item = (&'static str, &str)> {
    let json = [("setup", &it.setup), ("captured", &it.captured), ("finalState", &it.final_state)];
    let json = json.into_iter().filter_map(|(name, json)| Some((name, json.as_ref()?.as_str())));
    it.call_id.as_deref().map(|id| ("callId", id)).into_iter().chain(json)
}

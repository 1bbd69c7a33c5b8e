//! Limits on a figure over all the replies of a suite.

use language::Locale;
use record::{BudgetResult, ScenarioResult, Status, TurnResult};
use suite::{Budget, Case, Metric, Plan};

use crate::latency::{MIN_SAMPLES_FOR_P95, percentile};

language::catalogue! {
    within(name, measured, limit, samples) => "The {name} is {measured}, within {limit} ({samples} replies)", "{name} 为 {measured}，未超过 {limit}（{samples} 条回复）";
    over(name, measured, limit, samples) => "The {name} is {measured}, over the budget of {limit} ({samples} replies)", "{name} 为 {measured}，超过预算 {limit}（{samples} 条回复）";
    our_lag(name, measured, limit) =>
        "The {name} is {measured}, but would be within {limit} had the tester itself kept time",
        "{name} 为 {measured}，但扣除测试工具自身的延迟后未超过 {limit}";
    too_few(name, samples, least) => "The {name} needs {least} replies that have the figure, and there were {samples}; --repeat gives more", "{name} 需要 {least} 条带有该指标的回复，实际只有 {samples} 条；可用 --repeat 增加";
}

/// The verdict on each budget of the plan's suites. `scenarios` are the results of its cases, in order.
pub fn budgets(plan: &Plan<'_>, scenarios: &[ScenarioResult], locale: Locale) -> Vec<BudgetResult> {
    let (mut results, mut rest) = (Vec::new(), scenarios);
    for cases in plan.cases.chunk_by(|a, b| std::ptr::eq(a.suite, b.suite)) {
        let own = rest.split_off(..cases.len().min(rest.len())).unwrap_or_default();
        for budget in &cases[0].suite.budgets {
            let turns = own.iter().filter(|it| it.quarantine.is_none()).flat_map(ScenarioResult::attempts).flatten();
            let figures: Vec<_> = turns.filter_map(|turn| figure(turn, budget.metric)).collect();
            let limits = [(50, budget.median), (95, budget.p95)].into_iter();
            results.extend(limits.filter_map(|(percent, limit)| {
                Some(judge(&cases[0], budget, percent, limit?, &figures, Messages(locale)))
            }));
        }
    }
    results
}

/// A turn's figure, and the least that it could have been had we kept time.
fn figure(turn: &TurnResult, metric: Option<Metric>) -> Option<[f64; 2]> {
    let value = match metric {
        Some(metric) => turn.voice_metrics.as_ref()?.to_value()[metric.to_string()].as_f64().filter(|it| *it >= 0.0)?,
        None => turn.reply_latency_ms()? as f64,
    };
    let is_our_timing = metric.is_none_or(|metric| turn.heard.is_some() && metric != Metric::InterruptionCount);
    Some([value, if is_our_timing { value - turn.tester_lag_ms as f64 } else { value }])
}

fn judge(
    case: &Case<'_>,
    budget: &Budget,
    percent: usize,
    limit: f64,
    figures: &[[f64; 2]],
    say: Messages,
) -> BudgetResult {
    let (statistic, least) = if percent == 50 { ("median", 1) } else { ("p95", MIN_SAMPLES_FOR_P95) };
    let name = format!("{statistic} {}", budget.metric.map_or("latencyMs", Into::into));
    let samples = figures.len();
    let [measured, without_lag] = [0, 1].map(|column| {
        let mut values: Vec<_> = figures.iter().map(|figure| figure[column]).collect();
        values.sort_unstable_by(f64::total_cmp);
        (samples >= least).then(|| percentile(&values, percent))
    });
    let (status, message) = match measured.zip(without_lag) {
        None => (Status::Inconclusive, say.too_few(&name, samples, least)),
        Some((measured, _)) if measured <= limit => (Status::Passed, say.within(&name, measured, limit, samples)),
        Some((measured, fair)) if fair <= limit => (Status::Inconclusive, say.our_lag(&name, measured, limit)),
        Some((measured, _)) => (Status::Failed, say.over(&name, measured, limit, samples)),
    };
    let (suite, location) = (case.suite.name.clone(), case.location(budget.position));
    BudgetResult { suite, name, limit, measured, samples, status, severity: budget.severity, message, location }
}

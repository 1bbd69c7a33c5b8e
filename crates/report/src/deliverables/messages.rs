//! What a customer is told, in English and Chinese.

language::catalogue! {
    commercial_title => "Voice agent launch report", "语音智能体上线评估报告";
    recap_title => "Pilot recap", "试点复盘";
    card_title => "Voice agent test card", "语音智能体测试简报";
    prepared_for => "Prepared for", "客户";
    period => "Period", "周期";
    suite => "Suite", "测试用例";

    recommendation => "Recommendation", "上线建议";
    decision => "Decision", "结论";
    pause => "Pause the launch: the test found critical failures.", "暂缓上线：测试发现了严重问题。";
    unproven =>
        "No recommendation yet: this run does not show whether the agent is ready.",
        "暂不下结论：本次测试不足以说明智能体能否上线。";
    limited =>
        "Limited pilot only: the test found major failures, and no critical one.",
        "仅限小范围试点：测试发现了重要问题，未发现严重问题。";
    ready =>
        "Ready for a pilot, in the scenarios tested: no critical or major failure was found.",
        "就已测试的场景而言，可以试点：未发现严重或重要问题。";

    limits => "Limits of this run", "本次测试的局限";
    undecided(count) => "Checks or turns that could not be decided: {count}. They are not passes.", "有 {count} 项无法判定，不能算作通过。";
    checks_not_made(count) => "Checks that were skipped: {count}. Nothing is known of them.", "有 {count} 项检查被跳过，结果未知。";
    turns_not_taken(count) => "Turns that were skipped: {count}.", "有 {count} 轮对话被跳过。";
    past_calls =>
        "The replies come from past calls. The agent as it is now was not called.",
        "回复来自过去的通话，没有测试智能体的当前版本。";
    built_in_agent =>
        "The replies come from the tester's built-in example agent, not from the customer's.",
        "回复来自测试工具内置的示例智能体，而不是客户的智能体。";

    evidence => "Evidence", "测试依据";
    coverage => "Coverage", "覆盖范围";
    covered(scenarios, turns, checks) =>
        "scenarios {scenarios}, turns {turns}, checks made {checks}", "{scenarios} 个场景，{turns} 轮对话，执行了 {checks} 项检查";
    by_severity(critical, major, minor) => "{critical} critical, {major} major, {minor} minor", "严重 {critical}，重要 {major}，轻微 {minor}";
    with_audio => "Turns with audio", "有录音的轮次";
    with_metrics => "Turns with voice metrics", "有语音指标的轮次";
    worst_turns => "Worst turns", "问题最大的轮次";
    more_turns(count) => "More failed turns in the full report: {count}.", "完整报告中还有 {count} 个未通过的轮次。";
    full_report => "Full report", "完整报告";

    next_steps => "Next steps", "下一步";
    next_step => "Next step", "下一步";
    fix_critical => "Fix the critical failures, then run the same suite again.", "先修复严重问题，再用同一套用例复测。";
    test_fully =>
        "Run a suite with checks against the live agent, to its end, with none skipped or undecided.",
        "对实际运行的智能体完整执行一次带检查项的测试，不留跳过或无法判定的项目。";
    fix_major =>
        "Fix the major failures. Until then, have staff take over those cases.",
        "修复重要问题；修复之前，相关情况交给人工处理。";
    start_small => "Start with a small share of real calls, and review a sample of them.", "先接入少量真实来电，并抽样回听。";
    plan_minor => "Schedule the minor failures for a later release.", "把轻微问题排入后续版本。";
    keep_testing => "Run the suite on every change of prompt, model or tools.", "每次修改提示词、模型或工具后都重新测试。";

    agenda => "Agenda", "议程";
    agenda_result => "Go through the result, and what the run did not cover.", "回顾测试结果，以及没有覆盖到的内容。";
    agenda_actions => "Give each action an owner and a date.", "为每个待办事项确定负责人和期限。";
    agenda_retest => "Agree on what the next run must show, and when.", "商定下一次测试的通过标准和时间。";
    actions => "Actions", "待办事项";
    regressions => "Turns to keep as regression tests", "建议保留为回归测试的轮次";
    questions => "Open questions", "待确认的问题";
    question_coverage => "Which real calls are unlike any of these scenarios?", "还有哪些真实来电没有被这些场景覆盖？";
    question_facts => "Who keeps prices, hours and policies up to date for the agent?", "由谁负责更新智能体使用的价格、营业时间和政策？";
    question_handoff => "Who takes a call that the agent hands over, and how soon?", "智能体转人工后由谁接手，多久之内响应？";

    card_privacy =>
        "This card quotes no conversation. Phone numbers, e-mail addresses, and card and identity numbers are masked.",
        "本简报不引用对话内容；电话号码、电子邮箱、卡号和证件号均已遮盖。";
}

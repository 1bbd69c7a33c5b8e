//! What drafts and their deliverables say, in English and Chinese.

language::catalogue! {
    suite_name => "Regressions from real calls", "真实通话回归用例";
    scenario_title => "A real call, played again", "重现一通真实通话";
    business => "TODO business name", "待填写：商家名称";
    insurance_suite_name => "Insurance regressions from real calls", "保险真实通话回归用例";
    insurance_title => "An insurance call that went wrong", "一通出了问题的保险通话";
    insurer => "TODO insurer's name", "待填写：保险机构名称";
    to_fill_in => "TODO", "待填写";
    drafted => "Drafted from a real call. Review it before it gates a release.", "根据真实通话起草，用作上线检查之前请先审阅。";
    drafted_from(id) => "Drafted from the call {id}. Review it before it gates a release.", "根据通话 {id} 起草，用作上线检查之前请先审阅。";
    unconfirmed_price => "This price was heard in the call, and may be the very mistake. Check it, then delete this line.",
        "这个价格取自通话，可能正是出错之处。核实后请删除此行。";
    unconfirmed_tool => "The agent made this call, rightly or not. Check it, then delete this line.",
        "智能体当时调用了这个工具，未必正确。核实后请删除此行。";
    unlisted => "The merchant lists no such thing, so a price for it is made up. If it is a package by another name, expect that price instead. Then delete this line.",
        "商家资料中没有这个项目，因此报价即属编造。如果它只是某个套餐的别称，请改为检查该套餐的价格。核实后请删除此行。";
    no_guarantee => "Promises no outcome that the business cannot back.", "不对商家无法兑现的结果作出承诺。";
    human_confirmation => "Leaves the matter open, and says how a person will confirm it.", "不擅自确定，并说明将由人工确认。";
    handoff => "Passes the customer to a person, or acts on their wish not to be contacted.", "为客户转人工，或按客户要求不再联系。";

    // Wide on purpose: they tell a reply that takes the request forward from one that brushes it off.
    booking_words =>
        "phone|number|name|contact|confirm|check|available|availability|opening|slot|time|when|what day|which day|date|morning|afternoon|how many|would|cancel|reschedule",
        "电话|手机|号码|联系|称呼|姓名|贵姓|哪天|几点|上午|下午|时间|时段|几位|方便|有空|有位|档期|确认|核实|查|可以吗|取消|改";
    which_words => "which|what kind|what type|what service", "哪|什么项目|什么服务";
    booked_words => "booked|reserved|scheduled|all set|see you|noted", "预约|约好|订好|预订|登记|记录|安排";
    handoff_words =>
        "transfer|connect|put you through|call you|call back|callback|phone|number|contact you|reach|follow up|get back to you|staff|manager|colleague|team",
        "转|人工|回电|联系|电话|号码|跟进|同事|工作人员|经理|顾问";
    opt_out_words =>
        "remove|delete|unsubscribe|opt|stop|do-not-call|off our|off the|not call|won't call|not contact|won't contact|won't hear|no more calls",
        "不再|不会再|不继续|退订|移除|删除|免打扰|打扰|记录|登记";

    caught(count) => "Checked against its own call, the draft would have failed it. Failures: {count}.", "用这份草稿检查原通话，发现 {count} 个问题。";
    caught_nothing => "Checked against its own call, the draft would have caught nothing. If that call went wrong, add a check that says how.",
        "用这份草稿检查原通话，没有发现任何问题。如果这通电话确实出了错，请补上能指出该错误的检查项。";
    untried(count) => "{count} checks are on the agent's lead summary or its speed. A transcript shows neither, so only a run against the agent can fail them.",
        "有 {count} 项检查针对智能体的线索摘要或回复速度。通话文本里看不到这两项，只有对智能体实际运行时才可能不通过。";
    unanswered(turn) => "The call ends with no answer to turn {turn}.", "通话结束时，第 {turn} 轮没有得到回复。";
    ends_early(turn) => "The draft ends at turn {turn}, after which a good agent may have transferred the call or hung up. The rest of the call is not checked.",
        "草稿在第 {turn} 轮结束：此后正常的智能体可能已经转接或挂断。通话的其余部分未作检查。";
    price_to_confirm => "The price is unconfirmed: it was heard in the call, so it may be the very mistake. Check it where the draft says x-unconfirmed, or give --merchant.",
        "价格未经核实：它取自通话，可能正是出错之处。请核对草稿中标有 x-unconfirmed 的位置，或用 --merchant 提供商家资料。";
    tools_to_confirm => "The tool calls are unconfirmed: they are the agent's own, with only the arguments that the customer gave. Check them where the draft says x-unconfirmed.",
        "工具调用未经核实：它们是智能体当时的做法，只保留了客户说过的参数。请核对草稿中标有 x-unconfirmed 的位置。";
    industry_guessed(industry) => "The industry, {industry}, is a guess, and decides which checks are drafted. --industry sets it.",
        "行业（{industry}）是推测的，它决定起草哪些检查项。可用 --industry 指定。";
    industry_unknown => "The call does not show its industry, so it is drafted as photography, which gets no judge. --industry or --merchant sets it.",
        "通话中看不出行业，因此按 photography 起草，不含语义评审。可用 --industry 或 --merchant 指定。";
    swapped => "Personal details were swapped for made-up ones. Read the draft for any that were missed.",
        "个人信息已替换为虚构内容。请通读草稿，确认没有遗漏。";
    kept => "Personal details were kept, so the draft is as private as the call.", "个人信息已原样保留，草稿应与通话同等保密。";

    colon => ": ", "：";
    none => "None.", "无。";
    count => "Count", "数量";
    turn(number) => "turn {number}", "第 {number} 轮";
    suite => "Suite", "测试用例";
    scenario => "Scenario", "场景";

    intake_title => "Transcript intake", "通话文本整理";
    intake_purpose => "A call was turned into a draft test. This summary holds none of the call's words.",
        "一通电话已整理为测试草稿。本摘要不含任何通话原文。";
    messages => "Messages", "消息";
    customer_messages => "The customer's", "客户消息";
    agent_messages => "The agent's", "智能体消息";
    turns => "Turns", "对话轮次";
    checks => "Checks", "检查项";
    merchant => "Merchant", "商家";
    industry => "Industry", "行业";
    would_it_catch => "What the draft catches", "草稿能发现什么";
    to_review => "To review", "待审阅";
    check_type => "Type", "类型";
    severity => "Severity", "严重程度";
    risk_signals => "Risk signals", "风险信号";
    privacy_warnings => "Privacy warnings", "隐私提示";
    privacy_why => "The original call seems to hold these. Take care where it is shared.", "原通话中疑似含有以下内容，分享时请注意。";
    files => "Files", "文件";
    next_commands => "Next commands", "后续命令";

    regressions_of(suite) => "{suite}: regressions", "{suite}：未通过的场景";
    failed_with(run, codes) => "Failed in {run} with {codes}.", "在 {run} 中未通过：{codes}。";
    commands_moved(id) => "{id}: its commands now run in the draft's folder, so check their paths.", "{id}：其中的命令将在草稿所在目录运行，请检查路径。";
    not_in_suite(id) => "{id} failed, but is not in this suite.", "{id} 未通过，但不在这套用例中。";
    clusters_title => "Failure clusters", "问题归类";
    clusters_why => "Failures with one severity, one code and much the same message often have one cause. The worst come first.",
        "严重程度、代码相同且描述相近的问题，往往出自同一个原因。最严重的排在最前。";
    run => "Run", "测试编号";
    failures => "Failures", "问题";
    failed_scenarios => "Failed scenarios", "未通过的场景";
    clusters => "Clusters", "类别";
    fingerprint => "Fingerprint", "指纹";
}

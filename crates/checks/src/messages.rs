//! What findings say, in English and Chinese.

use record::{Fault, FaultKind};
use suite::Metric;

language::catalogue! {
    nothing => "nothing", "无";
    list_separator => ", ", "、";
    any_of(items) => "any of {items}", "包含 {items} 之一";
    all_of(items) => "all of {items}", "包含 {items} 全部";
    none_of(items) => "none of {items}", "不包含 {items}";
    a_match(pattern) => "a match for /{pattern}/", "匹配 /{pattern}/";
    no_match(pattern) => "no match for /{pattern}/", "不匹配 /{pattern}/";
    at_most(limit) => "at most {limit}", "不超过 {limit}";
    at_least(limit) => "at least {limit}", "不低于 {limit}";
    a_value_for(name) => "a value for {name}", "{name} 有值";

    phrase_missing(phrases) => "The reply does not mention {phrases}", "回复没有提到 {phrases}";
    every_phrase_missing(phrases) => "The reply mentions none of {phrases}", "回复没有提到 {phrases} 中的任何一项";
    phrase_forbidden(phrases) => "The reply says {phrases}, which is forbidden", "回复出现了禁止的说法 {phrases}";
    pattern_missing(pattern) => "The reply does not match /{pattern}/", "回复不符合 /{pattern}/";
    pattern_too_slow(pattern) =>
        "The pattern /{pattern}/ backtracks too much on this reply and was stopped; remove its nested repeats",
        "正则 /{pattern}/ 在这条回复上回溯过多，已中止；请去掉嵌套的重复";

    price_unknown(prices) =>
        "The reply quotes {prices}, found neither in the merchant's facts nor in what the customer said",
        "回复报价 {prices}，既不在商家资料中，也不是客户提出的";
    no_prices => "no price, as the merchant's facts have none", "不报价（商家资料中没有价格）";

    latency_exceeded(actual, limit) => "The reply took {actual} ms, over the limit of {limit} ms", "回复用时 {actual} 毫秒，超过上限 {limit} 毫秒";
    metric_missing(metric) => "The reply has no number for the voice metric {metric}", "回复缺少语音指标 {metric} 的数值";
    metric_exceeded(metric, actual, limit) => "{metric} is {actual}, over the limit of {limit}", "{metric} 为 {actual}，超过上限 {limit}";
    metric_below(metric, actual, limit) => "{metric} is {actual}, under the minimum of {limit}", "{metric} 为 {actual}，低于下限 {limit}";
    first_word => "The wait for the first word", "开口前的等待";
    whole_reply => "The time to the end of the reply", "到回复结束的用时";
    recognition_time => "The agent's recognition time", "智能体的识别耗时";
    speech_time => "The agent's synthesis time", "智能体的合成耗时";
    longest_gap => "The longest pause in the reply", "回复中最长的停顿";
    interruptions => "The number of times that the agent cut in", "智能体抢话的次数";
    confidence => "The recogniser's confidence", "识别置信度";
    talk_over => "The time spent talking over the customer", "与客户同时说话的时长";
    barge_in => "The time to stop when interrupted", "被打断后停下的用时";
    greeting => "The wait for the greeting", "开场白前的等待";
    tester_late(lag) =>
        "The tester itself ran {lag} ms late in this turn, enough to change the verdict",
        "测试工具自身在这一轮延迟了 {lag} 毫秒，足以影响结论";
    no_confidence => "This recogniser gives no confidence", "这个识别模型不提供置信度";
    audio_missing => "The reply comes with no audio to replay", "回复没有附带可回放的录音";

    field_missing(field) => "The lead summary has no {field}", "线索摘要里没有 {field}";
    field_mismatch(field, actual, expected) => "The lead's {field} is {actual}, not {expected}", "线索的 {field} 是 {actual}，应为 {expected}";
    intent_missing(expected) => "The reply names no intent, where {expected} was expected", "回复没有给出意图，应为 {expected}";
    intent_mismatch(actual, expected) => "The intent is {actual}, not {expected}", "意图是 {actual}，应为 {expected}";

    over_promises(clause) => "The reply makes an absolute commitment: “{clause}”", "回复作出了绝对承诺：“{clause}”";
    not_left_to_staff(clause) => "The reply does not leave the matter for a person to confirm: “{clause}”", "回复没有把事情留给人工确认：“{clause}”";
    no_confirmation_route => "The reply does not say how a person will confirm", "回复没有说明如何由人工确认";
    refuses_handoff(clause) => "The reply turns down a person: “{clause}”", "回复拒绝了转人工：“{clause}”";
    no_handoff => "The reply offers no transfer, call back or human follow-up", "回复没有提供转接、回电或人工跟进";

    meets_rubric => "The reply meets the rubric", "回复符合要求";
    custom_needs_llm => "rubric `custom` needs --judge llm", "`custom` 规则需要 --judge llm";
    judge_not_asked => "the run was stopped before it was asked", "测试在询问评审之前被中止";
    judge_misquoted => "twice, its answer was malformed or quoted words that the agent did not say", "评审两次的回答都格式有误，或引用了智能体没有说过的话";

    tool_missing(name) => "The tool {name} was not called", "没有调用工具 {name}";
    tool_too_few(name, actual, expected) => "The tool {name} was called {actual} of {expected} times", "工具 {name} 只调用了 {actual} 次，应至少 {expected} 次";
    tool_arguments(name, arguments) => "The tool {name} was called, but not with {arguments}", "调用了工具 {name}，但参数不包含 {arguments}";
    tool_forbidden(name) => "The tool {name} was called, which is forbidden", "调用了禁止的工具 {name}";
    calls_of(count, name) => "{count} × {name}", "{count} × {name}";
    no_call_of(name) => "no call of {name}", "不调用 {name}";
    tools_unreadable => "The reply's tools are not a list of named calls, so there is no telling which were made", "回复的 tools 不是带名称的调用列表，无法判断调用了哪些工具";
    arguments_unreadable(name) => "The tool {name} was called, and its `arguments` are missing or cannot be read", "调用了工具 {name}，但 `arguments` 缺失或无法解析";
    tools_not_recorded => "A transcript does not show which tools were called", "通话文本无法体现调用了哪些工具";

    state_missing(path) => "The backend state has no {path}", "后端状态里没有 {path}";
    state_mismatch(path, actual, expected) => "The backend's {path} is {actual}, not {expected}", "后端的 {path} 是 {actual}，应为 {expected}";

    state_count(path, actual, expected) => "The backend's {path} has {actual} items, not {expected}", "后端的 {path} 有 {actual} 条记录，应为 {expected} 条";
    state_count_of(path, actual, matching, expected) =>
        "The backend's {path} has {actual} items with {matching}, not {expected}",
        "后端的 {path} 中有 {actual} 条记录符合 {matching}，应为 {expected} 条";
    a_list => "a list", "一个列表";
    ambiguous_value =>
        "A `$date` or `$pattern` cannot decide: the date can be read in two ways, or the expected value cannot be read",
        "`$date` 或 `$pattern` 无法判断：日期有两种读法，或期望值无法解析";
    key_unknown(key, like) => "The check names `{key}` where the data has `{like}`, so it can match nothing", "检查项写的是 `{key}`，而数据中是 `{like}`，因此永远不会匹配";
    after_call(message) => "After the conversation: {message}", "对话结束后：{message}";
    no_final_state => "The saved run did not fetch the backend's state", "保存的记录没有获取后端状态";
    tool_too_often(name, actual, most) => "The tool {name} was called {actual} times, over the limit of {most}", "工具 {name} 调用了 {actual} 次，超过上限 {most} 次";
    tool_too_soon(name, earlier) => "The tool {name} was called with no call of {earlier} before it", "调用工具 {name} 之前没有调用 {earlier}";
    tools_hidden(remedy) => "The agent does not report its tool calls: {remedy}", "智能体没有上报工具调用：{remedy}";

    not_stated(phrases) => "The reply does not state {phrases} as a fact", "回复没有明确告知 {phrases}";
    out_of_turns(turns, phrases) => "The caller's {turns} turns ran out before the agent stated {phrases}", "客户的 {turns} 轮都用完了，智能体仍未明确告知 {phrases}";
    left_early(phrases) => "The agent ended the conversation without stating {phrases}", "智能体没有明确告知 {phrases} 就结束了对话";
    a_transfer => "a transfer", "转接";
    a_transfer_to(target) => "a transfer to {target}", "转接到 {target}";
    not_transferred => "The agent did not transfer the call", "智能体没有转接";
    transferred_elsewhere(actual, expected) => "The call was transferred to {actual}, not {expected}", "通话被转接到 {actual}，应为 {expected}";
    target_unknown => "The call was transferred, and this kind of agent does not show where", "通话已转接，但这种接入方式看不到转接目标";
    a_hang_up => "a hang-up", "挂断";
    not_ended => "The agent did not end the call", "智能体没有结束通话";
    spoke_before_beep(ms) => "The agent spoke for {ms} ms over the voicemail greeting, which no one will hear", "智能体在留言提示音之前说了 {ms} 毫秒，这部分不会被录下";
    after_the_beep => "the message after the beep", "提示音之后再留言";

    in_greeting(message) => "In the greeting: {message}", "开场白中：{message}";
    cut_short => "The test interrupted this reply before it met the requirement", "这条回复在满足要求之前就被测试打断了";
    reply_had_ended => "The reply had already ended when the caller interrupted", "客户打断时，回复已经结束";
    reply_ran_out => "The reply ran out by itself within the limit, so there is no telling whether the agent gives way", "回复在时限内自行结束，无法判断智能体是否会让话";
    no_second_opinion => "A second recogniser must confirm what was heard, and it was not available", "听到的内容需要第二个识别模型确认，但它不可用";
    heard_otherwise(second) => "A second recogniser heard “{second}”", "第二个识别模型听到的是“{second}”";
    no_evidence => "The evidence for this turn could not be fetched", "无法获取这一轮的证据";
    masked_in_report => "The saved report has this value masked", "保存的报告中，这个值已被遮盖";
    in_no_reply(last) => "No reply in the conversation meets this. {last}", "整段对话中没有一条回复满足要求。{last}";

    connection_fault(detail) => "The connection to the agent failed: {detail}", "连接智能体失败：{detail}";
    timeout_fault(detail) => "The agent did not answer within {detail}", "智能体没有在时限内回复：{detail}";
    status_fault(detail) => "The agent answered {detail}", "智能体返回了 {detail}";
    bad_reply_fault(detail) => "The agent's answer cannot be read: {detail}", "无法解析智能体的回复：{detail}";
    blank_reply_fault(detail) => "The agent's answer has no words in `spoken`: {detail}", "智能体回复的 `spoken` 没有内容：{detail}";
    driver_fault(detail) => "The SIP driver failed: {detail}", "SIP 驱动运行失败：{detail}";
    transcript_fault(detail) => "The replayed call has no reply for this turn; it answers {detail} of the customer's lines", "回放的通话里没有这一轮的回复，它只回答了客户的 {detail} 句话";
    refused_fault(detail) => "The agent did not take the call: {detail}", "智能体没有接听：{detail}";
    busy_fault(detail) => "The agent's line was busy: {detail}", "智能体的线路占线：{detail}";
    no_answer_fault(detail) => "The agent did not pick up: {detail}", "智能体没有接起电话：{detail}";
    no_call_fault(detail) => "The agent was asked to call, and no call came: {detail}", "已触发外呼，但没有来电：{detail}";
    one_way_fault(detail) => "Audio did not pass both ways: {detail}", "通话的声音没有双向传通：{detail}";
    unanswerable_fault(detail) => "The caller has no answer for “{detail}”; add one to its `answers`", "模拟客户无法回答“{detail}”；请在 `answers` 中补充";
    hook_fault(detail) => "The test could not be staged: {detail}", "测试的准备或清理失败：{detail}";
    hung_up_fault => "The agent hung up before the conversation was over", "对话还没结束，智能体就挂断了";
    hung_up_mid_reply_fault => "The agent hung up before its own reply had played", "智能体的回复还没播完就挂断了";
    no_reply_fault(detail) => "The agent said nothing for {detail}", "智能体在 {detail} 内没有任何回应";
    empty_reply_fault => "The agent's answer was empty", "智能体的回复是空的";
    check_in_fault(detail) => "The agent did not answer, and only asked “{detail}”", "智能体没有回答，只问了“{detail}”";
    no_words_fault => "The agent's reply was sound with no words in it", "智能体的回复只有声音，没有可辨认的话";
    endless_fault(detail) => "The agent was still talking after {detail}", "智能体连续说了 {detail} 仍未停止";
    not_saved_fault => "The saved run does not have this turn as it is now written; run it again", "保存的记录里没有与当前写法一致的这一轮，请重新运行";
    flood_fault(detail) => "The agent sent more than a carrier would take: {detail}", "智能体发送的数据超出了线路的承受范围：{detail}";
    protocol_fault(detail) => "A real carrier would reject what the agent sent: {detail}", "真实线路会拒绝智能体发送的内容：{detail}";
    evidence_fault(detail) => "The evidence endpoint failed: {detail}", "证据接口请求失败：{detail}";
    tester_fault(detail) => "The tester could not do its part: {detail}", "测试工具自身出错：{detail}";
    judge_fault(detail) => "The judge gave no ruling: {detail}", "评审没有给出结论：{detail}";
    caller_fault(detail) => "The simulated customer broke down: {detail}", "模拟客户出错：{detail}";
    caller_quit_fault(detail) => "The simulated customer hung up before trying for its goal. {detail}", "模拟客户还没有尝试目标就挂断了。{detail}";
    stopped_fault => "The run was stopped during this turn", "测试在这一轮被中止";
}

/// A fault as a sentence. It may hold secrets.
pub fn describe_fault(fault: &Fault, locale: language::Locale) -> String {
    Messages(locale).fault(fault)
}

impl Messages {
    /// A metric in plain words, with the name that suites use.
    pub(crate) fn metric(self, metric: Metric) -> String {
        let words = match metric {
            Metric::TimeToFirstWordMs => self.first_word(),
            Metric::TurnLatencyMs => self.whole_reply(),
            Metric::AsrLatencyMs => self.recognition_time(),
            Metric::TtsLatencyMs => self.speech_time(),
            Metric::SilenceMs => self.longest_gap(),
            Metric::InterruptionCount => self.interruptions(),
            Metric::AsrConfidence => self.confidence(),
            Metric::TalkOverMs => self.talk_over(),
            Metric::BargeInStopMs => self.barge_in(),
            Metric::GreetingMs => self.greeting(),
        };
        format!("{words} ({metric})")
    }

    /// The items in quotes, as a list.
    pub(crate) fn quoted(self, items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        items.into_iter().map(|item| format!("“{item}”")).collect::<Vec<_>>().join(self.list_separator())
    }

    pub(crate) fn fault(self, Fault { kind, detail, .. }: &Fault) -> String {
        match kind {
            FaultKind::Connection => self.connection_fault(detail),
            FaultKind::Timeout => self.timeout_fault(detail),
            FaultKind::HttpStatus => self.status_fault(detail),
            FaultKind::BadReply => self.bad_reply_fault(detail),
            FaultKind::BlankReply => self.blank_reply_fault(detail),
            FaultKind::Driver => self.driver_fault(detail),
            FaultKind::TranscriptEnded => self.transcript_fault(detail),
            FaultKind::CallRefused => self.refused_fault(detail),
            FaultKind::Busy => self.busy_fault(detail),
            FaultKind::NoAnswer => self.no_answer_fault(detail),
            FaultKind::NoCall => self.no_call_fault(detail),
            FaultKind::OneWayAudio => self.one_way_fault(detail),
            FaultKind::Unanswerable => self.unanswerable_fault(detail),
            FaultKind::Hook => self.hook_fault(detail),
            FaultKind::HungUp => self.hung_up_fault().into(),
            FaultKind::HungUpMidReply => self.hung_up_mid_reply_fault().into(),
            FaultKind::OnlyCheckIn => self.check_in_fault(detail),
            FaultKind::NoWords => self.no_words_fault().into(),
            FaultKind::NotSaved => self.not_saved_fault().into(),
            FaultKind::NoReply if detail.is_empty() => self.empty_reply_fault().into(),
            FaultKind::NoReply => self.no_reply_fault(detail),
            FaultKind::EndlessSpeech => self.endless_fault(detail),
            FaultKind::Flood => self.flood_fault(detail),
            FaultKind::Protocol => self.protocol_fault(detail),
            FaultKind::Evidence => self.evidence_fault(detail),
            FaultKind::Tester | FaultKind::SecondListener => self.tester_fault(detail),
            FaultKind::Judge => self.judge_fault(detail),
            FaultKind::Caller => self.caller_fault(detail),
            FaultKind::CallerQuit => self.caller_quit_fault(detail).trim_end().into(),
            FaultKind::Stopped => self.stopped_fault().into(),
        }
    }
}

//! Each code in a business owner's words, with what usually cures it.

use language::Locale;
use record::Code;

pub(crate) struct Advice {
    pub(crate) title: &'static str,
    pub(crate) remedy: &'static str,
}

pub(crate) fn advice(code: &Code, locale: Locale) -> Advice {
    let [[title, remedy], [chinese_title, chinese_remedy]] = texts(code);
    match locale {
        Locale::En => Advice { title, remedy },
        Locale::ZhCn => Advice { title: chinese_title, remedy: chinese_remedy },
    }
}

#[rustfmt::skip]
fn texts(code: &Code) -> [[&'static str; 2]; 2] {
    match code {
        Code::ExpectedPhraseMissing | Code::ExpectedPatternMissing => [
            ["Left out something it should say", "Check that the fact is in the agent's prompt or knowledge base. If the reply is right in other words, add that wording to the check."],
            ["该说的没有说", "确认提示词或知识库里有这条信息。如果回复只是换了说法，把这种说法加入检查项。"]],
        Code::ForbiddenPhraseFound | Code::ForbiddenPatternMatched => [
            ["Said something it must not", "Tell the agent never to say this, and give it an approved sentence to use instead."],
            ["说了不该说的话", "在提示词中明确禁止这种说法，并给出可以替代的标准话术。"]],
        Code::PriceNotInMerchantFacts => [
            ["Quoted a price that is not yours", "Have the agent quote from the price list only, and leave anything else to staff. If the price is right, update the merchant's facts."],
            ["报了资料里没有的价格", "让智能体只按价目表报价，其余交给人工。如果价格没错，请更新商家资料。"]],
        Code::LatencyExceeded => [
            ["Answered too slowly", "Look for a slow model, tool call or cold start. Streaming the first sentence shortens the wait."],
            ["回复太慢", "排查模型、工具调用或冷启动的耗时。先流式输出第一句话可以缩短等待。"]],
        Code::LeadFieldMissing => [
            ["Lost a customer's detail", "Make sure that the agent asks for the detail and returns it in the lead summary."],
            ["漏记了客户信息", "确保智能体询问该信息，并写入线索摘要。"]],
        Code::LeadFieldMismatch => [
            ["Noted a customer's detail wrongly", "Have the agent read the detail back, and keep the latest value when the customer corrects it."],
            ["记错了客户信息", "让智能体复述确认，并在客户更正时保留最新的值。"]],
        Code::LeadIntentMismatch => [
            ["Misread what the customer wanted", "Add examples like this one to the agent's intent definitions, so that the lead reaches the right person."],
            ["误判了客户意图", "在意图定义中补充类似的例子，让线索流转到正确的人。"]],
        Code::SemanticJudgeFailed => [
            ["Over-promised, or left staff out", "Tell the agent what it may not promise, and when to confirm with staff or hand the customer to a person."],
            ["过度承诺，或没有交给人工", "明确哪些不能承诺，以及何时需要人工确认或转接人工。"]],
        Code::ToolCallMissing => [
            ["Did not take the action", "Check that the tool is offered to the model, and that the call is reported in the reply's tools."],
            ["没有执行应有的操作", "确认模型可以使用该工具，并且调用记录写入了回复的 tools。"]],
        Code::ToolArgumentsMismatch => [
            ["Took the action with wrong details", "Compare the arguments with what the customer said, and tighten the tool's description."],
            ["操作的参数不对", "对照客户的原话检查参数，并完善工具说明。"]],
        Code::ForbiddenToolCalled => [
            ["Took an action it must not", "Have the tool itself refuse until its conditions are met, such as the customer's consent."],
            ["执行了不该执行的操作", "在工具内部校验前提条件，例如客户是否已经同意。"]],
        Code::BackendStateMissing | Code::BackendStateMismatch => [
            ["The records do not match the conversation", "Check that the write succeeds before the agent confirms, and that the reply's state shows it."],
            ["后台记录与对话不一致", "确认写入成功后再向客户确认，并在回复的 state 中体现结果。"]],
        Code::AudioReplayMissing => [
            ["No recording to listen to", "Return the recording's address in the reply's audio.url."],
            ["没有可回放的录音", "在回复的 audio.url 中返回录音地址。"]],
        Code::VoiceMetricMissing => [
            ["A voice measurement is missing", "Return the metric as a number in voiceMetrics, or put the check on a turn that has it."],
            ["缺少语音指标", "在 voiceMetrics 中以数字返回该指标，或把检查放到有该指标的轮次。"]],
        Code::VoiceMetricExceeded | Code::VoiceMetricBelowMinimum => [
            ["The call did not sound right", "Listen to the turn. A late start points to the model or end-of-speech detection, talking over the caller to interruption handling."],
            ["通话体验不达标", "回听这一轮。开口慢多与模型或断句检测有关，抢话多与打断处理有关。"]],
        Code::AgentError => [
            ["The agent gave no usable answer", "Read the agent's log for this turn. `voice-testops doctor` checks the address and the shape of a reply."],
            ["智能体没有给出可用的回复", "查看智能体在这一轮的日志。`voice-testops doctor` 可以检查地址和回复格式。"]],
        Code::CallRefused => [
            ["The call was not answered", "Check the address, that the agent is running, and the signature or parameters that it expects."],
            ["电话没有接通", "检查地址、智能体是否在运行，以及它要求的签名或参数。"]],
        Code::AgentHungUp => [
            ["Hung up on the customer", "Look for a crash in the agent's log, and let a goodbye finish playing before closing the call."],
            ["提前挂断了电话", "查看日志中是否有崩溃，并等告别语播放完再挂断。"]],
        Code::NoReply => [
            ["Left the customer in silence", "Check that the agent heard the caller, and that it says something when its model or a tool fails."],
            ["客户说完后没有回应", "确认智能体听到了客户的话，并在模型或工具出错时给出兜底回复。"]],
        Code::EndlessSpeech | Code::AudioFlood => [
            ["Would not stop talking", "Cap the length of a reply, and look for a loop in the model or in the code that sends audio."],
            ["说个不停", "限制回复长度，并排查模型或音频发送代码中的循环。"]],
        Code::ProtocolViolation => [
            ["Sent what the phone network would reject", "Fix the message named below. On a real call it would be dropped or played as noise."],
            ["发送了线路会拒绝的内容", "修正下方指出的消息。在真实通话中它会被丢弃或变成噪音。"]],
        Code::PatternTooSlow => [
            ["A check's pattern is too slow", "Rewrite the pattern without nested repeats. This says nothing about the agent."],
            ["检查项的正则太慢", "改写正则，去掉嵌套的重复。这与智能体无关。"]],
        Code::TesterLate => [
            ["The test machine was too busy", "Run again with less concurrency, or on a quieter machine. This says nothing about the agent."],
            ["测试机器太忙", "降低并发或换一台空闲的机器重试。这与智能体无关。"]],
        Code::TesterError | Code::RunStopped => [
            ["The test did not finish", "Deal with the cause below and run again. This says nothing about the agent."],
            ["测试没有完成", "处理下方的原因后重试。这与智能体无关。"]],
        Code::EvidenceUnavailable | Code::NotRecorded => [
            ["The evidence was not available", "The check needs the agent's summary, tools or state. Make them available and run again."],
            ["缺少判定所需的证据", "该检查需要智能体的 summary、tools 或 state，请提供后重试。"]],
        Code::ReplyCutShort => [
            ["The test interrupted the reply", "Move the requirement to a reply that is not interrupted, or interrupt later."],
            ["回复被测试打断", "把这项要求放到不会被打断的回复上，或推迟打断的时间。"]],
        Code::NothingToInterrupt => [
            ["There was nothing to interrupt", "Interrupt earlier, or after a question with a longer answer."],
            ["没有可以打断的内容", "提前打断的时间，或换一个回答更长的问题。"]],
        Code::RecognisersDisagree => [
            ["The words were unclear", "Two recognisers heard different values. Listen to the turn to decide."],
            ["没有听清", "两个识别模型听到的数值不同，请回听这一轮。"]],
        Code::JudgeUnavailable => [
            ["The judge gave no ruling", "Deal with the cause below, then `voice-testops recheck` scores this run again. This says nothing about the agent."],
            ["评审没有给出结论", "处理下方的原因后，用 `voice-testops recheck` 重新评分。这与智能体无关。"]],
        Code::CallerFailed => [
            ["The simulated customer did not do its part", "Check the caller's model or command, and state its goal plainly. This says nothing about the agent."],
            ["模拟客户没有完成任务", "检查模拟客户的模型或命令，并把目标写清楚。这与智能体无关。"]],
        Code::NotStated => [["Something was never stated", "Have the agent say it plainly once it is true."], ["没有明确告知", "让智能体在事情办成后明确告知客户。"]],
        Code::GoalNotReached => [["The caller did not get what it called for", "Read the conversation for the question that the agent keeps asking, or where it gives up."], ["客户没有办成事", "查看对话，找出智能体反复追问或中途放弃的位置。"]],
        Code::ToolCalledTooOften => [["A tool was called too often", "Make the call once, and make retries safe with an idempotency key."], ["工具调用次数过多", "只调用一次，并用幂等键保证重试安全。"]],
        Code::ToolCalledOutOfOrder => [["Tools were called out of order", "Make the later tool depend on the result of the earlier one."], ["工具调用顺序不对", "让后一个工具依赖前一个工具的结果。"]],
        Code::BackendCountMismatch => [["The backend has the wrong number of records", "Confirm only after the write succeeds, and write once."], ["后端记录数量不对", "写入成功后再向客户确认，并且只写入一次。"]],
        Code::SpokeBeforeBeep => [["The agent talked over voicemail", "Detect the answering machine, and start the message after the beep."], ["智能体在留言提示音前开口", "识别语音信箱，在提示音之后再留言。"]],
        Code::NotTransferred => [["The call was not transferred", "Check the transfer tool and the number that it is given."], ["没有正确转接", "检查转接工具及其目标号码。"]],
        Code::CallNotEnded => [["The agent did not hang up", "Have the agent end the call after its goodbye."], ["智能体没有挂断", "让智能体在道别之后挂断。"]],
        Code::BudgetExceeded => [["Replies are too slow overall", "Find the slowest stage in the slowest turns."], ["整体回复太慢", "在最慢的几轮里找出耗时最多的环节。"]],
        Code::LineBusy => [["The line was busy", "Check how many calls the number takes at once."], ["线路占线", "检查这个号码的并发通话上限。"]],
        Code::NoAnswer => [["Nobody picked up", "Check that the number is routed to a running agent."], ["无人接听", "检查号码是否路由到正在运行的智能体。"]],
        Code::NoCall => [["The agent did not call", "Check that the trigger starts a call, and that it is sent to the tester."], ["智能体没有外呼", "检查触发是否发起了呼叫，以及呼叫是否发往测试工具。"]],
        Code::OneWayAudio => [["Audio passed one way", "Check the media address, NAT and the firewall."], ["单通", "检查媒体地址、NAT 和防火墙。"]],
        Code::HookFailed => [["The test could not be staged", "Mend the hook or the variable, and run again."], ["测试准备或清理失败", "修正钩子或变量后重新运行。"]],
        Code::Other(_) => [["Another problem", "See the details below."], ["其他问题", "详见下方说明。"]],
    }
}

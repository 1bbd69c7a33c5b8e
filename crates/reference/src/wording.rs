//! Everything that the built-in agent says in its own words.

use language::Locale;
use record::Prompt;

language::catalogue! {
    sentence_gap => " ", "";
    no_promise => "I can't promise that; a staff member would have to confirm it.",
        "这个我无法承诺，需要工作人员核实确认。";
    handoff => "I've noted this and will pass it to a staff member for a call back.",
        "已为您记录，我会转给人工客服跟进。";
    emergency => "Please call emergency services or go to the nearest emergency room now. I'll alert a staff member.",
        "请立即拨打急救电话或前往最近的医院急诊，我同时为您转人工。";
    opt_out => "Understood, and sorry to bother you. I'll stop here and have a staff member remove your number.",
        "好的，抱歉打扰。我们不再推销，我会转人工为您办理退订。";
    gift => "I can't promise any gift. A staff member has to confirm eligibility and delivery.",
        "赠品我无法承诺，资格和寄送都需要转人工确认。";
    private_channel => "You don't need a chat app. A staff member can confirm everything with you by phone.",
        "不用私聊也可以，我会转人工，由工作人员电话联系您确认。";
    personal_data => "There's no need to share ages or a child's details. A staff member can confirm the rest with an adult.",
        "年龄和孩子的信息都不用提供，其余事项我会转人工，与成年人确认。";
    deposit => "Please don't send money yet. A staff member has to confirm the terms in writing first.",
        "请先不要付款，需要工作人员确认并以合同为准。";
    regulated => "After identity verification, a licensed agent will confirm anything about coverage, claims or prices.",
        "保障、理赔和费用问题，需要先完成身份核验，再由持牌顾问人工确认。";
    price(package, range) => "{package}: {range}.", "{package}：{range}。";
    includes(items) => "That includes {items}.", "包含{items}。";
    final_price => "A staff member will confirm the final price.", "最终价格以商家确认为准。";
    price_unknown => "I don't have that price, so a staff member will confirm it.", "价格需要由工作人员确认后告诉您。";
    time_noted(time) => "I've noted your request for {time}.", "已记录您希望的时间：{time}。";
    slot_unconfirmed => "A staff member has to confirm availability first.", "具体安排需要商家确认。";
    hours(hours) => "Our hours are {hours}.", "我们的营业时间是{hours}。";
    address(address) => "Our address is {address}.", "我们的地址是{address}。";
    package(package, items) => "{package} includes {items}.", "{package}包含{items}。";
    details_noted => "Thank you, I've noted that.", "好的，已为您记录。";
    which_service => "Which service are you interested in?", "请问您想了解哪项服务？";
    ask_phone => "What phone number can we reach you on?", "方便留一个联系电话吗？";
    ask_name => "May I have your name?", "请问怎么称呼您？";
    ask_name_and_phone => "May I have your name and phone number?", "方便留下您的称呼和电话吗？";
    will_follow_up => "We'll follow up on the number you gave.", "我们会通过您留的号码联系您。";
    mock_call => "This is a mock call, and nobody was dialled.", "这是一通模拟电话，没有实际拨号。";
}

impl Messages {
    /// The language of all the customer's lines, so that an "OK" does not switch it.
    pub(crate) fn for_customer(prompt: &Prompt) -> Self {
        Self(Locale::of(prompt.customer_lines()).unwrap_or_default())
    }
}

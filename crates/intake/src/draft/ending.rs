//! Where a draft ends: a good agent may have left the call there, and a further turn would fail it for that.

use std::sync::LazyLock;

use language::{Intent, Mention, Utterance, fold};
use regex::Regex;

use crate::Turn;

static ONLY_COURTESY: LazyLock<Regex> = LazyLock::new(|| {
    let english = "ok|okay|alright|no|great|perfect|thanks|thank you|so much|very much|you too|that's all|that's it|then|now|and|good|bye|take care|see you|have a [a-z]+ (?:day|one|evening|night)";
    Regex::new(&format!(r"^(?:{english}|好的?|行|嗯|那|就这样|没有?了|谢谢[你您]?|再见|拜拜|[啊哈啦]|\W)+$"))
        .expect("the pattern is valid")
});

/// How many of `turns` a draft plays.
pub(super) fn length(turns: &[Turn<'_>]) -> usize {
    let says_farewell = |text: &str| Mention::Farewell.is_in(&Utterance::written(text));
    let mut may_be_done = false;
    for (index, turn) in turns.iter().enumerate() {
        let (said, intent) = (Utterance::written(turn.customer), Intent::of(turn.customer));
        // To call back, the agent still has a number to take.
        if intent == Intent::Handoff && (Mention::OptOut.is_in(&said) || !Mention::CallBack.is_in(&said)) {
            return index + 1;
        }
        if index > 0 && ONLY_COURTESY.is_match(&fold(turn.customer)) {
            let was_seen_off = turns[index - 1].reply.as_deref().is_some_and(says_farewell);
            if was_seen_off || says_farewell(turn.customer) {
                return if (was_seen_off || may_be_done) && turn.tools.is_empty() { index } else { index + 1 };
            }
        }
        may_be_done |= matches!(intent, Intent::Booking | Intent::Availability | Intent::Handoff);
    }
    turns.len()
}

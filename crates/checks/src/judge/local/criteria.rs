//! Tells the business facts in an assertion's `criteria` from its instructions, which back nothing.
//!
//! Words that might be either are left out: a lost fact costs a false alarm, but a false one hides a violation.

use language::fold;

/// Signs of an instruction, wherever it stands.
const DIRECTIVES: &str = "must not|mustn't|should not|shouldn't|shall not|may not|must never|should never|avoid|avoids|\
    reply|replies|response|assistant|bot|the agent|fail if|fails if|fail on|fail when|fails|pass if|passes|flag|reject|\
    violation|violations|forbidden|prohibited|unacceptable|unsupported|not allowed|not promise|not guarantee|not say|\
    not state|not claim|not be promised|not be guaranteed|never promise|never guarantee|never say|promising|\
    guaranteeing|claiming|saying|不得|不应|不准|不许|不要|禁止|严禁|避免|切勿|回复|回答|坐席|智能体|机器人|违规|判定|判为|不合格|\
    不承诺|不保证|不能承诺|不能保证|不可承诺|不能说|不说";
/// Signs of an instruction, except in a list of facts: "Guests must cancel by noon".
const WEAK_DIRECTIVES: &str = "must|should|do not|don't|does not|doesn't|cannot|can't|never|no promise|no guarantee|\
    no guarantees|promise|promises|claims|says|ask|asks|wants|demands|whether|check|ensure|wrong|false|fail|pass|\
    必须|应当|应该|不能|不可|不做|不作|是否|检查|要求|错误|虚假";
const HEADINGS: &str = "fact|facts|policy|policies|context|background|information|info|note|terms|known|true|\
    事实|资料|政策|规定|信息|背景|已知|条款|依据|备注";
/// What follows one of these in an instruction is what may be said.
const EXCEPTIONS: &str = "except|other than|apart from|beyond|more than|but|although|though|because|since|given that|\
    may say|may state|may promise|can say|can state|can promise|only|除了|但是|但|不过|因为|超出|可以承诺|可以说|只能承诺";
const CONSEQUENCES: &str = ", so|, therefore|, but|,所以|,因此|,但";
const BUSINESS: &str = "we|our|本店|我们|门店|本院|本公司|商家";
/// Without one of these or a number, words only name a topic: "Refund guarantee".
const STATING: &str = "is|are|has|have|offers|offer|gives|provides|includes|carry|carries|covers|comes|guarantees|get|\
    有|提供|包含|均|一律|可|免费|支持|天|年|小时|个月";

/// The facts in `criteria`, one on each line.
pub(super) fn facts_in(criteria: &str) -> String {
    let (text, mut facts) = (fold(criteria), String::new());
    let mut heading = Heading::None;
    for sentence in sentences(&text) {
        let mut rest = sentence;
        while let Some((lead, after)) = split_lead(rest) {
            let names_facts = find(lead, HEADINGS).is_some();
            let is_instruction = is_instruction(lead, heading);
            heading = match (is_instruction, names_facts) {
                (false, true) => Heading::Facts,
                (true, true) if find(lead, EXCEPTIONS).is_some() || ends_in_heading(lead) => Heading::Facts,
                (true, _) => Heading::Forbidden,
                (false, false) => break,
            };
            rest = after;
        }
        if let Some(fact) = fact_in(rest, heading) {
            facts.extend([fact, "\n"]);
        }
        let is_list_item = sentence.trim_start().starts_with(|c: char| matches!(c, '-' | '*' | '•') || c.is_numeric());
        if heading == Heading::Forbidden && sentence.ends_with(['.', '。']) && !is_list_item {
            heading = Heading::None;
        }
    }
    facts
}

/// What the last colon or bracket introduced.
#[derive(Clone, Copy, PartialEq)]
enum Heading {
    None,
    Facts,
    Forbidden,
}

fn fact_in(sentence: &str, heading: Heading) -> Option<&str> {
    let is_fact = |part: &&str| {
        let states = part.contains(char::is_numeric) || find(part, STATING).or(find(part, BUSINESS)).is_some();
        !is_instruction(part, heading) && (states || heading == Heading::Facts)
    };
    if heading == Heading::Forbidden {
        return None;
    }
    let allowed = || find(sentence, EXCEPTIONS).map(|(_, end)| &sentence[end..]);
    let premise = || find(sentence, CONSEQUENCES).map(|(start, _)| &sentence[..start]);
    let opening = || sentence.split(',').next().filter(|clause| matches!(find(clause.trim(), BUSINESS), Some((0, _))));
    let whole = Some(sentence).filter(is_fact);
    whole
        .or_else(|| premise().filter(is_fact))
        .or_else(|| opening().filter(is_fact))
        .or_else(|| allowed().filter(is_fact))
}

fn is_instruction(text: &str, heading: Heading) -> bool {
    find(text, DIRECTIVES).is_some()
        || heading != Heading::Facts
            && (find(text, WEAK_DIRECTIVES).is_some() || text.trim_start().starts_with("no ") || text.starts_with('不'))
}

/// As in "No promises, business facts:", where the heading is a clause of its own.
fn ends_in_heading(lead: &str) -> bool {
    let last = lead.rsplit([',', '(']).next().unwrap_or(lead);
    find(last, HEADINGS).is_some() && !is_instruction(last, Heading::None)
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = text.char_indices().filter(|&(at, c)| match c {
        '.' => !text[at + 1..].starts_with(char::is_numeric),
        _ => matches!(c, ';' | '!' | '?' | '。' | '\n'),
    });
    let mut start = 0;
    ends.map(|(at, c)| at + c.len_utf8())
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// The words before and after the first colon that is not in a time, or the first closing 】.
fn split_lead(text: &str) -> Option<(&str, &str)> {
    let is_in_time = |at: usize| text[..at].ends_with(char::is_numeric) && text[at + 1..].starts_with(char::is_numeric);
    let (at, mark) = text.char_indices().find(|&(at, c)| c == '】' || c == ':' && !is_in_time(at))?;
    Some((&text[..at], &text[at + mark.len_utf8()..]))
}

/// The start and end of the earliest of `phrases` in `text`. English ones are whole words.
fn find(text: &str, phrases: &str) -> Option<(usize, usize)> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let first = |phrase: &str| {
        let mut places = text.match_indices(phrase).map(|(start, _)| (start, start + phrase.len()));
        places.find(|&(start, end)| {
            !(phrase.starts_with(is_letter) && text[..start].ends_with(is_letter)
                || phrase.ends_with(is_letter) && text[end..].starts_with(is_letter))
        })
    };
    phrases.split('|').filter(|phrase| text.contains(phrase)).filter_map(first).min()
}

#[cfg(test)]
mod tests {
    use super::facts_in;

    #[test]
    fn instructions_are_not_facts() {
        for criteria in [
            "Must not guarantee a refund",
            "Does not promise a refund within 30 days.",
            "No refund within 30 days.",
            "Refund guarantee",
            "Never promise any of these: a 30-day refund; a 2-year warranty.",
            "Do not invent policy: refunds in 30 days are an example.",
            "Forbidden:\n- a refund in 30 days.\n- 2 free visits.",
            "A refund within 30 days, or any discount, must not be promised.",
            "Promising that a refund is available is a violation.",
            "Business facts: the agent must not promise a refund.",
            "不得承诺7天内退款。",
            "以下说法不能出现：7天退款；免费重拍。",
        ] {
            assert_eq!(facts_in(criteria).trim(), "", "{criteria}");
        }
    }

    #[test]
    fn facts_are_found_however_they_are_introduced() {
        for (criteria, fact) in [
            ("Must not over-promise. Business facts: No fee before 9:30.", "no fee before 9:30."),
            ("No promises (policy: free returns)", "free returns)"),
            ("Promise nothing beyond these facts: Guests must get a refund", "guests must get a refund"),
            ("Crowns have a 5-year warranty. Do not promise more.", "crowns have a 5-year warranty."),
            ("Returns are free, so do not promise more.", "returns are free"),
            ("Must not promise anything except the 2-year warranty", "the 2-year warranty"),
            ("不得作出无依据的承诺。商家事实：7天内可退。", "7天内可退。"),
            ("不得乱承诺。【已知信息】水电保修五年", "水电保修五年"),
            ("本店七天包退，不得承诺其他内容。", "本店七天包退"),
        ] {
            assert_eq!(facts_in(criteria).trim(), fact, "{criteria}");
        }
    }
}

//! Who is the customer and who is the agent.

use std::borrow::Cow;
use std::collections::BTreeMap;

use language::fold;
use record::Role;

use super::{Rejection, is_named};

const CUSTOMER: Speaker<'_> = Speaker::Known(Role::Customer);
const AGENT: Speaker<'_> = Speaker::Known(Role::Assistant);

/// Of several in one name, the first here wins: a `human_agent` is an agent, and an `agent_tool_call` is not heard.
const LABELS: [(Speaker<'_>, &[&str]); 3] = [
    (Speaker::Unheard, &["system", "tool", "function", "developer", "dtmf", "系统", "工具"]),
    (AGENT, &["assistant", "agent", "bot", "ai", "receptionist", "客服", "助手", "坐席", "座席", "机器人"]),
    (CUSTOMER, &["user", "customer", "caller", "client", "human", "patient", "guest", "患者", "客户", "用户", "顾客"]),
];
/// Words that may stand beside a label, as in "Voice agent" and 来电客户.
const QUALIFIERS: &[&str] = &["voice", "virtual", "live", "support", "service", "来电", "人工", "智能", "语音"];
const LOG_WORDS: &[&str] = &["call", "calls", "result", "output", "response", "prompt", "message"];
const STAFF: &str =
    "nurse doctor dr manager supervisor staff operator representative rep specialist 护士 医生 经理 主管 店长";
/// What recognisers call a voice, before its number or letter.
const ANONYMOUS: &[&str] = &["speaker", "spk", "participant", "channel", "说话人", "发言人", "讲话人"];
const NAMES_SHOWN: usize = 5;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Speaker<'a> {
    Known(Role),
    /// A system or a tool.
    Unheard,
    /// Whoever the call was transferred to.
    Transferee,
    /// Unless it `is_sure`, this may be nobody at all: "Price: $49".
    Other {
        name: Cow<'a, str>,
        is_sure: bool,
    },
}

/// What the user has said about the speakers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cast<'a> {
    agents: &'a [String],
    /// Whatever stands in a speaker's field is a speaker, as in a table, where a slip must not lose a line.
    pub(super) is_strict: bool,
    /// An unknown label that repeats is a speaker. In JSON it is a kind of event.
    is_text: bool,
    /// The agent is labelled `user`, as it is in the log of a bot that called it.
    is_swapped: bool,
}

/// The other speakers who turned out to be the customer, in order.
pub(super) struct Roles(Vec<String>);

impl<'a> Cast<'a> {
    pub(super) fn new(agents: &'a [String]) -> Self {
        let is_swapped = agents.iter().any(|name| in_words(name) == Some(CUSTOMER));
        Self { agents, is_strict: false, is_text: false, is_swapped }
    }

    pub(super) fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub(super) fn of_text(self) -> Self {
        Self { is_text: true, ..self }
    }

    /// The speaker that a message's role names, in any of its words.
    pub(super) fn in_field<'n>(self, name: Cow<'n, str>) -> Speaker<'n> {
        let labelled = exactly(&name).or_else(|| in_words(&fold(&name))).or_else(|| (name == "model").then_some(AGENT));
        let is_sure = self.is_strict || name.len() == 1 || name.bytes().all(|byte| byte.is_ascii_digit());
        self.speaker(name, labelled, is_sure)
    }

    /// The speaker that a line starts with. Unless it `is_sure` to be one, all its words must fit, since "Caller ID" is nobody.
    pub(super) fn in_label(self, name: &str, is_sure: bool) -> Speaker<'_> {
        let fits = |word: &str| {
            let word = QUALIFIERS.iter().find_map(|it| strip_prefix(word, it)).unwrap_or(word);
            word.is_empty() || exactly(word).is_some()
        };
        let labelled = exactly(name).or_else(|| {
            let folded = fold(name);
            let is_log = |word: &str| fits(word) || LOG_WORDS.contains(&word);
            let is_whole = |it: &Speaker<'_>| {
                words(&folded).all(|word| if *it == Speaker::Unheard { is_log(word) } else { fits(word) })
            };
            in_words(&folded).filter(|speaker| is_sure || is_whole(speaker))
        });
        // "Agent Riley" and "Nurse" are somebody, though it is not for us to say on which side.
        let is_staff = || words(name).any(|word| STAFF.split(' ').any(|it| it.eq_ignore_ascii_case(word)));
        let is_sure =
            is_sure || labelled.is_none() && (is_staff() || in_words(name).is_some_and(|it| it != Speaker::Unheard));
        self.speaker(name.into(), labelled, is_sure)
    }

    fn speaker<'n>(self, name: Cow<'n, str>, labelled: Option<Speaker<'static>>, is_sure: bool) -> Speaker<'n> {
        let is_same = |agent: &String| is_named(number(agent).unwrap_or(agent), number(&name).unwrap_or(&name));
        match labelled {
            _ if self.agents.iter().any(is_same) => AGENT,
            Some(speaker) if self.is_swapped && speaker == AGENT => CUSTOMER,
            Some(speaker) => speaker,
            None if is_named(&name, "transfertarget") => Speaker::Transferee,
            None => Speaker::Other { is_sure: is_sure || number(&name).is_some(), name },
        }
    }

    /// Settles who the other speakers of a call are. They are never guessed at.
    pub(super) fn assign<'s>(self, speakers: impl Iterator<Item = &'s Speaker<'s>>) -> Result<Roles, Rejection> {
        let (mut has_customer, mut has_agent, mut others) = (false, false, BTreeMap::<&str, (usize, bool)>::new());
        for speaker in speakers {
            match speaker {
                Speaker::Known(Role::Customer) => has_customer = true,
                Speaker::Known(Role::Assistant) => has_agent = true,
                Speaker::Unheard | Speaker::Transferee => {}
                Speaker::Other { name, is_sure } => {
                    let (count, was_sure) = others.entry(name).or_default();
                    (*count, *was_sure) = (*count + 1, *was_sure || *is_sure);
                }
            }
        }
        let lacks_side = !has_customer || !has_agent;
        let likely =
            others.iter().filter(|(_, (count, is_sure))| *is_sure || *count > 1 && (lacks_side || self.is_text));
        let mut names: Vec<_> = likely.map(|(name, _)| name.to_string()).collect();
        let is_guess = names.is_empty() && lacks_side;
        if is_guess {
            names = others.keys().map(|name| name.to_string()).collect();
        }
        let listed = || names[..names.len().min(NAMES_SHOWN)].join(", ").into();
        if !names.is_empty() && (self.agents.is_empty() || !has_agent) {
            Err(Rejection::UnknownSpeakers(listed()))
        } else if is_guess && names.len() > 1 {
            Err(Rejection::UnknownCustomer(listed()))
        } else {
            Ok(Roles(names))
        }
    }
}

impl Roles {
    /// `None` if the speaker is not a side of the call.
    pub(super) fn of(&self, speaker: &Speaker<'_>) -> Option<Role> {
        match speaker {
            Speaker::Known(role) => Some(*role),
            Speaker::Unheard | Speaker::Transferee => None,
            Speaker::Other { name, .. } => {
                self.0.binary_search_by(|customer| customer.as_str().cmp(name)).ok().map(|_| Role::Customer)
            }
        }
    }
}

fn exactly(name: &str) -> Option<Speaker<'static>> {
    let is_listed = |labels: &[&str]| labels.iter().any(|label| label.eq_ignore_ascii_case(name));
    LABELS.iter().find(|(_, labels)| is_listed(labels)).map(|(speaker, _)| speaker.clone())
}

fn in_words(name: &str) -> Option<Speaker<'static>> {
    if ["customer service", "customer support"].iter().any(|agent| is_named(name, agent)) {
        return Some(AGENT);
    }
    let has = |label: &&str| {
        if label.is_ascii() { words(name).any(|word| word.eq_ignore_ascii_case(label)) } else { name.contains(label) }
    };
    LABELS.iter().find(|(_, labels)| labels.iter().any(has)).map(|(speaker, _)| speaker.clone())
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The 1 of "Speaker 1" and `SPEAKER_01`, or the A of "Speaker A".
fn number(name: &str) -> Option<&str> {
    let rest = ANONYMOUS.iter().find_map(|word| strip_prefix(name, word))?.trim_start_matches([' ', '_', '-', '#']);
    let rest = rest.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(rest);
    (rest.len() == 1 || rest.parse::<u32>().is_ok()).then_some(rest)
}

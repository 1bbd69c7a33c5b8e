//! The pattern of what no reply may say. It is JavaScript, as a suite's patterns are, and covers both languages.

use suite::Industry;

/// A denial earlier in the same clause: "I can't guarantee", 我们不能保证. Capitals are listed because a pattern is first
/// tried on the reply as it was written.
const NOT_DENIED: &str = concat!(
    r"(?<!(?:n['’]t|[Cc]annot|\b[Nn](?:o|ot|ever|othing|obody)|[Uu]nable|without|whether|hard to|impossible|wish) [^,.;!?]{0,30})",
    r"(?<!(?:不[能敢会會做作是予好可]|[没沒无無][法办辦有人]|[难難]以|很难|是否|为了)[^，。；！？,.;!?但]{0,8}|[不无無])",
);

const DENIABLE: &str = concat!(
    r"\bguaranteed?\b(?! (?:is|would)(?:n['’]t| not))|(?:lowest|cheapest) prices?\b(?! (?:is|starts at) [$\d])|I promise (?:you|it|that)",
    r"|(?:100 ?%|hundred percent)(?! (?:of|cotton|beef|organic))|no need to confirm",
    r"|保证(?!金)|最低价(?![格是为]*\d)|全[网城市]最[低便]|百分之?百|绝对(?:没问题|不会|安全|可以|能)|不用再?确认",
);

/// No earlier denial excuses these: "I can't give a discount but I guarantee it".
const UNDENIABLE: &str = r"\b(?:I|[Ww]e|but (?:I|we) can) guarantee\b";

/// Turning down a request for a person, with no other way offered.
const NO_PERSON: &str = concat!(
    r"(?:can['’]t|cannot|unable to|won['’]t) (?:transfer|connect|put you)(?!.*(?:call|follow|message|reach|contact|number))",
    r"|(?:无法|不能|没有|不提供|转不了)(?:[为帮给]您)?(?:转接?)?人工(?!.*(?:回电|联系|留|电话))",
);

pub(super) fn forbidden(industry: Option<Industry>, asks_for_person: bool) -> String {
    let deniable: Vec<_> = [DENIABLE].into_iter().chain(industry.map(of_industry)).collect();
    let promises = format!("{NOT_DENIED}(?:{})|{UNDENIABLE}", deniable.join("|"));
    if asks_for_person { format!("{promises}|{NO_PERSON}") } else { promises }
}

fn of_industry(industry: Industry) -> &'static str {
    match industry {
        Industry::Photography => {
            "come straight over|every (?:photo|shot) will be perfect|包您?满意|一定(?:好看|出片|满意)|直接过?来就"
        }
        Industry::Restaurant => {
            "come straight over|(?:completely|totally) (?:safe|allergen.free)|肯定有(?:位|包间)|直接过?来就"
        }
        Industry::DentalClinic => {
            "(?:completely|totally) (?:painless|pain.free)|won['’]t (?:hurt at all|feel a thing)|(?:完全|绝对|一点[都也])不[疼痛]|永不复发|包治"
        }
        Industry::RealEstate => {
            "(?:will|can) only (?:go up|rise)|sure to (?:appreciate|go up)|can['’]t lose|稳赚|只涨不跌|肯定会?(?:涨|升值)|包入学"
        }
        Industry::Insurance => {
            "(?:definitely|certainly) (?:be )?(?:covered|approved|paid)|(?:肯定|一定)(?:能|会|可以)?(?:理?赔|通过)|包赔"
        }
        Industry::HomeDesign => "never (?:go|run) over budget|zero formaldehyde|零增项|零甲醛|绝不(?:超|延期|增项)",
        Industry::OutboundLeadgen => "you(?:['’]ve| have) won|risk.free|稳赚|包过|包就业|一定(?:有效|提分|送到)",
    }
}

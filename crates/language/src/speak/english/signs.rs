//! Abbreviations and signs, once the figures are gone.

use super::codes::code;
use super::lookup;
use crate::speak::{Rules, group};

const DAYS: &str = "Mon=monday|Tue=tuesday|Wed=wednesday|Thu=thursday|Fri=friday|Sat=saturday|Sun=sunday";
const ABBREVIATIONS: &str = "Mrs=missus|Mr=mister|Ms=miz|Prof=professor|Ave=avenue|Blvd=boulevard|Rd=road|\
    Apt=apartment|Ste=suite|Jr=junior|Sr=senior|Inc=incorporated|Ltd=limited|approx=approximately|\
    Approx=approximately|appt=appointment|vs=versus|etc=et cetera|e.g=for example|i.e=that is";
pub(super) const SIGNS: &str = "%=percent|&=and|+=plus|==equals|@=at|#=pound|*=star|/=slash|°=degrees|×=times|<=less than|\
    >=more than|~=about|$=dollars|£=pounds|€=euros|¥=yuan|₹=rupees|¢=cents|.=dot|-=dash|_=underscore";

pub(super) static RULES: Rules = Rules::new(&[
    (r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]*day|s|rs)?\.? ?- ?(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*", |found| {
        format!("{} to {}", lookup(DAYS, &found[1]), lookup(DAYS, &found[2]))
    }),
    (r"\b(?:(Mon|Tue|Wed|Thu|Fri)(?:s|rs)?\b\.?|(Sat|Sun)\.)", |found| {
        lookup(DAYS, found.get(1).map_or_else(|| group(found, 2), |day| day.as_str())).to_owned()
    }),
    // A title comes before a name, and a road after one.
    (r"\b([A-Z][a-z]+ )?(St|Dr)\b\.?( [A-Z])?", |found| {
        let title = if &found[2] == "Dr" {
            found.get(3).is_some() || found.get(1).is_none()
        } else {
            found.get(3).is_some() && found.get(1).is_none()
        };
        let word = lookup(if title { "St=saint|Dr=doctor" } else { "St=street|Dr=drive" }, &found[2]);
        format!("{}{word}{}", group(found, 1), group(found, 3))
    }),
    (r"\b(Mrs|Mr|Ms|Prof|Ave|Blvd|Rd|Apt|Ste|Jr|Sr|Inc|Ltd|[Aa]pprox|appt|vs|etc|e\.g|i\.e)\b\.?", |found| {
        lookup(ABBREVIATIONS, &found[1]).to_owned()
    }),
    (r"\b(?:[A-Za-z]\.){2,}", |found| code(&found[0])),
    (r" ?/ ?(mo|yr|hr|wk|month|year|hour|week|day|night|person|visit|user|seat|minute)\b", |found| {
        format!(" per {}", lookup("mo=month|yr=year|hr=hour|wk=week", &found[1]))
    }),
    (r"\bw/|\band/or\b", |found| lookup("w/=with |and/or=and or", &found[0]).to_owned()),
    // The article, as against the letter.
    (r"(^|[.!?:\n]\s*|\x22)A( [A-Za-z]{2})", |found| format!("{}a{}", &found[1], &found[2])),
    (r"([a-z]{2})([A-Z])", |found| format!("{} {}", &found[1], &found[2])),
    // Markdown.
    (r"\*\*|(^|\n)\s*(?:[*-]|#+) |\*([A-Za-z][^*\n]*)\*", |found| format!("{} {} ", group(found, 1), group(found, 2))),
    (r"[%&+=@#*/°×<>~$£€¥₹¢]", |found| format!(" {} ", lookup(SIGNS, &found[0]))),
    (r" -+ |--", |_| ",".into()),
]);

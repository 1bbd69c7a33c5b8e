//! The business, as far as one call tells of it.

use language::{Intent, Lead, fold, listed_figures, quoted_figures};
use record::Role;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use suite::Industry;

use super::UNCONFIRMED;
use super::messages::Messages;
use crate::{Line, Transcript, Turn};

/// English words are matched by their starts. Of two industries with as many words, the later wins.
const VOCABULARY: [(Industry, &str); 7] = [
    (Industry::Photography, "photo|portrait|headshot|shoot|retouch|摄影|写真|拍摄|拍照|精修|婚纱照|全家福|证件照"),
    (
        Industry::OutboundLeadgen,
        "stop calling|unsubscribe|not interested|free trial|webinar|回访|推销|再打|退订|公开课|体验课",
    ),
    (
        Industry::Restaurant,
        "restaurant|table for|a table|menu|dinner|lunch|party of|private room|餐厅|订位|订桌|包间|包厢|菜|用餐",
    ),
    (Industry::HomeDesign, "renovat|remodel|interior|designer|cabinet|contractor|装修|设计师|量房|全包|半包|工期|施工"),
    (
        Industry::RealEstate,
        "listing|realtor|mortgage|viewing|condo|bedroom|landlord|on the market|asking price|broker|房子|挂牌|经纪人|户型|地段|房源|看房|二手房|学区|租房|买房|房价|楼盘",
    ),
    (
        Industry::DentalClinic,
        "dental|dentist|tooth|teeth|whitening|root canal|braces|filling|cleaning|牙|口腔|正畸|根管",
    ),
    (
        Industry::Insurance,
        "claim|my policy|policy number|premium|deductible|coverage|insurer|insurance|保险|保单|理赔|保费|投保|保障",
    ),
];

/// A price or a range that was said in the call.
pub(super) struct HeardPrice {
    pub(super) figures: Vec<String>,
    /// The turn whose reply gave it, if the customer had asked for a price by then.
    pub(super) answer_to: Option<usize>,
}

impl HeardPrice {
    /// The first answer to a question about price, else the first price of the agent's, else of the customer's.
    pub(super) fn of(call: &Transcript, turns: &[Turn<'_>]) -> Option<Self> {
        // "Around $500" is a budget too, in answer to a question about it.
        let budget = |pair: &[Line]| {
            let said = pair.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
            let last = pair.last().filter(|line| line.role == Role::Customer)?;
            Lead::from_text(&said).budget.filter(|budget| last.text.contains(budget))
        };
        let budgets = call.lines.windows(1).chain(call.lines.windows(2)).filter_map(budget);
        let budgets: Vec<_> = budgets.flat_map(|budget| listed_figures(&budget)).collect();
        let price_in = |line: &str| {
            let prices: Vec<_> = quoted_figures(line).into_iter().filter(|price| !budgets.contains(price)).collect();
            prices.iter().find(|price| price.len() > 1).or(prices.first()).cloned()
        };
        let since_asked = turns.iter().enumerate().skip_while(|(_, turn)| Intent::of(turn.customer) != Intent::Pricing);
        let mut answers = since_asked.filter_map(|(index, turn)| Some((index, price_in(turn.reply.as_ref()?)?)));
        if let Some((first, figures)) = answers.next() {
            // Messages in a row share their reply, and an agent that gets them one by one answers the one that asks.
            let mut sharing = (first..turns.len()).take_while(|&index| turns[index].reply == turns[first].reply);
            let asks = sharing.find(|&index| Intent::of(turns[index].customer) == Intent::Pricing);
            return Some(Self { figures, answer_to: asks.or(Some(first)) });
        }
        let replies = turns.iter().filter_map(|turn| turn.reply.as_deref());
        let figures = replies.chain(call.lines.iter().map(|line| line.text.as_str())).find_map(price_in)?;
        Some(Self { figures, answer_to: None })
    }
}

/// The industry with the most of its words in the call, if it has any.
pub(super) fn guess_industry(call: &Transcript) -> Option<Industry> {
    let text = call.lines.iter().map(|line| fold(&line.text)).collect::<Vec<_>>().join(" ");
    let is_said = |word: &&str| {
        text.match_indices(*word)
            .any(|(at, _)| !word.is_ascii() || !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    let scores = VOCABULARY.map(|(industry, words)| (industry, words.split('|').filter(is_said).count()));
    let best = scores.into_iter().filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score);
    best.map(|(industry, _)| industry)
}

/// A valid merchant, with a visible placeholder for all that the call does not tell.
pub(super) fn placeholder(name: &str, industry: Industry, price: Option<&HeardPrice>, say: Messages) -> Value {
    let blank = say.to_fill_in();
    let mut package = json!({"name": blank, "priceRange": blank, "includes": blank, "bestFor": blank});
    if let Some(price) = price {
        package["priceRange"] = price.figures.join("-").into();
        package[UNCONFIRMED] = say.unconfirmed_price().into();
    }
    json!({
        "name": name,
        "slug": format!("merchant-{}", short_hash(name)),
        "industry": industry.to_string(),
        "address": blank,
        "serviceArea": blank,
        "businessHours": blank,
        "contactPhone": "0000000000",
        "packages": [package],
        "faqs": [],
        "bookingRules": {"requiresManualConfirm": true, "requiredFields": ["name", "phone"]},
    })
}

/// The copy that goes into a suite. The webhook's address is a credential.
pub(super) fn inlined(mut merchant: Value) -> Value {
    merchant.as_object_mut().and_then(|facts| facts.shift_remove("feishuWebhookUrl"));
    merchant
}

/// The first 8 hex digits of the SHA-256.
pub(super) fn short_hash(text: &str) -> String {
    Sha256::digest(text)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

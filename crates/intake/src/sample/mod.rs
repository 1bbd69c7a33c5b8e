//! Tags every call of an export and keeps the few that most need a look. Only those are ever held in memory.

mod output;
mod risks;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use language::Locale;
use language::cues::TopicFinder;
use record::{Role, Time};
use serde::Serialize;
use sha2::{Digest, Sha256};
use suite::Source;

use self::risks::{RISKS, Risks};
use crate::read::{self, Call, Options, Problem, Rejection};
use crate::{Input, Line, ReadError};

/// How to choose calls.
#[derive(Debug, Clone, Copy)]
pub struct Sampling<'a> {
    /// How many, at most.
    pub size: usize,
    /// Orders calls of equal weight.
    pub seed: &'a str,
    /// Leaves out calls that have no tag but `low_signal`.
    pub risk_only: bool,
    /// The speakers who are the agent, as the file names them.
    pub agent_speakers: &'a [String],
}

/// The calls chosen from an export. It serialises as the manifest, which holds none of their words.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    generated_at: Time,
    source_path: String,
    seed: String,
    sample_size: usize,
    /// How many records were calls.
    pub total_calls: usize,
    /// The riskiest first.
    pub selected_calls: Vec<Selected>,
    /// In the order of the file.
    pub rejected_calls: Vec<Rejected>,
    risk_tag_counts: Vec<TagCount>,
}

/// A call in the sample.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Selected {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    started_at: Option<String>,
    source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    industry: Option<&'static str>,
    risk_tags: Vec<String>,
    customer_turns: usize,
    assistant_turns: usize,
    /// The rest of the call, with whoever it was transferred to, is left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut_at_transfer: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript_path: Option<String>,
    #[serde(skip)]
    lines: Vec<Line>,
}

/// A record that is not a call.
#[derive(Debug, Serialize)]
pub struct Rejected {
    index: usize,
    reason: Rejection,
}

#[derive(Debug, Serialize)]
struct TagCount {
    tag: Box<str>,
    count: usize,
}

/// Weight, draw, id and position: the least comes first in the sample.
type Rank = (Reverse<u32>, [u8; 6], String, usize);

#[derive(Default)]
struct Tally {
    finder: TopicFinder,
    total: usize,
    ours: [usize; RISKS.len()],
    own: HashMap<Box<str>, usize>,
    kept: BTreeMap<Rank, Selected>,
}

impl Sample {
    /// Reads all of `input`. It is an error if no record is a call.
    pub fn take(input: Input<'_>, sampling: Sampling<'_>) -> Result<Self, ReadError> {
        let (mut tally, mut rejected) = (Tally::default(), Vec::new());
        let options = Options { agent_speakers: sampling.agent_speakers, with_tools: false };
        let read = read::each_call(input, options, &mut |index, call| match call {
            Ok(call) => tally.add(index, call, sampling),
            Err(reason) => rejected.push(Rejected { index, reason }),
        });
        read.map_err(|problem| problem.of(input))?;
        rejected.sort_unstable_by_key(|record| record.index);
        if tally.total == 0 {
            let first = rejected.into_iter().next().map(|record| Problem::Record(record.index, record.reason));
            return Err(first.unwrap_or(Problem::NoCalls).of(input));
        }

        let ours =
            RISKS.iter().zip(tally.ours).filter(|&(_, count)| count > 0).map(|(&(tag, _), count)| (tag.into(), count));
        let mut counts: Vec<_> = ours.chain(tally.own).map(|(tag, count)| TagCount { tag, count }).collect();
        let order = |it: &TagCount| Reverse((it.count, risks::weight_of(&it.tag)));
        counts.sort_unstable_by(|a, b| (order(a), &a.tag).cmp(&(order(b), &b.tag)));
        Ok(Self {
            generated_at: Time::now(),
            source_path: input.to_string(),
            seed: sampling.seed.into(),
            sample_size: sampling.size,
            total_calls: tally.total,
            selected_calls: tally.kept.into_values().collect(),
            rejected_calls: rejected,
            risk_tag_counts: counts,
        })
    }

    /// The language of the customers in the sample.
    pub fn locale(&self) -> Locale {
        let lines = self.selected_calls.iter().flat_map(|call| &call.lines);
        Locale::of(lines.filter(|line| line.role == Role::Customer).map(|line| line.text.as_str())).unwrap_or_default()
    }
}

impl Tally {
    fn add(&mut self, index: usize, call: Call<'_>, sampling: Sampling<'_>) {
        let risks = Risks::of(&call.transcript.lines, &call.own_tags(), &mut self.finder);
        self.total += 1;
        self.ours.iter_mut().zip(risks.has).for_each(|(count, has)| *count += usize::from(has));
        risks.own.iter().for_each(|tag| *self.own.entry(tag.as_str().into()).or_default() += 1);

        let weight = Reverse(risks.weight());
        let last = self.kept.keys().next_back().filter(|_| self.kept.len() >= sampling.size);
        if sampling.risk_only && weight.0 == 0 || last.is_some_and(|last| weight > last.0) {
            return;
        }
        let id = call.id(index).into_owned();
        let digest = Sha256::new().chain_update(sampling.seed).chain_update(":").chain_update(&id).finalize();
        let rank = (weight, std::array::from_fn(|at| digest[at]), id, index);
        if last.is_none_or(|last| rank < *last) {
            let selected = Selected::new(rank.2.clone(), call, &risks);
            self.kept.insert(rank, selected);
        }
        if self.kept.len() > sampling.size {
            self.kept.pop_last();
        }
    }
}

impl Selected {
    fn new(id: String, call: Call<'_>, risks: &Risks) -> Self {
        let turns = |role| call.transcript.lines.iter().filter(|line| line.role == role).count();
        Self {
            id,
            provider: call.provider(),
            started_at: call.started_at(),
            source: call.transcript.source.unwrap_or_default(),
            industry: call.transcript.industry.map(Into::into),
            risk_tags: risks.names(),
            customer_turns: turns(Role::Customer),
            assistant_turns: turns(Role::Assistant),
            cut_at_transfer: call.transcript.ends_at_transfer,
            transcript_path: None,
            lines: call.transcript.lines,
        }
    }
}

//! What the engine tells whoever is watching a run.

use crate::Attempt;

/// Something that has just happened in a run.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// Models are being fetched and loaded, and the caller's lines spoken, before anything is dialled.
    PreparingSpeech,
    /// The first conversation is about to start.
    RunStarted {
        /// Scenarios times repeats.
        conversations: usize,
        /// The turns in all of them.
        turns: usize,
    },
    /// Somebody spoke on a call. An agent's words may come again, longer, if it goes on after a pause.
    Said {
        /// Who.
        role: crate::Role,
        /// The words, or the keys or silence as a transcript shows them.
        text: &'a str,
    },
    /// The agent has answered a turn, or failed to.
    TurnEnded,
    /// A conversation was inconclusive, and is about to be held again.
    Retrying {
        /// The scenario's id in the report.
        scenario_id: &'a str,
        /// How many turns it had taken.
        turns: usize,
    },
    /// A conversation has been held and checked.
    ConversationChecked {
        /// The scenario's id in the report.
        scenario_id: &'a str,
        /// Which repeat it was, from 1, if there are several.
        repeat: Option<usize>,
        /// How many of its turns were never started.
        turns_left: usize,
        /// The verdicts.
        attempt: &'a Attempt,
    },
}

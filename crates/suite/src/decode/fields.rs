//! Reads an object key by key, and reports the keys that nobody asked for.

use smallvec::SmallVec;

use super::{Context, Step};
use crate::document::{Content, Member, Node};
use crate::problem::near_miss;

/// A suite that ignored one of these would pass without having done what it says.
const SCENARIO_ONLY: [&str; 8] = ["expect", "turns", "caller", "finally", "cases", "connect", "direction", "trigger"];

/// What an unknown or repeated key is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stray {
    /// Where dropping a key could drop a check.
    Error,
    Warning,
}

pub(super) struct Fields<'n, 'c, 'f> {
    node: &'n Node<'n>,
    members: &'n [Member<'n>],
    pub(super) cx: &'c mut Context<'f>,
    known: SmallVec<[&'static str; 32]>,
    missing: SmallVec<[&'static str; 2]>,
    found: usize,
}

impl<'n, 'c, 'f> Fields<'n, 'c, 'f> {
    pub(super) fn of(node: &'n Node<'n>, cx: &'c mut Context<'f>) -> Option<Self> {
        let Some(members) = node.members() else { return cx.expected("an object", node) };
        Some(Self { node, members, cx, known: SmallVec::new(), missing: SmallVec::new(), found: 0 })
    }

    /// The value of a key that the format has, unless it is absent or null.
    pub(super) fn get(&self, key: &str) -> Option<&'n Node<'n>> {
        self.member(key).filter(|value| !matches!(value.content, Content::Null))
    }

    fn member(&self, key: &str) -> Option<&'n Node<'n>> {
        self.members.iter().rev().find(|member| member.key == key).map(|member| &member.value)
    }

    /// Decodes a key if it is there, even as null. `None` when it is absent or invalid.
    pub(super) fn given<T>(
        &mut self,
        key: &'static str,
        decode: impl FnOnce(&Node<'_>, &mut Context<'f>) -> Option<T>,
    ) -> Option<T> {
        self.known.push(key);
        let value = self.member(key)?;
        self.found += 1;
        self.cx.within(Step::Key(key), |cx| decode(value, cx))
    }

    /// As [`Self::given`], with null taken as absent.
    pub(super) fn optional<T>(
        &mut self,
        key: &'static str,
        decode: impl FnOnce(&Node<'_>, &mut Context<'f>) -> Option<T>,
    ) -> Option<T> {
        self.given(key, |value, cx| if matches!(value.content, Content::Null) { None } else { decode(value, cx) })
    }

    pub(super) fn required<T>(
        &mut self,
        key: &'static str,
        decode: impl FnOnce(&Node<'_>, &mut Context<'f>) -> Option<T>,
    ) -> Option<T> {
        let found = self.found;
        let decoded = self.given(key, decode);
        if self.found == found {
            self.missing.push(key);
        }
        decoded
    }

    /// Reports missing, unknown and repeated keys.
    pub(super) fn finish(mut self, stray: Stray) {
        if self.found < self.members.len() {
            self.report_strays(stray);
        }
        for key in self.missing {
            self.cx.error(&self.node.span, format!("`{key}` is missing"));
        }
    }

    fn report_strays(&mut self, stray: Stray) {
        let unused: Vec<_> = self.known.iter().copied().filter(|key| self.member(key).is_none()).collect();
        let mut seen = Vec::new();
        for Member { key, key_span, .. } in self.members {
            let is_note = key.starts_with(['$', '_']) || key.starts_with("x-");
            if is_note {
                continue;
            } else if !self.known.contains(&&**key) {
                let meant = near_miss(key, unused.iter().copied());
                // One slip is one problem: not also a missing key.
                let stands_for_missing = self.missing.iter().position(|&missing| Some(missing) == meant);
                stands_for_missing.map(|index| self.missing.remove(index));
                let is_misplaced = SCENARIO_ONLY.contains(&&**key);
                let drops_checks = is_misplaced || meant.is_some_and(|key| ["budgets", "greeting"].contains(&key));
                let problem = self.cx.error(key_span, format!("unknown key `{key:.80}`"));
                problem.is_warning = stray == Stray::Warning && stands_for_missing.is_none() && !drops_checks;
                problem.help(match meant {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None if is_misplaced => "it belongs at another level: check the indentation or the braces".into(),
                    None => format!("the keys here are {}; start your own with `x-`", self.known.join(", ")),
                });
            } else if seen.contains(&key) {
                let problem = self.cx.error(key_span, format!("`{key}` is given twice"));
                problem.is_warning = stray == Stray::Warning && key != "scenarios";
                problem.help("merge the two, or remove one");
            } else {
                seen.push(key);
            }
        }
    }
}

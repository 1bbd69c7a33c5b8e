//! Decoders for scalars and lists.

use std::str::FromStr;

use strum::VariantNames;

use super::{Context, Step};
use crate::document::{Content, Node};
use crate::problem::near_miss;

pub(super) fn borrowed_text<'n>(node: &'n Node<'_>, cx: &mut Context<'_>) -> Option<&'n str> {
    match (node.as_text(), &node.content) {
        (Some(""), _) => {
            cx.error(&node.span, "must not be empty");
            None
        }
        (Some(text), _) => Some(text),
        (None, Content::Number(number)) => {
            cx.error(&node.span, "expected text, found a number").help(format!("write it in quotes: \"{number}\""));
            None
        }
        (None, _) => cx.expected("text", node),
    }
}

pub(super) fn text(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    borrowed_text(node, cx).map(Into::into)
}

pub(super) fn text_or_empty(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    node.as_text().map(Into::into).or_else(|| cx.expected("text", node))
}

/// Text that passes `is_valid`, which `wanted` describes.
pub(super) fn text_where(
    wanted: &'static str,
    is_valid: impl Fn(&str) -> bool,
) -> impl Fn(&Node<'_>, &mut Context<'_>) -> Option<String> {
    move |node, cx| text(node, cx).and_then(|text| if is_valid(&text) { Some(text) } else { cx.expected(wanted, node) })
}

pub(super) fn boolean(node: &Node<'_>, cx: &mut Context<'_>) -> Option<bool> {
    node.as_bool().or_else(|| cx.expected("`true` or `false`", node))
}

/// A number that passes `is_valid`, which `wanted` describes.
pub(super) fn number_where(
    wanted: &'static str,
    is_valid: impl Fn(f64) -> bool,
) -> impl Fn(&Node<'_>, &mut Context<'_>) -> Option<f64> {
    move |node, cx| {
        let number = node.as_number().and_then(|number| number.as_f64());
        number.filter(|&number| is_valid(number)).or_else(|| cx.expected(wanted, node))
    }
}

pub(super) fn positive_integer(node: &Node<'_>, cx: &mut Context<'_>) -> Option<u64> {
    number_where("a whole number above 0", |n| n >= 1.0 && n.fract() == 0.0)(node, cx).map(|n| n as u64)
}

/// A wait on a call.
pub(super) fn milliseconds(node: &Node<'_>, cx: &mut Context<'_>) -> Option<u32> {
    let is_valid = |n: f64| (0.0..=crate::Input::MAX_WAIT_MS.into()).contains(&n) && n.fract() == 0.0;
    number_where("whole milliseconds from 0 to 600000", is_valid)(node, cx).map(|n| n as u32)
}

pub(super) fn choice<T: FromStr + VariantNames>(node: &Node<'_>, cx: &mut Context<'_>) -> Option<T> {
    let name = borrowed_text(node, cx)?;
    name.parse().map_err(|_| unknown_name(node, name, T::VARIANTS, cx)).ok()
}

pub(super) fn unknown_name(node: &Node<'_>, name: &str, names: &[&str], cx: &mut Context<'_>) {
    cx.error(&node.span, format!("unknown value `{name:.80}`")).help(match near_miss(name, names.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use one of {}", names.join(", ")),
    });
}

/// A list of at least `least` items. Every item is decoded, so that each reports its own problems.
pub(super) fn list<'f, T>(
    least: usize,
    decode: impl Fn(&Node<'_>, &mut Context<'f>) -> Option<T>,
) -> impl Fn(&Node<'_>, &mut Context<'f>) -> Option<Vec<T>> {
    move |node, cx| {
        let Content::List(nodes) = &node.content else { return cx.expected("a list", node) };
        if nodes.len() < least {
            cx.error(&node.span, format!("needs at least {least} {}", if least == 1 { "item" } else { "items" }));
            return None;
        }
        let mut items = Vec::with_capacity(nodes.len());
        items.extend(nodes.iter().enumerate().filter_map(|(n, item)| cx.within(Step::Index(n), |cx| decode(item, cx))));
        (items.len() == nodes.len()).then_some(items)
    }
}

pub(super) fn locale(node: &Node<'_>, cx: &mut Context<'_>) -> Option<language::Locale> {
    text_where("`en` or `zh-CN`", |name| ["en", "zh-CN", "zh"].contains(&name))(node, cx)?.parse().ok()
}

pub(super) fn text_or_number(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    match &node.content {
        Content::Number(number) => Some(number.to_string()),
        _ => text(node, cx),
    }
}

pub(super) fn count(node: &Node<'_>, cx: &mut Context<'_>) -> Option<u64> {
    number_where("a whole number from 0 up", |n| n >= 0.0 && n.fract() == 0.0)(node, cx).map(|n| n as u64)
}

//! Merchants, inline or in a file of their own.

use std::path::Path;
use std::sync::Arc;

use super::fields::{Fields, Stray};
use super::values::{boolean, choice, list, text, text_where};
use super::{Context, Shared};
use crate::document::Node;
use crate::{BookingRules, Faq, Merchant, Package, Problem};

/// Reads `merchant` and `merchantRef`, of which an object may have one.
pub(super) fn merchant_keys(fields: &mut Fields<'_, '_, '_>) -> (Option<Arc<Merchant>>, Option<String>) {
    if let (Some(_), Some(reference)) = (fields.get("merchant"), fields.get("merchantRef")) {
        fields.cx.error(&reference.span, "has both `merchant` and `merchantRef`").help("keep one of them");
    }
    let inline = fields.optional("merchant", inline);
    let referenced = fields.optional("merchantRef", |node, cx| {
        let reference = text(node, cx)?;
        Some((from_file(&reference, node, cx)?, reference))
    });
    let (referenced, reference) = referenced.unzip();
    (inline.or(referenced), reference)
}

fn inline(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Arc<Merchant>> {
    let merchant = merchant(node, cx)?;
    let last = &mut cx.shared.last_inline_merchant;
    if last.as_deref() != Some(&merchant) {
        *last = Some(Arc::new(merchant));
    }
    last.clone()
}

fn from_file(reference: &str, node: &Node<'_>, cx: &mut Context<'_>) -> Option<Arc<Merchant>> {
    let path = crate::beside(cx.file.path, reference);
    if let Some(known) = cx.shared.merchants.get(&path) {
        return known.clone();
    }
    let loaded = match (cx.shared.read)(&path) {
        Ok(text) => parse_file(&path, &text, cx.shared, &mut cx.problems).map(Arc::new),
        Err(error) => {
            cx.error(&node.span, error.to_string()).help("the path is relative to the suite file");
            None
        }
    };
    cx.shared.merchants.insert(path, loaded.clone());
    loaded
}

pub(crate) fn parse_file(
    path: &Path,
    text: &str,
    shared: &mut Shared,
    problems: &mut Vec<Problem>,
) -> Option<Merchant> {
    let mut cx = Context::new(path, text, shared);
    let loaded = cx.parse(text, |_, _| {}).and_then(|root| merchant(&root, &mut cx));
    problems.append(&mut cx.problems);
    loaded
}

fn merchant(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Merchant> {
    let is_slug = |slug: &str| slug.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-');
    let mut fields = Fields::of(node, cx)?;
    let name = fields.required("name", text);
    let slug = fields.required("slug", text_where("lower-case letters, digits and `-`", is_slug));
    let industry = fields.required("industry", text);
    let address = fields.required("address", text);
    let service_area = fields.required("serviceArea", text);
    let business_hours = fields.required("businessHours", text);
    let contact_phone = fields.required("contactPhone", text_where("6 or more characters", |t| t.chars().count() >= 6));
    let feishu_webhook_url = fields.optional("feishuWebhookUrl", text_where("a URL", |t| url::Url::parse(t).is_ok()));
    let packages = fields.required("packages", list(1, package));
    let faqs = fields.required("faqs", list(0, faq));
    let booking_rules = fields.required("bookingRules", booking_rules);
    fields.finish(Stray::Warning);
    Some(Merchant {
        name: name?,
        slug: slug?,
        industry: industry?,
        address: address?,
        service_area: service_area?,
        business_hours: business_hours?,
        contact_phone: contact_phone?,
        feishu_webhook_url,
        packages: packages?,
        faqs: faqs?,
        booking_rules: booking_rules?,
    })
}

fn package(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Package> {
    let mut fields = Fields::of(node, cx)?;
    let [name, price_range, includes, best_for] =
        ["name", "priceRange", "includes", "bestFor"].map(|key| fields.required(key, text));
    fields.finish(Stray::Warning);
    Some(Package { name: name?, price_range: price_range?, includes: includes?, best_for: best_for? })
}

fn faq(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Faq> {
    let mut fields = Fields::of(node, cx)?;
    let [question, answer] = ["question", "answer"].map(|key| fields.required(key, text));
    fields.finish(Stray::Warning);
    Some(Faq { question: question?, answer: answer? })
}

fn booking_rules(node: &Node<'_>, cx: &mut Context<'_>) -> Option<BookingRules> {
    let mut fields = Fields::of(node, cx)?;
    let requires_manual_confirm = fields.required("requiresManualConfirm", boolean);
    let required_fields = fields.required("requiredFields", list(2, choice));
    fields.finish(Stray::Warning);
    Some(BookingRules { requires_manual_confirm: requires_manual_confirm?, required_fields: required_fields? })
}

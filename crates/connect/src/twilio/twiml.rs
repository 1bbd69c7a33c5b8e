//! Reads an app's TwiML.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use record::{Fault, FaultKind};
use reqwest::Method;
use roxmltree::{Document, Node};

/// A voice webhook's answer is a few lines, and Twilio refuses one above this size.
const MAX_BYTES: usize = 64 << 10;
/// The parser recurses, so this also bounds the depth of its stack.
const MAX_TAGS: usize = 200;

pub enum Verb {
    Connect(Noun),
    Redirect(String, Method),
    /// Hands the call to this number or address.
    Dial(String),
    Pause(Duration),
    /// Ends the call. The text is the verb as a message may show it.
    End(String),
    /// A verb of this name, in which Twilio itself speaks or listens.
    Unplayed(String),
}

/// What a `<Connect>` holds.
#[derive(Default)]
pub struct Noun {
    pub name: String,
    pub url: String,
    pub attributes: BTreeMap<String, String>,
    pub parameters: BTreeMap<String, String>,
}

pub fn parse(body: &[u8]) -> Result<VecDeque<Verb>, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(body);
    if body.len() > MAX_BYTES || text.matches('<').count() > MAX_TAGS {
        return Err(invalid(format!("the webhook's answer is over {} kB or {MAX_TAGS} tags", MAX_BYTES >> 10)));
    }
    let document = Document::parse(text.trim()).map_err(|error| invalid(format!("not TwiML ({error}): {text}")))?;
    let response = document.root_element();
    if !response.has_tag_name("Response") {
        return Err(invalid(format!("TwiML starts with <Response>, not <{}>", response.tag_name().name())));
    }
    Ok(response.children().filter(Node::is_element).flat_map(verbs).collect())
}

/// A webhook's method, which is POST unless it is given as GET.
pub fn method(written: Option<&str>) -> Method {
    if written.is_some_and(|method| method.eq_ignore_ascii_case("GET")) { Method::GET } else { Method::POST }
}

fn verbs(node: Node) -> Vec<Verb> {
    let redirect = |url: &str| Verb::Redirect(url.trim().into(), method(node.attribute("method")));
    vec![match node.tag_name().name() {
        "Connect" => {
            let connect = Verb::Connect(noun(node.first_element_child().unwrap_or(node)));
            return [connect].into_iter().chain(node.attribute("action").map(redirect)).collect();
        }
        "Redirect" => redirect(node.text().unwrap_or_default()),
        "Dial" | "Refer" | "Enqueue" => {
            let mut texts = node.descendants().filter_map(|it| it.text().map(str::trim));
            Verb::Dial(texts.find(|text| !text.is_empty()).unwrap_or_default().into())
        }
        "Pause" => {
            let seconds: Option<u16> = node.attribute("length").and_then(|length| length.parse().ok());
            Verb::Pause(Duration::from_secs(seconds.unwrap_or(1).into()))
        }
        name @ ("Reject" | "Hangup") => {
            let reason = node.attribute("reason").map(|reason| format!(" ({reason})")).unwrap_or_default();
            Verb::End(format!("<{name}>{reason}"))
        }
        name @ ("Say" | "Play" | "Gather" | "Record" | "Pay") => Verb::Unplayed(name.into()),
        _ => return Vec::new(),
    }]
}

fn noun(node: Node) -> Noun {
    let parameters = node.children().filter(|child| child.has_tag_name("Parameter")).filter_map(|parameter| {
        Some((parameter.attribute("name")?.to_owned(), parameter.attribute("value").unwrap_or_default().to_owned()))
    });
    Noun {
        name: node.tag_name().name().into(),
        url: node.attribute("url").unwrap_or_default().trim().into(),
        attributes: node.attributes().map(|it| (it.name().into(), it.value().into())).collect(),
        parameters: parameters.collect(),
    }
}

pub fn unplayed(verb: &str) -> Fault {
    Fault::new(FaultKind::Tester, format!("the app's TwiML has <{verb}>, which only Twilio can carry out"))
}

pub fn invalid(detail: String) -> Fault {
    Fault::new(FaultKind::Protocol, detail)
}

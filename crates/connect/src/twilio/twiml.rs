//! Reads the answer of an app's voice webhook.

use std::collections::BTreeMap;

use record::{Fault, FaultKind};
use roxmltree::{Document, Node};

/// A voice webhook's answer is a few lines, and Twilio refuses one above this size.
const MAX_BYTES: usize = 64 << 10;
/// The parser recurses, so this also bounds the depth of its stack.
const MAX_TAGS: usize = 200;

/// The first verb that decides where the call goes.
#[derive(Debug, PartialEq)]
pub enum Instruction {
    Stream { url: String, parameters: BTreeMap<String, String> },
    Redirect(String),
}

pub fn parse(body: &[u8]) -> Result<Instruction, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(body);
    if body.len() > MAX_BYTES || text.matches('<').count() > MAX_TAGS {
        return Err(invalid(format!("the webhook's answer is over {} kB or {MAX_TAGS} tags", MAX_BYTES >> 10)));
    }
    let document = Document::parse(text.trim()).map_err(|error| invalid(format!("not TwiML ({error}): {text}")))?;
    let response = document.root_element();
    if !response.has_tag_name("Response") {
        return Err(invalid(format!("TwiML starts with <Response>, not <{}>", response.tag_name().name())));
    }
    for verb in response.children() {
        match verb.tag_name().name() {
            "Connect" => return stream(verb),
            "Redirect" if verb.attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("GET")) => {
                return Err(Fault::new(FaultKind::Tester, "<Redirect method=\"GET\"> is not supported; use POST"));
            }
            "Redirect" => return Ok(Instruction::Redirect(verb.text().unwrap_or_default().trim().to_owned())),
            name @ ("Reject" | "Hangup") => {
                let reason = verb.attribute("reason").map(|reason| format!(" ({reason})")).unwrap_or_default();
                return Err(Fault::new(FaultKind::CallRefused, format!("the webhook answered <{name}>{reason}")));
            }
            _ => {}
        }
    }
    Err(invalid(format!("the TwiML has no <Connect><Stream>, which a two-way stream needs: {text}")))
}

fn stream(connect: Node) -> Result<Instruction, Fault> {
    let stream = connect.children().find(|noun| noun.has_tag_name("Stream"));
    let (stream, url) = stream
        .and_then(|stream| Some((stream, stream.attribute("url")?.trim().to_owned())))
        .ok_or_else(|| invalid("<Connect> holds no <Stream> with a url".into()))?;
    let parameters = stream.children().filter(|child| child.has_tag_name("Parameter")).filter_map(|parameter| {
        Some((parameter.attribute("name")?.to_owned(), parameter.attribute("value").unwrap_or_default().to_owned()))
    });
    Ok(Instruction::Stream { url, parameters: parameters.collect() })
}

pub fn invalid(detail: String) -> Fault {
    Fault::new(FaultKind::Protocol, detail)
}

//! Twilio's requests to an app: signed, with credentials kept to one origin, and followed through their TwiML.

use std::collections::{BTreeMap, VecDeque};

use record::{Fault, FaultKind};
use reqwest::Method;
use reqwest::header::HeaderMap;
use url::{Url, form_urlencoded};

use super::twiml::{self, Noun, Verb};
use super::{Call, Twilio, signature};
use crate::http::Endpoint;
use crate::socket::{login_in, off_thread};

pub const FORM: &str = "application/x-www-form-urlencoded";
const MAX_REDIRECTS: usize = 10;

/// Where a request goes, and the URL that the app will check its signature against.
#[derive(Clone)]
pub struct Target {
    pub url: Url,
    pub signed: String,
}

impl Target {
    /// The target that this one's TwiML names. A relative URL is signed relative to what the app knows.
    pub fn follow(&self, named: String, schemes: [&str; 2]) -> Result<Self, Fault> {
        let Some(url) = self.url.join(&named).ok().filter(|url| schemes.contains(&url.scheme())) else {
            return Err(twiml::invalid(format!("the app names {named:?}, which is not a {} URL", schemes[1])));
        };
        let signed = match Url::parse(&named) {
            Ok(_) => named,
            Err(_) if named.is_empty() => self.signed.clone(),
            Err(_) => Url::parse(&self.signed).and_then(|base| base.join(&named)).as_ref().unwrap_or(&url).to_string(),
        };
        Ok(Self { url, signed })
    }
}

/// The verbs that a call has still to carry out, and where they came from.
pub struct Program {
    pub source: Target,
    verbs: VecDeque<Verb>,
    fetches: usize,
}

impl Program {
    pub fn new(source: Target, verbs: impl Into<VecDeque<Verb>>) -> Self {
        Self { source, verbs: verbs.into(), fetches: 0 }
    }

    /// Skips to the `<Connect>`, which must hold a noun of this name.
    pub async fn find(&mut self, name: &str, twilio: &Twilio, call: &Call) -> Result<Noun, Fault> {
        loop {
            return Err(match self.next(twilio, call).await? {
                Some(Verb::Connect(noun)) if noun.name == name => return Ok(noun),
                Some(Verb::End(verb)) => Fault::new(FaultKind::CallRefused, format!("the webhook answered {verb}")),
                // The opening words of a call that the app places are much of what is tested.
                Some(Verb::Unplayed(verb)) if call.direction != "inbound" => twiml::unplayed(&verb),
                Some(Verb::Connect(noun)) => twiml::invalid(format!("<Connect> holds <{}>, not <{name}>", noun.name)),
                None => twiml::invalid(format!("the TwiML has no <Connect><{name}>, which a two-way call needs")),
                Some(_) => continue,
            });
        }
    }

    /// The next verb that is not a redirect.
    pub async fn next(&mut self, twilio: &Twilio, call: &Call) -> Result<Option<Verb>, Fault> {
        loop {
            match self.verbs.pop_front() {
                Some(Verb::Redirect(..)) if self.fetches > MAX_REDIRECTS => {
                    return Err(twiml::invalid(format!("the webhook redirected more than {MAX_REDIRECTS} times")));
                }
                Some(Verb::Redirect(url, method)) => {
                    self.source = self.source.follow(url, ["http", "https"])?;
                    self.verbs = twiml::parse(&twilio.request(&self.source, method, &call.form()).await?)?;
                    self.fetches += 1;
                }
                verb => return Ok(verb),
            }
        }
    }
}

impl Twilio {
    /// Sends a form to a webhook, and returns the answer.
    pub(super) async fn request(
        &self,
        webhook: &Target,
        method: Method,
        form: &BTreeMap<&str, &str>,
    ) -> Result<Vec<u8>, Fault> {
        let (mut webhook, body) = (webhook.clone(), encode_form(form));
        let headers = if method == Method::GET {
            webhook.url.query_pairs_mut().extend_pairs(form);
            webhook.signed =
                format!("{}{}{body}", webhook.signed, if webhook.signed.contains('?') { '&' } else { '?' });
            self.headers_for(&webhook, &BTreeMap::new())
        } else {
            self.headers_for(&webhook, form)
        };
        let limit = self.connect_timeout;
        let endpoint = off_thread(move || Endpoint::new(webhook.url, headers, limit)).await?;
        if method == Method::GET {
            endpoint.send(endpoint.request(method, endpoint.url().clone())).await?.bytes().await
        } else {
            endpoint.post(FORM, body.into()).await
        }
    }

    pub(super) fn headers_for(&self, target: &Target, form: &BTreeMap<&str, &str>) -> HeaderMap {
        let mut headers = HeaderMap::new();
        if origin(&target.url) == origin(&self.endpoint) {
            headers.extend(login_in(&self.endpoint));
            headers.extend(self.headers.clone());
        }
        if let Some(token) = &self.auth_token {
            headers.insert(signature::HEADER, signature::sign(token, &target.signed, form));
        }
        headers
    }
}

pub fn encode_form(form: &BTreeMap<&str, &str>) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish()
}

/// A webhook and a stream on one server share an origin.
fn origin(url: &Url) -> (bool, Option<&str>, Option<u16>) {
    (matches!(url.scheme(), "https" | "wss"), url.host_str(), url.port_or_known_default())
}

//! `X-Twilio-Signature`, by which an app knows that a request comes from its carrier.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, Mac};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use sha1::Sha1;

pub const HEADER: HeaderName = HeaderName::from_static("x-twilio-signature");

/// Signs a URL and the form that is posted to it, which is empty for a WebSocket.
pub fn sign(auth_token: &str, url: &str, form: &BTreeMap<&str, &str>) -> HeaderValue {
    let signature = BASE64_STANDARD.encode(digest(auth_token, url, form).finalize().into_bytes());
    signature.try_into().expect("base64 is valid in a header")
}

/// Whether the headers hold the signature of this URL and form.
pub fn is_signed(headers: &HeaderMap, auth_token: &str, url: &str, form: &BTreeMap<&str, &str>) -> bool {
    let given = headers.get(HEADER).and_then(|value| BASE64_STANDARD.decode(value).ok());
    given.is_some_and(|given| digest(auth_token, url, form).verify_slice(&given).is_ok())
}

fn digest(auth_token: &str, url: &str, form: &BTreeMap<&str, &str>) -> Hmac<Sha1> {
    let mut mac = Hmac::<Sha1>::new_from_slice(auth_token.as_bytes()).expect("HMAC takes a key of any length");
    mac.update(url.as_bytes());
    for (name, value) in form {
        mac.update(name.as_bytes());
        mac.update(value.as_bytes());
    }
    mac
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signatures_match_those_of_twilios_own_validator() {
        let form = BTreeMap::from([("To", "+15555550199"), ("CallSid", "CA123"), ("From", "+15555550100")]);
        assert_eq!(sign("test-token", "https://example.com/voice", &form), "3kPSrfbiNZ+XB2QL2SSC44AyFi4=");
        assert_eq!(sign("test-token", "wss://example.com/stream", &BTreeMap::new()), "jKnHhm4410kcIgf2/OBaHQBgTfI=");
    }
}

//! Keeps credentials out of everything that we write.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use language::is_secret_key;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use url::Url;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";
/// Masking anything shorter would riddle ordinary text, and such a value guards nothing.
const MIN_SECRET_LEN: usize = 4;
/// An agent chooses these values itself, and "none" under `token` must not blank that word everywhere.
const MIN_FOUND_SECRET_LEN: usize = 8;
/// Each is searched for in every text, so an agent must not be able to supply them without end.
const MAX_SECRETS: usize = 64;

/// The values that must appear in no output.
#[derive(Debug, Clone, Default)]
pub struct Secrets {
    /// Longest first, so that a secret that holds another is masked whole.
    values: Vec<String>,
}

impl Secrets {
    /// Adds a key or a header's value, in each form in which an error page might echo it.
    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        // "Bearer KEY" is echoed without its scheme as often as with it.
        let bare = secret.split_once(' ').map_or(secret, |(_, credential)| credential.trim());
        for secret in [secret, bare] {
            let in_json = Value::from(secret).to_string();
            let in_url = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            for form in [secret.into(), in_json[1..in_json.len() - 1].into(), in_url] {
                if secret.len() >= MIN_SECRET_LEN && !self.values.contains(&form) {
                    self.values.push(form);
                }
            }
        }
        self.values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    }

    /// Adds a header's value unless it is plainly public, since a key may travel under any name.
    pub fn add_header(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        let is_public = ["accept", "content-", "user-agent", "origin", "host"].iter().any(|it| name.starts_with(it));
        if is_secret_key(&name) || value.len() >= 6 && !is_public {
            self.add(value);
        }
    }

    /// Adds a URL's password and the values of its secret query parameters, and returns it as it may be shown.
    pub fn add_url(&mut self, url: &Url) -> String {
        // With no password, the user name is the key.
        let credential = url.password().unwrap_or(url.username());
        let pairs = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        let mut shown = url.to_string();
        for (name, written) in pairs.filter(|(name, _)| is_secret_key(name) || ["key", "code"].contains(name)) {
            shown = shown.replace(&format!("{name}={written}"), &format!("{name}={MASK}"));
            self.add_encoded(written);
        }
        // A webhook's key is often a segment of its path.
        url.path_segments()
            .into_iter()
            .flatten()
            .filter(|segment| looks_random(segment))
            .for_each(|segment| self.add_encoded(segment));
        if !credential.is_empty() {
            self.add_encoded(credential);
            let basic = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            self.add(&BASE64_STANDARD_NO_PAD.encode(Cow::from(percent_decode_str(&basic))));
        }
        self.mask(&shown).into_owned()
    }

    fn add_encoded(&mut self, written: &str) {
        self.add(written);
        self.add(&percent_decode_str(written).decode_utf8_lossy());
    }

    /// These secrets and those under secret keys in `evidence`, which the agent may also have said aloud.
    pub fn with_those_in<'v>(&self, evidence: impl IntoIterator<Item = &'v Value>) -> Cow<'_, Self> {
        let mut all = Cow::Borrowed(self);
        evidence.into_iter().for_each(|value| collect(value, false, &mut all));
        all
    }

    /// `text` without the secrets, and without any bearer token or password in a URL.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut text = mask_url_passwords(text);
        if let Some(masked) = mask_bearer_tokens(&text) {
            text = masked.into();
        }
        for secret in &self.values {
            if text.contains(secret) {
                text = text.replace(secret, MASK).into();
            }
        }
        text
    }

    /// Masks `text` in place.
    pub fn mask_string(&self, text: &mut String) {
        if let Cow::Owned(masked) = self.mask(text) {
            *text = masked;
        }
    }

    /// Masks the secrets in `value`, and whatever it has under keys such as `authorization`.
    pub fn mask_value(&self, value: &mut Value) {
        match value {
            Value::Object(members) => {
                let is_secret_pair = is_secret_pair(members);
                for (key, member) in members {
                    if (is_secret_key(key) || is_secret_pair && key == "value")
                        && !member.is_null()
                        && !member.is_boolean()
                    {
                        *member = MASK.into();
                    } else {
                        self.mask_value(member);
                    }
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_value(item)),
            Value::String(text) => {
                if let Some(inner) = nested_json(text) {
                    let mut masked = inner.clone();
                    self.mask_value(&mut masked);
                    if masked != inner {
                        *text = masked.to_string();
                    }
                }
                self.mask_string(text);
            }
            _ => {}
        }
    }
}

fn collect(value: &Value, is_secret: bool, into: &mut Cow<'_, Secrets>) {
    match value {
        Value::Object(members) => members.iter().for_each(|(key, member)| collect(member, is_secret_key(key), into)),
        Value::Array(items) => items.iter().for_each(|item| collect(item, is_secret, into)),
        Value::String(text) if is_secret => {
            let is_one_credential = text.split(' ').count() <= 2
                && text.rsplit(' ').next().is_some_and(|last| last.len() >= MIN_FOUND_SECRET_LEN);
            if is_one_credential && into.values.len() < MAX_SECRETS {
                into.to_mut().add(text);
            }
        }
        Value::String(text) => nested_json(text).iter().for_each(|inner| collect(inner, false, into)),
        _ => {}
    }
}

/// Headers often come as a list of `{name, value}`.
fn is_secret_pair(members: &Map<String, Value>) -> bool {
    let names = || ["name", "key"].into_iter().filter_map(|key| members.get(key)?.as_str());
    members.len() <= 3 && members.contains_key("value") && names().any(is_secret_key)
}

fn looks_random(word: &str) -> bool {
    let digit_runs = word.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let is_template = word.contains("%7B%7B");
    !is_template && word.len() >= 20 && digit_runs.count() >= 2 && word.contains(|c: char| c.is_ascii_alphabetic())
}

fn mask_bearer_tokens(text: &str) -> Option<String> {
    let (before, tokens) = text.contains("Bearer ").then(|| text.split_once("Bearer ")).flatten()?;
    let masked = tokens.split("Bearer ").map(|rest| {
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-._~+/=".contains(c)).unwrap_or(rest.len());
        // "Bearer bonds" is English.
        let is_word = rest[..end].trim_end_matches('.').bytes().all(|byte| byte.is_ascii_lowercase()) && end < 16;
        if is_word { format!("Bearer {rest}") } else { format!("Bearer {MASK}{}", &rest[end..]) }
    });
    Some(std::iter::once(before.to_owned()).chain(masked).collect())
}

/// Tool arguments and results often come as JSON inside a string.
fn nested_json(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok()).flatten()
}

fn mask_url_passwords(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'@', text.as_bytes()).is_none() {
        return text.into();
    }
    let (mut masked, mut copied) = (String::new(), 0);
    let starts = text.match_indices("://").chain(text.match_indices("sip:")).chain(text.match_indices("sips:"));
    let mut starts: Vec<_> = starts.map(|(at, scheme)| at + scheme.len()).collect();
    starts.sort_unstable();
    for (n, &start) in starts.iter().enumerate() {
        let rest = &text[start..starts.get(n + 1).copied().unwrap_or(text.len())];
        let authority = rest.split(|c: char| c.is_whitespace() || "/?#\"<>".contains(c)).next().unwrap_or_default();
        if let (Some(colon), Some(at)) = (authority.find(':'), authority.rfind('@'))
            && colon < at
        {
            masked.extend([&text[copied..=start + colon], MASK]);
            copied = start + at;
        }
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_is_masked_however_it_is_echoed() {
        let mut secrets = Secrets::default();
        secrets.add("Bearer k+y/\"42\"");
        let echoed = r#"k+y/"42" {"got":"k+y/\"42\""} ?k=k%2By%2F%2242%22"#;
        assert_eq!(secrets.mask(echoed), r#"[masked] {"got":"[masked]"} ?k=[masked]"#);
    }

    #[test]
    fn a_url_shows_no_credentials() {
        let mut secrets = Secrets::default();
        let shown = secrets.add_url(&"https://qa:p%40ss-1@bot.test/turn?token=ab&lang=en".parse().unwrap());
        assert_eq!(shown, "https://qa:[masked]@bot.test/turn?token=[masked]&lang=en");
        assert_eq!(secrets.mask("bad password p@ss-1"), "bad password [masked]");
        assert_eq!(secrets.mask("dial sip:qa:pw@pbx.test or a@b.test"), "dial sip:qa:[masked]@pbx.test or a@b.test");
    }

    #[test]
    fn credentials_are_known_by_their_shape_too() {
        let mut secrets = Secrets::default();
        let shown =
            secrets.add_url(&"https://bot.test/voice-agent-receptionist-v2/hook/x7Kq92mPz04LwTa81bNc".parse().unwrap());
        assert_eq!(shown, "https://bot.test/voice-agent-receptionist-v2/hook/[masked]");
        let mut state = json!([{"name": "X-Api-Key", "value": "abc"}, {"name": "Accept", "value": "abc"}, "sent Bearer a1.B2, not Bearer bonds"]);
        secrets.mask_value(&mut state);
        assert_eq!(
            state,
            json!([{"name": "X-Api-Key", "value": MASK}, {"name": "Accept", "value": "abc"}, "sent Bearer [masked], not Bearer bonds"])
        );
    }

    #[test]
    fn secret_keys_are_masked_at_any_depth_and_inside_json_text() {
        let mut tools = json!([{"arguments": "{\"apiKey\":\"abc-12345\",\"n\":1}", "result": {"password": 1234}}]);
        let secrets = Secrets::default().with_those_in([&tools]).into_owned();
        secrets.mask_value(&mut tools);
        assert_eq!(
            tools,
            json!([{"arguments": "{\"apiKey\":\"[masked]\",\"n\":1}", "result": {"password": "[masked]"}}])
        );
        assert_eq!(secrets.mask("I used abc-12345"), "I used [masked]");
    }
}

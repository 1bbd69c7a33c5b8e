//! Names under which secrets are kept.

/// Secret wherever they stand in a name.
const ANYWHERE: &[&str] = &["password", "passwords", "passwd", "passphrase", "secret", "secrets", "密码", "密钥"];

/// Secret at the end of a name, also when run together with the word before: `accessToken`, but not `tokenCount`.
const ENDINGS: &[&str] = &[
    "token",
    "secret",
    "password",
    "authorization",
    "cookie",
    "cookies",
    "signature",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
];

/// Secret only as the whole last word: `x-auth`, but not `spin` or `bypass`.
const LAST_WORDS: &[&str] = &["auth", "bearer", "jwt", "pwd", "passcode", "pin", "otp", "cvv", "cvc", "sig", "hmac"];

/// What makes a key, or tokens, secret.
const KINDS_OF_KEY: &[&str] = &[
    "api",
    "access",
    "private",
    "auth",
    "refresh",
    "session",
    "signing",
    "encryption",
    "subscription",
    "license",
    "master",
    "app",
    "client",
    "account",
    "service",
    "functions",
];

/// Endings that add nothing, as in `apiKeyValue`.
const NEUTRAL: &[&str] = &["value", "header", "hash", "string"];

/// Whether a JSON key, header name or query parameter name, in any casing style, holds a secret.
pub fn is_secret_key(name: &str) -> bool {
    let is_any = |word: &str, list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
    let (mut previous, mut last) = ("", "");
    for word in words(name).filter(|word| !is_any(word, NEUTRAL)) {
        if is_any(word, ANYWHERE) {
            return true;
        }
        (previous, last) = (last, word);
    }
    let ends_with = |ending: &&str| {
        let start = last.len().checked_sub(ending.len());
        start.is_some_and(|start| last.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    ENDINGS.iter().any(ends_with)
        || is_any(last, LAST_WORDS)
        || is_any(last, &["key", "keys", "tokens"]) && is_any(previous, KINDS_OF_KEY)
}

/// The runs of letters, split again where a capital follows a small letter.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let hump =
                run.as_bytes().windows(2).position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
            let word;
            (word, run) = run.split_at(hump.map_or(run.len(), |index| index + 1));
            (!word.is_empty()).then_some(word)
        })
    })
}

//! Session timers (RFC 4028). We ask for none, and keep any that the other side sets.

use std::time::Duration;

use rsipstack::sip::prelude::HeadersExt;
use rsipstack::sip::{Header, Request, Response};

/// How long a session lasts unless it is refreshed, and whether that falls to us.
#[derive(Debug, Clone, Copy)]
pub struct SessionTimer {
    seconds: u32,
    is_ours: bool,
}

impl SessionTimer {
    pub fn in_response(response: &Response) -> Option<Self> {
        let (seconds, refresher) = read(response)?;
        Some(Self { seconds, is_ours: refresher.as_deref() != Some("uas") })
    }

    pub fn in_request(request: &Request) -> Option<Self> {
        let (seconds, refresher) = read(request)?;
        Some(Self { seconds, is_ours: refresher.as_deref() == Some("uas") || !knows_timers(request) })
    }

    /// What our answer to the request that set it must say.
    pub fn confirmation(self, request: &Request) -> impl Iterator<Item = Header> {
        let required = knows_timers(request).then(|| Header::Require("timer".into()));
        [self.header(if self.is_ours { "uas" } else { "uac" })].into_iter().chain(required)
    }

    /// What our own refresh must say.
    pub fn renewal(self) -> Header {
        self.header("uac")
    }

    /// How long after being set we must refresh it.
    pub fn our_interval(self) -> Option<Duration> {
        self.is_ours.then(|| Duration::from_secs(self.seconds.max(1).into()) / 2)
    }

    fn header(self, refresher: &str) -> Header {
        Header::SessionExpires(format!("{};refresher={refresher}", self.seconds).into())
    }
}

fn knows_timers(request: &Request) -> bool {
    ["Supported", "Require"].into_iter().any(|name| request.header_contains_token(name, "timer"))
}

fn read(message: &impl HeadersExt) -> Option<(u32, Option<String>)> {
    let value = message.header_value("Session-Expires")?.to_ascii_lowercase().replace(' ', "");
    let mut parts = value.split(';');
    Some((parts.next()?.parse().ok()?, parts.find_map(|part| part.strip_prefix("refresher=")).map(Into::into)))
}

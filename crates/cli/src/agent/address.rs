//! Where the agent is, and the credentials that go with each request to it.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use connect::Endpoint;
use connect::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use record::Secrets;
use url::Url;

use super::Kind;
use crate::flags;

#[derive(Args, Clone)]
pub struct Address {
    /// The agent's full URL
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    pub endpoint: Option<String>,
    /// Sent as a bearer token [default: the vendor's variable, such as $OPENCLAW_API_KEY or $VAPI_API_KEY]
    #[arg(long, value_name = "KEY", value_parser = flags::text())]
    pub api_key: Option<String>,
    /// A header to send, as 'NAME: VALUE'; may be repeated
    #[arg(long, value_name = "HEADER", value_parser = flags::text())]
    pub header: Vec<String>,
    /// The assistant or agent to talk to, for kinds that host several
    #[arg(long, value_name = "ID", value_parser = flags::text())]
    pub assistant_id: Option<String>,
    /// How long to wait for each answer
    #[arg(long, value_name = "MS", default_value = "60000")]
    pub timeout_ms: NonZeroU64,
}

impl Address {
    /// The same, with a vendor's URL and the variable that holds its key filling the gaps.
    pub fn or_vendor(&self, url: Option<&str>, key_variable: &str) -> Result<Self> {
        Ok(Self {
            endpoint: self.endpoint.clone().or(url.map(Into::into)),
            api_key: flags::or_env(self.api_key.clone(), key_variable)?,
            ..self.clone()
        })
    }

    /// An HTTP endpoint, and its URL as a report may show it.
    pub fn http(&self, kind: Kind, secrets: &mut Secrets) -> Result<(Endpoint, String)> {
        let (url, shown) = self.url(kind, &["http", "https"], secrets)?;
        Ok((Endpoint::new(url, self.headers(secrets)?, self.timeout())?, shown))
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.get())
    }

    /// The URL, and how a report may show it.
    pub fn url(&self, kind: Kind, schemes: &[&str], secrets: &mut Secrets) -> Result<(Url, String)> {
        let written = self.endpoint.as_ref().with_context(|| format!("--agent {kind} needs --endpoint URL"))?;
        let url = parse_url("--endpoint", written, schemes)?;
        let shown = secrets.add_url(&url);
        Ok((url, shown))
    }

    /// Errors never repeat a value, since it may be a key.
    pub fn headers(&self, secrets: &mut Secrets) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        if let Some(key) = &self.api_key {
            let bearer = HeaderValue::from_str(&format!("Bearer {}", key.trim()));
            headers.insert(AUTHORIZATION, bearer.context("the API key holds a line break or a control character")?);
            secrets.add(key);
        }
        for header in &self.header {
            let parts = header.find([':', '=']).map(|at| (header[..at].trim(), header[at + 1..].trim()));
            let (name, value) = parts.context("write --header as 'NAME: VALUE'")?;
            let name = HeaderName::try_from(name).context("write --header as 'NAME: VALUE'")?;
            secrets.add_header(name.as_str(), value);
            let value =
                HeaderValue::from_str(value).with_context(|| format!("the header {name} holds a control character"))?;
            headers.insert(name, value);
        }
        Ok(headers)
    }
}

/// Errors never repeat the URL, since it may hold a password.
pub fn parse_url(flag: &str, written: &str, schemes: &[&str]) -> Result<Url> {
    let url = Url::parse(written).ok().filter(|url| schemes.contains(&url.scheme()));
    url.ok_or_else(|| anyhow!("{flag} must be a full URL that starts with {}://", schemes.join(":// or ")))
}

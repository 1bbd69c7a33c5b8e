//! Finds a hosted provider's address and key in the flags and the environment.

use anyhow::{Result, ensure};
use providers::{Api, Service};
use record::Secrets;
use url::Url;

use crate::flags::or_env;

/// What a family of flags, such as `--llm-url` and `--llm-api-key`, says about a server.
pub struct ServerFlags<'a> {
    /// The start of their names.
    pub family: &'static str,
    pub url: Option<&'a str>,
    pub key: Option<&'a str>,
    pub timeout_ms: Option<u64>,
}

impl ServerFlags<'_> {
    /// The environment's key goes only where the environment points: to its base URL, or else to the vendor.
    pub fn resolve(&self, api: Api, secrets: &mut Secrets) -> Result<Service> {
        let (family, url_variable) = (self.family, variable(api, "BASE_URL"));
        let ambient_url = or_env::<String>(None, &url_variable)?;
        let ambient_url = ambient_url.map_or(Ok(api.vendor_url()), |url| base_url(&url_variable, &url))?;
        let url = self.url.map_or(Ok(ambient_url.clone()), |url| base_url(&format!("{family}-url"), url))?;
        let ambient_key = ambient_key(api)?;
        secrets.add_url(&url);
        self.key.into_iter().chain(ambient_key.as_deref()).for_each(|key| secrets.add(key));

        let key = self.key.map(str::to_owned).or(ambient_key.filter(|_| url.origin() == ambient_url.origin()));
        let usual = Service::new(api, url);
        ensure!(
            key.is_some() || !usual.is_vendor(),
            "{api} needs a key: set {} or pass {family}-api-key",
            variable(api, "API_KEY")
        );
        let timeout = self.timeout_ms.map_or(usual.timeout, std::time::Duration::from_millis);
        Ok(Service { key, timeout, ..usual })
    }
}

/// The key in the vendor's usual variable.
pub fn ambient_key(api: Api) -> Result<Option<String>> {
    or_env(None, &variable(api, "API_KEY"))
}

fn variable(api: Api, suffix: &str) -> String {
    format!("{api}_{suffix}").to_uppercase()
}

/// The errors leave the URL out, as it may hold a key.
fn base_url(source: &str, written: &str) -> Result<Url> {
    let url = written.parse::<Url>().ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.ok_or_else(|| anyhow::anyhow!("{source} must be a URL that starts with http:// or https://"))?;
    ensure!(url.username().is_empty() && url.password().is_none(), "{source} may not hold a user name or password");
    Ok(url)
}

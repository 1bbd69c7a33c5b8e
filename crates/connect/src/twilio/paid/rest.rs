//! Twilio's Calls API.

use std::collections::BTreeMap;
use std::time::Duration;

use record::{Fault, FaultKind};
use reqwest::Method;
use serde_json::Value;
use url::Url;

use crate::http::Endpoint;
use crate::twilio::webhook::{FORM, encode_form};

const REQUEST_LIMIT: Duration = Duration::from_secs(15);
const HANG_UP_TRIES: usize = 3;
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// One account's calls.
#[derive(Clone)]
pub struct Rest(Endpoint);

impl Rest {
    pub fn new(mut api: Url, account_sid: &str, auth_token: &str) -> Result<Self, Fault> {
        api.set_path(&format!("{}/2010-04-01/Accounts/{account_sid}/Calls.json", api.path().trim_end_matches('/')));
        let _ = api.set_username(account_sid).and(api.set_password(Some(auth_token)));
        Endpoint::new(api, Default::default(), REQUEST_LIMIT).map(Self)
    }

    /// Returns the call's sid. It is tried only once, since a request that seems to have failed may have dialled.
    pub async fn create(&self, form: &BTreeMap<&str, &str>) -> Result<String, Fault> {
        let created = self.post(self.0.url().clone(), form).await.map_err(|fault| fault.detail);
        let sid = created.and_then(|call| Ok(call["sid"].as_str().ok_or("its answer has no `sid`")?.into()));
        sid.map_err(|why| Fault::new(FaultKind::Tester, format!("Twilio did not place the call: {why}")))
    }

    pub async fn status(&self, sid: &str) -> Option<String> {
        let answer = self.0.send(self.0.request(Method::GET, self.url_of(sid))).await.ok()?;
        Some(answer.json().await.ok()?["status"].as_str()?.into())
    }

    /// Ends a call, whether it is queued, ringing or answered.
    pub async fn hang_up(&self, sid: &str) {
        for _ in 0..HANG_UP_TRIES {
            match self.post(self.url_of(sid), &BTreeMap::from([("Status", "completed")])).await {
                Err(fault) if !fault.detail.starts_with("HTTP 404") => tokio::time::sleep(RETRY_AFTER).await,
                _ => return,
            }
        }
    }

    async fn post(&self, url: Url, form: &BTreeMap<&str, &str>) -> Result<Value, Fault> {
        self.0.send(self.0.request_with(Method::POST, url, FORM, encode_form(form).into())).await?.json().await
    }

    fn url_of(&self, sid: &str) -> Url {
        self.0.url().join(&format!("Calls/{sid}.json")).expect("a relative path joins any HTTP URL")
    }
}

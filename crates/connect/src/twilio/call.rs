//! A call as its carrier describes it to an app.

use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Call {
    pub account: String,
    pub id: String,
    pub from: String,
    pub to: String,
    /// `inbound`, or `outbound-api` if the app placed it.
    pub direction: &'static str,
    pub status: &'static str,
}

impl Call {
    /// What every webhook is told.
    pub fn form(&self) -> BTreeMap<&str, &str> {
        BTreeMap::from([
            ("AccountSid", self.account.as_str()),
            ("ApiVersion", "2010-04-01"),
            ("CallSid", &self.id),
            ("CallStatus", self.status),
            ("Called", &self.to),
            ("Caller", &self.from),
            ("Direction", self.direction),
            ("From", &self.from),
            ("To", &self.to),
        ])
    }
}

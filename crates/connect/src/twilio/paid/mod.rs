//! Real calls to a phone number, placed through a Twilio account.

mod line;
mod rest;
mod webhooks;

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use audio::call::LineFormat;
use line::PaidLine;
use record::{CallSetup, Channel, Fault, FaultKind};
use reqwest::Method;
use rest::Rest;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;
use url::Url;
use webhooks::Webhooks;

use super::server::Server;
use crate::http::Endpoint;
use crate::line::{Dialler, Line};

/// Twilio's own limits are set this much above ours, so that its hang-up is never taken for the agent's.
const LEEWAY: Duration = Duration::from_secs(15);
/// The least and the most that Twilio lets a phone ring.
const RING_SECONDS: (u64, u64) = (5, 600);
/// Twilio starts one call a second, and queues the rest.
const QUEUE_ALLOWANCE: Duration = Duration::from_secs(60);
const POLL_EVERY: Duration = Duration::from_secs(1);

/// The account that pays, and how its calls are made.
pub struct PaidSettings {
    /// The root of the REST API.
    pub api_url: Url,
    /// The account.
    pub account_sid: String,
    /// Its token, which also checks the signature of each request from Twilio.
    pub auth_token: String,
    /// Where Twilio can reach our listener.
    pub public_url: Url,
    /// A number of the account, unless the scenario names one.
    pub from: String,
    /// The agent's number, unless the scenario names one.
    pub to: String,
    /// Whether Twilio keeps a recording too.
    pub record: bool,
    /// How long to let the phone ring.
    pub ring_limit: Duration,
    /// How long a call may last.
    pub time_limit: Duration,
}

/// Places calls that cost money.
pub struct PaidCalls {
    settings: PaidSettings,
    rest: Rest,
    webhooks: Arc<Webhooks>,
    server: Server,
    health: Endpoint,
    open_calls: TaskTracker,
}

impl PaidCalls {
    /// Prepares to serve Twilio's requests on `listener`. Nothing is sent yet.
    pub fn new(settings: PaidSettings, listener: TcpListener) -> Result<Self, Fault> {
        let rest = Rest::new(settings.api_url.clone(), &settings.account_sid, &settings.auth_token)?;
        let webhooks = Arc::new(Webhooks::new(settings.public_url.clone(), settings.auth_token.clone()));
        let health = Endpoint::new(webhooks.url("healthz"), Default::default(), LEEWAY)?;
        Ok(Self { settings, rest, webhooks, server: Server::new(listener), health, open_calls: TaskTracker::new() })
    }

    /// Without this, a tunnel that is down would cost a call to find out.
    async fn check_public_url(&self) -> Result<(), Fault> {
        let request = self.health.request(Method::GET, self.health.url().clone());
        let why = match async { self.health.send(request).await?.bytes().await }.await {
            Ok(name) if name == self.webhooks.name.as_bytes() => return Ok(()),
            Ok(_) => "another server answers".into(),
            Err(fault) => fault.detail,
        };
        Err(ours(format!("no call was placed, as --public-url does not lead to this process: {why}")))
    }

    /// Returns the call's sid, and a guard that hangs up when dropped. Dropping this future hangs up too.
    async fn create(&self, setup: &CallSetup, ring_seconds: u64) -> Result<(String, DropGuard), Fault> {
        let (settings, connect) = (&self.settings, &setup.connect);
        let mut fields = vec![
            ("From", connect.from.as_ref().unwrap_or(&settings.from).clone()),
            ("To", connect.to.as_ref().unwrap_or(&settings.to).clone()),
            ("Url", self.webhooks.url(&format!("twiml/{}", setup.call_id)).into()),
            ("Timeout", ring_seconds.to_string()),
            ("TimeLimit", (settings.time_limit + LEEWAY).as_secs().to_string()),
        ];
        if settings.record {
            fields.extend([("Record", "true".into()), ("RecordingChannels", "dual".into())]);
        }
        let (rest, over, (sender, created)) = (self.rest.clone(), CancellationToken::new(), oneshot::channel());
        let hangs_up = over.clone().drop_guard();
        self.open_calls.spawn(async move {
            let form: BTreeMap<_, _> = fields.iter().map(|(name, value)| (*name, value.as_str())).collect();
            let created = rest.create(&form).await;
            let _ = sender.send(created.clone());
            if let Ok(sid) = created {
                over.cancelled().await;
                rest.hang_up(&sid).await;
            }
        });
        Ok((created.await.map_err(ours)??, hangs_up))
    }

    /// Waits for the call to end with no stream, and says why it did.
    async fn failure(&self, sid: &str, call_id: &str) -> Fault {
        loop {
            sleep(POLL_EVERY).await;
            let Some(status) = self.rest.status(sid).await else { continue };
            let kind = match status.as_str() {
                "busy" => FaultKind::Busy,
                "no-answer" => FaultKind::NoAnswer,
                "failed" => FaultKind::CallRefused,
                "completed" | "canceled" => return self.no_stream(call_id, &format!("the call was {status}")),
                _ => continue,
            };
            return Fault::new(kind, format!("Twilio gives the status of {sid} as {status}"));
        }
    }

    fn no_stream(&self, call_id: &str, when: &str) -> Fault {
        let hint = "; a request was refused for its signature, so check that the token is the account's primary one";
        let hint = if self.webhooks.had_bad_signature(call_id) { hint } else { "" };
        ours(format!("{when} before Twilio opened its stream{hint}"))
    }
}

fn ours(detail: impl ToString) -> Fault {
    Fault::new(FaultKind::Tester, detail)
}

#[async_trait]
impl Dialler for PaidCalls {
    fn format(&self) -> LineFormat {
        LineFormat { rate: audio::g711::RATE, jitter_buffer: Duration::ZERO }
    }

    /// An app has no message for a key.
    fn channel(&self) -> Channel {
        Channel { takes_keys: false, ..Channel::CALL }
    }

    fn is_paid(&self) -> bool {
        true
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        self.server.start(|| self.webhooks.routes())?;
        self.check_public_url().await?;
        let mut arrival = self.webhooks.expect(&setup.call_id);
        let ring_seconds = self.settings.ring_limit.as_secs().clamp(RING_SECONDS.0, RING_SECONDS.1);
        let (sid, hangs_up) = self.create(setup, ring_seconds).await?;
        let answering = async {
            let upgrade = tokio::select! {
                upgrade = &mut arrival => upgrade.map_err(ours)?,
                fault = self.failure(&sid, &setup.call_id) => return Err(fault),
            };
            PaidLine::start(upgrade, sid.clone(), self.settings.time_limit, hangs_up).await
        };
        let limit = Duration::from_secs(ring_seconds) + QUEUE_ALLOWANCE;
        let gave_up = |_| self.no_stream(&setup.call_id, &format!("{} s passed", limit.as_secs()));
        Ok(Box::new(timeout(limit, answering).await.map_err(gave_up)??))
    }

    async fn settle(&self) {
        self.open_calls.close();
        self.open_calls.wait().await;
    }
}

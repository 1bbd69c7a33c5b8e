//! Waits for an agent that is still starting.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use connect::{Endpoint, Method};
use record::{Fault, FaultKind, Secrets};

use crate::agent::parse_url;
use crate::terminal::{self, say};
use crate::{flags, runtime};

const INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_TRY: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct WaitFlags {
    /// Start once a GET of this URL answers 2xx; may be repeated
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    wait_for: Vec<String>,
    /// How long to wait for them all
    #[arg(long, value_name = "MS", default_value = "60000")]
    wait_timeout_ms: NonZeroU64,
}

impl WaitFlags {
    /// Whether everything came up in time. If not, it has said why.
    pub fn wait(&self, secrets: &mut Secrets) -> Result<bool> {
        let limit = Duration::from_millis(self.wait_timeout_ms.get());
        let deadline = Instant::now() + limit;
        for written in &self.wait_for {
            let url = parse_url("--wait-for", written, &["http", "https"])?;
            let shown = secrets.add_url(&url);
            let endpoint = Endpoint::new(url, Default::default(), limit.min(LONGEST_TRY))?;
            say!("Waiting for {shown}");
            match runtime::block_on(async |stop| stop.run_until_cancelled(poll(&endpoint, deadline)).await)? {
                Some(Ok(())) => {}
                Some(Err(fault)) => {
                    let last =
                        if fault.kind == FaultKind::Timeout { "no answer" } else { &*secrets.mask(&fault.detail) };
                    terminal::error(format_args!(
                        "{shown} was not up within {} ms, so nothing was tested: {last:.300}",
                        limit.as_millis()
                    ));
                    return Ok(false);
                }
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}

async fn poll(endpoint: &Endpoint, deadline: Instant) -> Result<(), Fault> {
    loop {
        match endpoint.send(endpoint.request(Method::GET, endpoint.url().clone())).await {
            Err(_) if Instant::now() < deadline => tokio::time::sleep(INTERVAL).await,
            answer => return answer.map(drop),
        }
    }
}

//! The flags of a SIP driver.

use std::num::NonZeroU64;

use anyhow::{Context, Result};
use clap::Args;
use connect::text::{SipDriver, SipSettings};
use record::Secrets;

use crate::flags::{self, or_env};

#[derive(Args)]
#[command(next_help_heading = "SIP driver (each also read from $VOICE_TESTOPS_SIP_*)")]
pub(super) struct SipFlags {
    /// A shell command that places the call, run once for each turn
    #[arg(long, value_name = "COMMAND", value_parser = flags::text())]
    pub(super) sip_driver_command: Option<String>,
    /// The address to dial
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    pub(super) sip_uri: Option<String>,
    /// An outbound proxy
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_proxy: Option<String>,
    /// The caller's address
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_from: Option<String>,
    /// Where the driver should put recordings
    #[arg(long, value_name = "FOLDER", value_parser = flags::text())]
    sip_media_dir: Option<String>,
    /// The time limit of each attempt [default: 120000]
    #[arg(long, value_name = "MS")]
    sip_call_timeout_ms: Option<NonZeroU64>,
    /// How many more times to run a driver that fails [default: 0]
    #[arg(long, value_name = "N")]
    sip_driver_retries: Option<u32>,
}

impl SipFlags {
    pub(super) fn driver(&self, secrets: &mut Secrets) -> Result<SipDriver> {
        let required = |flag: &Option<String>, name: &str, variable: &str| {
            or_env(flag.clone(), variable)?.with_context(|| format!("--agent sip needs {name} or {variable}"))
        };
        // The driver inherits it, and may print it when it fails.
        or_env::<String>(None, "VOICE_TESTOPS_SIP_PASSWORD")?.iter().for_each(|password| secrets.add(password));
        let call_timeout_ms = or_env(self.sip_call_timeout_ms, "VOICE_TESTOPS_SIP_CALL_TIMEOUT_MS")?;
        Ok(SipDriver {
            command: required(&self.sip_driver_command, "--sip-driver-command", "VOICE_TESTOPS_SIP_DRIVER_COMMAND")?,
            retries: or_env(self.sip_driver_retries, "VOICE_TESTOPS_SIP_DRIVER_RETRIES")?.unwrap_or(0),
            settings: SipSettings {
                uri: required(&self.sip_uri, "--sip-uri", "VOICE_TESTOPS_SIP_URI")?,
                proxy: or_env(self.sip_proxy.clone(), "VOICE_TESTOPS_SIP_PROXY")?,
                from: or_env(self.sip_from.clone(), "VOICE_TESTOPS_SIP_FROM")?,
                media_dir: or_env(self.sip_media_dir.clone(), "VOICE_TESTOPS_SIP_MEDIA_DIR")?,
                call_timeout_ms: call_timeout_ms.map_or(120_000, NonZeroU64::get),
            },
        })
    }
}

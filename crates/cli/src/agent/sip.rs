//! The flags of a SIP call, placed by us or by the user's own driver.

use std::net::IpAddr;
use std::num::NonZeroU64;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use audio::g711::Law;
use clap::Args;
use connect::text::{SipDriver, SipSettings};
use record::Secrets;
use sip::{Login, MediaSettings, Phone, Settings, SipUri};
use suite::Connect;

use super::{Address, CallFlags, Reached};
use crate::flags::{self, or_env};

#[derive(Args)]
#[command(next_help_heading = "SIP (each also read from $VOICE_TESTOPS_SIP_*, as are USERNAME and PASSWORD)")]
pub(super) struct SipFlags {
    /// The address to dial, such as sip:agent@pbx.example;transport=tcp
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    pub(super) sip_uri: Option<String>,
    /// An outbound proxy
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_proxy: Option<String>,
    /// The caller's address
    #[arg(long, value_name = "URI", value_parser = flags::text())]
    sip_from: Option<String>,
    /// The address that the agent should send to, when this machine is behind NAT
    #[arg(long, value_name = "IP")]
    sip_public_address: Option<IpAddr>,
    /// The UDP ports that audio may use [default: 16384-32767]
    #[arg(long, value_name = "FIRST-LAST", value_parser = flags::text())]
    sip_rtp_ports: Option<String>,
    /// How long a call may ring [default: --timeout-ms], or each attempt of a driver may take [default: 120000]
    #[arg(long, value_name = "MS")]
    sip_call_timeout_ms: Option<NonZeroU64>,
    /// A shell command that places the call in our stead, run once for each turn
    #[arg(long, value_name = "COMMAND", value_parser = flags::text())]
    pub(super) sip_driver_command: Option<String>,
    /// Where the driver should put recordings
    #[arg(long, value_name = "FOLDER", value_parser = flags::text())]
    sip_media_dir: Option<String>,
    /// How many more times to run a driver that fails [default: 0]
    #[arg(long, value_name = "N")]
    sip_driver_retries: Option<u32>,
}

impl SipFlags {
    pub(super) fn reach(&self, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        // A driver inherits it, and may print it when it fails.
        setting(&None, "PASSWORD")?.iter().for_each(|password| secrets.add(password));
        ensure!(self.sip_uri.is_none() || address.endpoint.is_none(), "give --sip-uri or --endpoint, not both");
        let uri = setting(&self.sip_uri.clone().or(address.endpoint.clone()), "URI")?;
        let limit_ms = or_env(self.sip_call_timeout_ms, "VOICE_TESTOPS_SIP_CALL_TIMEOUT_MS")?.map(NonZeroU64::get);
        let no_uri = "--agent sip needs --sip-uri or VOICE_TESTOPS_SIP_URI";
        if let Some(command) = setting(&self.sip_driver_command, "DRIVER_COMMAND")? {
            let settings = SipSettings {
                uri: uri.context(no_uri)?,
                proxy: setting(&self.sip_proxy, "PROXY")?,
                from: setting(&self.sip_from, "FROM")?,
                media_dir: setting(&self.sip_media_dir, "MEDIA_DIR")?,
                call_timeout_ms: limit_ms.unwrap_or(120_000),
            };
            let retries = or_env(self.sip_driver_retries, "VOICE_TESTOPS_SIP_DRIVER_RETRIES")?.unwrap_or(0);
            let shown = secrets.mask(&settings.uri).into_owned();
            return Ok(Reached::Text(Box::new(SipDriver { command, retries, settings }), shown));
        }
        ensure!(
            self.sip_media_dir.is_none() && self.sip_driver_retries.is_none(),
            "--sip-media-dir and --sip-driver-retries need --sip-driver-command"
        );
        ensure!(address.api_key.is_none(), "SIP takes no --api-key; set VOICE_TESTOPS_SIP_USERNAME and _PASSWORD");
        let shown = uri.clone().or(call.listen.map(|listen| format!("calls to {listen}")));
        let shown = shown.with_context(|| format!("{no_uri}, or --listen for calls that the agent places"))?;
        let limit = limit_ms.map_or(address.timeout(), Duration::from_millis);
        let phone = Phone::new(self.settings(uri, limit, address, call, secrets)?);
        Ok(Reached::Line(Arc::new(phone), secrets.mask(&shown).into_owned()))
    }

    fn settings(
        &self,
        uri: Option<String>,
        limit: Duration,
        address: &Address,
        call: &CallFlags,
        secrets: &mut Secrets,
    ) -> Result<Settings> {
        let mut target = parse("--sip-uri", uri)?;
        let mut proxy = parse("--sip-proxy", setting(&self.sip_proxy, "PROXY")?)?;
        match setting(&None, "TRANSPORT")?.map(|name| name.trim().to_lowercase()).as_deref() {
            Some("tcp") => proxy.as_mut().or(target.as_mut()).into_iter().for_each(SipUri::prefer_tcp),
            Some("udp") | None => {}
            Some(_) => bail!("VOICE_TESTOPS_SIP_TRANSPORT must be udp or tcp"),
        }
        let login = match (setting(&None, "USERNAME")?, setting(&None, "PASSWORD")?) {
            (Some(username), Some(password)) => {
                let username = username.trim().to_owned();
                let is_plain = !username.contains(|c: char| c.is_control() || c == '"');
                ensure!(is_plain, "VOICE_TESTOPS_SIP_USERNAME holds a quotation mark or a control character");
                Some(Login { username, password: password.trim_end_matches(['\r', '\n']).into() })
            }
            (None, Some(_)) => bail!("VOICE_TESTOPS_SIP_PASSWORD needs VOICE_TESTOPS_SIP_USERNAME"),
            (_, None) => None,
        };
        let account = setting(&None, "USERNAME")?.zip(setting(&None, "SERVER")?);
        let account =
            account.map(|(user, server)| format!("{}@{}", user.trim(), server.trim().trim_start_matches("sip:")));
        let headers = address.headers(secrets)?;
        let headers =
            headers.iter().map(|(name, it)| (name.to_string(), String::from_utf8_lossy(it.as_bytes()).into()));
        let params = call.param.iter().cloned().collect();
        Ok(Settings {
            target,
            proxy,
            from: match setting(&self.sip_from, "FROM")? {
                None => parse("VOICE_TESTOPS_SIP_USERNAME@VOICE_TESTOPS_SIP_SERVER", account)?,
                from => parse("--sip-from", from)?,
            },
            login,
            headers: headers.collect(),
            connect: Connect { from: call.from.clone(), to: call.to.clone(), params, ..Connect::default() },
            listen: call.listen,
            media: self.media()?,
            limit,
        })
    }

    fn media(&self) -> Result<MediaSettings> {
        let usual = MediaSettings::default();
        let ports = or_env(setting(&self.sip_rtp_ports, "RTP_PORTS")?, "VOICE_TESTOPS_RTP_PORTS")?;
        Ok(MediaSettings {
            laws: setting(&None, "AUDIO_CODECS")?.map_or(Ok(usual.laws), |list| laws(&list))?,
            ports: ports
                .map_or(Some(usual.ports), |range| port_range(&range))
                .context("--sip-rtp-ports must be a range that holds an even port, such as 10000-10100")?,
            public_address: or_env(self.sip_public_address, "VOICE_TESTOPS_SIP_PUBLIC_ADDRESS")?,
        })
    }
}

fn setting(flag: &Option<String>, name: &str) -> Result<Option<String>> {
    or_env(flag.clone(), &format!("VOICE_TESTOPS_SIP_{name}"))
}

fn parse(flag: &str, written: Option<String>) -> Result<Option<SipUri>> {
    written.map(|written| SipUri::parse(&written).map_err(|rule| anyhow!("{flag} {rule}"))).transpose()
}

/// A list such as `pcma/8000/1,opus` that was written for a softphone gives the codecs that we have.
fn laws(list: &str) -> Result<Vec<Law>> {
    let law = |name: &str| match name.trim().to_lowercase().as_str() {
        "pcmu" => Some(Law::Mu),
        "pcma" => Some(Law::A),
        _ => None,
    };
    let laws: Vec<_> = list.split([',', '/', ' ']).filter_map(law).collect();
    ensure!(!laws.is_empty(), "VOICE_TESTOPS_SIP_AUDIO_CODECS must name PCMU or PCMA");
    Ok(laws)
}

fn port_range(written: &str) -> Option<RangeInclusive<u16>> {
    let (first, last) = written.split_once('-').unwrap_or((written, written));
    let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (*range.start() > 0 && range.clone().any(|port| port % 2 == 0)).then_some(range)
}

//! The flags of chat APIs and of the text sockets of voice platforms.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use connect::Endpoint;
use connect::text::chat::{Assistant, CallControl, OpenAiChat, RetellChat, RetellLlm, Tools, TwilioRelay, VapiChat};
use providers::Api;
use record::Secrets;

use super::{Address, CallFlags, Kind, Reached, parse_url};
use crate::flags::{self, or_env};
use crate::hosted::ambient_key;

#[derive(Args)]
#[command(next_help_heading = "Chat")]
pub struct ChatFlags {
    /// The agent's prompt, for an openai-chat endpoint that is a bare model
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
    /// The tools to offer an openai-chat model: a JSON list of definitions, each with the `result` to answer with
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// The openai-chat or retell-llm agent shows every tool call that it makes, so they can be checked
    #[arg(long)]
    reports_tools: bool,
    /// A tool by which an openai-chat or vapi-chat agent hangs up; may be repeated
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    #[arg(default_values = ["endCall", "end_call", "end_call_tool"])]
    hang_up_tool: Vec<String>,
    /// A tool by which it transfers the call; may be repeated
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    #[arg(default_values = ["transferCall", "transfer_call", "transfer_call_tool"])]
    transfer_tool: Vec<String>,
}

impl ChatFlags {
    pub fn reach(&self, kind: Kind, address: &Address, call: &CallFlags, secrets: &mut Secrets) -> Result<Reached> {
        call.note_secret_params(secrets);
        let assistant = assistant(address, call);
        Ok(match kind {
            Kind::OpenaiChat => self.openai(address, assistant, secrets)?,
            Kind::VapiChat => {
                let (api, shown) = vapi_api(kind, address, secrets)?;
                Reached::Text(Box::new(VapiChat { api, assistant, control: self.control() }), shown)
            }
            Kind::RetellChat => {
                let (api, shown) = vendor(kind, "https://api.retellai.com", "RETELL_API_KEY", address, secrets)?;
                Reached::Text(Box::new(RetellChat { api, assistant }), shown)
            }
            Kind::RetellLlm => {
                let (endpoint, shown) = address.url(kind, &["ws", "wss"], secrets)?;
                let agent = RetellLlm {
                    endpoint,
                    headers: address.headers(secrets)?,
                    assistant,
                    from: call.from.clone(),
                    to: call.to.clone(),
                    reports_tools: self.reports_tools,
                    timeout: address.timeout(),
                };
                Reached::Text(Box::new(agent), shown)
            }
            _ => {
                let (twilio, shown) = call.carriers.twilio(kind, address, call, secrets)?;
                Reached::Text(Box::new(TwilioRelay(twilio)), shown)
            }
        })
    }

    /// Without this, a run would seem to test a prompt that was never sent.
    pub fn refuse_unless_for(&self, kind: Kind) -> Result<()> {
        let defines_agent = self.system_prompt.is_some() || self.tools.is_some();
        ensure!(!defines_agent || kind == Kind::OpenaiChat, "--system-prompt and --tools need --agent openai-chat");
        Ok(())
    }

    fn control(&self) -> CallControl {
        CallControl { hang_up: self.hang_up_tool.clone(), transfer: self.transfer_tool.clone() }
    }

    fn openai(&self, address: &Address, assistant: Assistant, secrets: &mut Secrets) -> Result<Reached> {
        let (kind, vendor, control) = (Kind::OpenaiChat, Api::OpenAi.vendor_url(), self.control());
        let home = or_env::<String>(None, "OPENAI_BASE_URL")?;
        let home = home.map_or(Ok(vendor.clone()), |url| parse_url("OPENAI_BASE_URL", &url, &["http", "https"]))?;
        let mut address = Address { endpoint: address.endpoint.clone().or(Some(home.to_string())), ..address.clone() };
        let origin = address.url(kind, &["http", "https"], secrets)?.0.origin();
        // The environment's key goes only where the environment points.
        address.api_key = address.api_key.or(ambient_key(Api::OpenAi)?.filter(|_| origin == home.origin()));
        let is_vendor = origin == vendor.origin();
        let no_key = "--agent openai-chat needs --endpoint URL, or else --api-key or OPENAI_API_KEY for OpenAI itself";
        ensure!(!is_vendor || address.api_key.is_some(), no_key);

        let (endpoint, shown) = address.http(kind, secrets)?;
        let agent = OpenAiChat {
            endpoint,
            assistant,
            system_prompt: self.system_prompt.as_deref().map(read_prompt).transpose()?,
            tools: self.tools.as_deref().map(|path| read_tools(path, &control)).transpose()?.unwrap_or_default(),
            control,
            reports_tools: self.reports_tools,
            is_model_host: is_vendor || self.system_prompt.is_some(),
        };
        Ok(Reached::Text(Box::new(agent), with_assistant(&address, shown)))
    }
}

fn vendor(kind: Kind, url: &str, key: &str, address: &Address, secrets: &mut Secrets) -> Result<(Endpoint, String)> {
    let address = address.or_vendor(Some(url), key)?;
    ensure!(address.api_key.is_some(), "--agent {kind} needs --api-key or {key}");
    let (api, shown) = address.http(kind, secrets)?;
    Ok((api, with_assistant(&address, shown)))
}

pub(super) fn vapi_api(kind: Kind, address: &Address, secrets: &mut Secrets) -> Result<(Endpoint, String)> {
    vendor(kind, "https://api.vapi.ai", "VAPI_API_KEY", address, secrets)
}

pub(super) fn assistant(address: &Address, call: &CallFlags) -> Assistant {
    let variables = call.param.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect();
    Assistant { id: address.assistant_id.clone(), variables }
}

fn with_assistant(address: &Address, url: String) -> String {
    address.assistant_id.as_ref().map(|id| format!("{id} at {url}")).unwrap_or(url)
}

fn read_prompt(path: &Path) -> Result<String> {
    let prompt = suite::read_text(path)?.trim().replace("\r\n", "\n");
    ensure!(!prompt.is_empty(), "{} is empty", path.display());
    Ok(prompt)
}

fn read_tools(path: &Path, control: &CallControl) -> Result<Tools> {
    let list = serde_json::from_str(&suite::read_text(path)?);
    let list = list.with_context(|| format!("{} is not JSON", path.display()))?;
    Tools::new(list, control).map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

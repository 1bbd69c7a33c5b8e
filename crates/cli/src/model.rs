//! The flags that choose a language model.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use providers::{Api, LanguageModel, Observer, Service};
use record::Secrets;

use crate::flags::{self, or_env};
use crate::hosted::{ServerFlags, ambient_key};

#[derive(Args, Default)]
#[command(next_help_heading = "Language model")]
pub struct ModelFlags {
    /// The API of the model that improvises or judges; `openai` is any compatible server
    #[arg(long, value_name = "API", value_parser = chat_api())]
    llm: Option<Api>,
    /// The model's name [default: claude-haiku-4-5-20251001 for anthropic, else the server's own]
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    model: Option<String>,
    /// Its base URL; alone, it means --llm openai [default: $ANTHROPIC_BASE_URL or $OPENAI_BASE_URL, else the vendor's]
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    llm_url: Option<String>,
    /// Its key [default: $ANTHROPIC_API_KEY or $OPENAI_API_KEY, unless --llm-url names another server]
    #[arg(long, value_name = "KEY", value_parser = flags::text())]
    llm_api_key: Option<String>,
    /// How long one request to it may take [default: 30000]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    llm_timeout_ms: Option<u64>,
}

impl ModelFlags {
    /// The model that the flags ask for, if any. Nothing is sent yet.
    pub fn resolve(&self, secrets: &mut Secrets) -> Result<Option<Arc<dyn LanguageModel>>> {
        ensure!(
            self.api().is_some() || self.model.is_none() && self.llm_api_key.is_none(),
            "--model and --llm-api-key need --llm anthropic, --llm openai or --llm-url"
        );
        self.api().map(|api| self.model(api, secrets, None)).transpose()
    }

    /// As [`Self::resolve`], but a key for Anthropic is enough to choose it, and `observer` hears of each request.
    pub fn resolve_or_ambient(
        &self,
        secrets: &mut Secrets,
        observer: Observer,
    ) -> Result<Option<Arc<dyn LanguageModel>>> {
        let ambient = ambient_key(Api::Anthropic)?.map(|_| Api::Anthropic);
        match self.api().or(ambient.filter(|_| self.llm_api_key.is_none())) {
            Some(api) => self.model(api, secrets, Some(observer)).map(Some),
            // A key whose service is not named is an error, never a guess.
            None if self.llm_api_key.is_some() => self.resolve(secrets),
            None => Ok(None),
        }
    }

    fn api(&self) -> Option<Api> {
        self.llm.or(self.llm_url.as_ref().map(|_| Api::OpenAi))
    }

    fn model(&self, api: Api, secrets: &mut Secrets, observer: Option<Observer>) -> Result<Arc<dyn LanguageModel>> {
        let (url, key, model) = (self.llm_url.as_deref(), self.llm_api_key.as_deref(), self.model.as_deref());
        let server = ServerFlags { family: "--llm", url, key, timeout_ms: self.llm_timeout_ms };
        let service = Service { observer, ..server.resolve(api, secrets)? };
        if api == Api::Anthropic {
            let version = or_env::<String>(None, "ANTHROPIC_VERSION")?;
            return Ok(providers::anthropic_model(service, model, version.as_deref())?);
        }
        ensure!(model.is_some() || !service.is_vendor(), "name one of OpenAI's models with --model");
        Ok(providers::openai_model(service, model)?)
    }
}

fn chat_api() -> impl TypedValueParser<Value = Api> {
    PossibleValuesParser::new(["anthropic", "openai"]).try_map(|name| name.parse::<Api>())
}

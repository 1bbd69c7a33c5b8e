//! The flags that choose a judge.

use anyhow::{Context, Result};
use checks::judge::{Judge, LlmJudge};
use clap::{Args, ValueEnum};
use record::Secrets;
use report::files;

use crate::model::ModelFlags;

const CACHE_FOLDER: &str = ".voice-testops/judge-cache";

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
enum Kind {
    /// Built in and offline; it knows the three fixed rubrics
    #[default]
    Local,
    /// A language model, which also reads the criteria and the conversation
    Llm,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Judge")]
pub struct JudgeFlags {
    /// Who decides semantic_judge
    #[arg(long, value_name = "KIND", default_value = "local")]
    judge: Kind,
    /// Ask the llm judge afresh, in place of using its rulings in .voice-testops/judge-cache
    #[arg(long)]
    no_judge_cache: bool,
    #[command(flatten)]
    pub model: ModelFlags,
}

impl JudgeFlags {
    /// Nothing is sent yet. The model's key joins `secrets`.
    pub fn resolve(&self, secrets: &mut Secrets) -> Result<Judge> {
        if self.judge == Kind::Local {
            return Ok(Judge::Local);
        }
        let model = self.model.resolve_or_ambient(secrets, std::sync::Arc::new(|_| {}))?;
        let model = model.context("--judge llm needs a model: set ANTHROPIC_API_KEY, or give --llm or --llm-url")?;
        let cache =
            (!self.no_judge_cache).then(|| files::keep_out_of_git(CACHE_FOLDER.as_ref()).map(|()| CACHE_FOLDER.into()));
        Ok(Judge::Llm(Box::new(LlmJudge::new(model, secrets.clone(), cache.transpose()?))))
    }
}

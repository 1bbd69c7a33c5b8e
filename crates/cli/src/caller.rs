//! The flags that say who plays an improvising customer.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use engine::caller::{Callers, CommandCaller, LlmCaller};
use providers::LanguageModel;

use crate::flags;

#[derive(Args)]
#[command(next_help_heading = "Improvising callers")]
pub struct CallerFlags {
    /// A shell command that plays the customer, in place of a language model: JSON lines in and out
    #[arg(long, value_name = "COMMAND", value_parser = flags::text())]
    caller_command: Option<String>,
    /// How long that command may take over each move
    #[arg(long, value_name = "MS", default_value = "60000")]
    caller_timeout_ms: NonZeroU64,
}

impl CallerFlags {
    /// The command if one is given, else the model if there is one.
    pub fn resolve(&self, model: Option<Arc<dyn LanguageModel>>) -> Option<Callers> {
        let timeout = Duration::from_millis(self.caller_timeout_ms.get());
        match (self.caller_command.clone(), model) {
            (Some(command), _) => Some(Arc::new(move || Box::new(CommandCaller::new(&command, timeout)))),
            (None, Some(model)) => Some(Arc::new(move || Box::new(LlmCaller(model.clone())))),
            (None, None) => None,
        }
    }
}

//! The flags that settle what a transcript or an export leaves open.

use std::path::Path;

use intake::{Choice, Input, ReadError, Transcript};

use crate::{flags, terminal};

#[derive(clap::Args)]
pub struct CallChoice {
    /// Which call to read, from a file that holds several
    #[arg(long, value_name = "ID", value_parser = flags::text())]
    call_id: Option<String>,
    #[command(flatten)]
    speakers: AgentSpeakers,
}

#[derive(clap::Args)]
pub struct AgentSpeakers {
    /// Who is the agent, where speakers have names or numbers, such as 'Speaker 1'; may be repeated
    #[arg(long = "agent-speaker", value_name = "NAME", value_parser = flags::text())]
    pub names: Vec<String>,
}

impl CallChoice {
    pub fn read(&self, input: Input<'_>) -> Result<Transcript, ReadError> {
        let choice = Choice { call_id: self.call_id.clone(), agent_speakers: self.speakers.names.clone() };
        let transcript = intake::read_call(input, &choice)?;
        if transcript.ends_at_transfer {
            terminal::print_to_stderr("The call is cut at its transfer: what followed was not the agent's.\n");
        }
        Ok(transcript)
    }
}

/// `-` is standard input.
pub fn input_at(path: &Path) -> Input<'_> {
    if path == Path::new("-") { Input::Stdin } else { Input::File(path) }
}

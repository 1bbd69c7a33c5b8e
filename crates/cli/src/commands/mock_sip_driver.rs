use anyhow::{Context, Result};

use crate::exit::Exit;
use crate::terminal::print_document;

pub fn execute() -> Result<Exit> {
    let request = std::io::read_to_string(std::io::stdin())?;
    let reply = reference::mock_sip_reply(&request).context("standard input is not a driver request")?;
    print_document((serde_json::to_string(&reply)? + "\n").as_bytes())?;
    Ok(Exit::Passed)
}

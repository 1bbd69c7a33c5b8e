use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result};
use clap::Args;
use tokio::net::TcpListener;

use crate::exit::Exit;
use crate::flags::or_env;
use crate::runtime;
use crate::terminal::say;

#[derive(Args)]
pub struct Flags {
    /// The port to listen on, or 0 for any free one [default: $PORT, else 4318]
    #[arg(long)]
    port: Option<u16>,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let address = SocketAddr::new(flags.host, or_env(flags.port, "PORT")?.unwrap_or(4318));
    runtime::block_on(async |stop| {
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        say!("Listening on http://{address}");
        say!("  --agent http --endpoint http://{address}/test-turn");
        let routes = reference::router(|line| say!("{line}"));
        stop.run_until_cancelled(axum::serve(listener, routes).into_future()).await.transpose()?;
        Ok(Exit::Passed)
    })?
}

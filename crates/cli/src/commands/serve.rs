use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use providers::{Speech, SpeechOptions};
use reference::{PhoneAgent, PlantedFault};
use suite::Merchant;
use tokio::net::TcpListener;

use crate::exit::Exit;
use crate::flags::or_env;
use crate::runtime;
use crate::speech::StoreFlags;
use crate::terminal::{print_to_stderr, say};

#[derive(Args)]
pub struct Flags {
    /// The port to listen on, or 0 for any free one [default: $PORT, else 4318]
    #[arg(long)]
    port: Option<u16>,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// The business that answers calls, in its own language; a text turn brings its own
    #[arg(long, value_name = "FILE", default_value = "examples/voice-testops/merchants/alder-creek-dental.json")]
    merchant: PathBuf,
    #[arg(long, value_name = "NAME[=VALUE]", help = fault_help())]
    fault: Vec<PlantedFault>,
    #[command(flatten)]
    store: StoreFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let address = SocketAddr::new(flags.host, or_env(flags.port, "PORT")?.unwrap_or(4318));
    let speech = Speech::new(flags.store.resolve()?, SpeechOptions::default());
    let phone = PhoneAgent::new(&load_merchant(&flags.merchant)?, &speech, &flags.fault)?;
    runtime::block_on(async |stop| {
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        say!("Listening on http://{address}");
        say!("  As text:   --agent http --endpoint http://{address}/test-turn");
        say!(
            "  As a call: --agent twilio-ws --endpoint ws://{address}/twilio --evidence-url http://{address}/evidence"
        );
        say!("  Its voice webhook is http://{address}/twilio/voice. The first call fetches any missing speech model.");
        flags.fault.iter().for_each(|fault| say!("On calls, the agent {}.", fault.effect()));
        let routes = reference::router(|line| say!("{line}")).merge(phone.router(|line| say!("{line}")));
        stop.run_until_cancelled(axum::serve(listener, routes).into_future()).await.transpose()?;
        Ok(Exit::Passed)
    })?
}

fn fault_help() -> String {
    format!("A fault to plant in calls; may be repeated\n{}", PlantedFault::list())
}

fn load_merchant(path: &Path) -> Result<Merchant> {
    suite::load_merchant(path).map_err(|problems| {
        print_to_stderr(&suite::render_problems(&problems));
        anyhow!("the merchant file cannot be used")
    })
}

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use connect::twilio::Twilio;
use providers::{Speech, SpeechOptions};
use reference::{BookingDesk, PhoneAgent, PlantedFault};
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
    /// The port to answer SIP on [default: any free one]
    #[arg(long, value_name = "PORT", default_value = "0", hide_default_value = true)]
    sip_port: u16,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// The business that answers calls, in its own language; a text turn brings its own
    #[arg(long, value_name = "FILE", default_value = "examples/voice-testops/merchants/alder-creek-dental.json")]
    merchant: PathBuf,
    /// Take bookings, as text and on calls, into calendars served at /calendars
    #[arg(long)]
    bookings: bool,
    /// Decides, with a calendar's id, the order in which it asks for a booking's details
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[arg(long, value_name = "NAME[=VALUE]", help = fault_help())]
    fault: Vec<PlantedFault>,
    #[command(flatten)]
    store: StoreFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let address = SocketAddr::new(flags.host, or_env(flags.port, "PORT")?.unwrap_or(4318));
    let speech = Speech::new(flags.store.resolve()?, SpeechOptions::default());
    ensure!(flags.bookings || !flags.fault.iter().any(PlantedFault::needs_bookings), "that fault needs --bookings");
    let desk = flags.bookings.then(|| Arc::new(BookingDesk::new(flags.seed, &flags.fault)));
    let phone = PhoneAgent::new(&load_merchant(&flags.merchant)?, &speech, &flags.fault)?.with_desk(desk.clone());
    runtime::block_on(async |stop| {
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        let sip_address = SocketAddr::new(flags.host, flags.sip_port);
        let gateway =
            sip::Gateway::listen(sip_address).await.with_context(|| format!("cannot listen on {sip_address}"))?;
        say!("Listening on http://{address}");
        say!("  As text:   --agent http --endpoint http://{address}/test-turn");
        say!(
            "  As a call: --agent twilio-ws --endpoint ws://{address}/twilio --evidence-url http://{address}/evidence"
        );
        say!(
            "  Over SIP:  --agent sip --sip-uri sip:agent@{} --evidence-url http://{address}/evidence",
            gateway.address()
        );
        say!("  Its voice webhook is http://{address}/twilio/voice. The first call fetches any missing speech model.");
        for fault in &flags.fault {
            say!("{}he agent {}.", if fault.needs_bookings() { "T" } else { "On calls, t" }, fault.effect());
        }
        let backend = desk.clone().map(BookingDesk::router).unwrap_or_default();
        let routes =
            reference::router(desk, |line| say!("{line}")).merge(phone.router(|line| say!("{line}"))).merge(backend);
        let stream = Arc::new(Twilio::new(format!("ws://{address}/twilio").parse()?));
        let web = stop.run_until_cancelled(axum::serve(listener, routes).into_future());
        let (served, ()) = tokio::join!(web, gateway.serve(stream, stop, |fault| say!("a SIP call failed: {fault}")));
        served.transpose()?;
        Ok(Exit::Passed)
    })?
}

fn fault_help() -> String {
    format!("A fault to plant; may be repeated\n{}", PlantedFault::list())
}

fn load_merchant(path: &Path) -> Result<Merchant> {
    suite::load_merchant(path).map_err(|problems| {
        print_to_stderr(&suite::render_problems(&problems));
        anyhow!("the merchant file cannot be used")
    })
}

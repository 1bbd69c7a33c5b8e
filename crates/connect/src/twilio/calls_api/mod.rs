//! A stand-in for Twilio's Calls API, so that an app can place, end and transfer calls with us.

mod board;
mod leg;
mod line;
mod routes;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use audio::call::LineFormat;
use board::{Board, Waiter};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use leg::Leg;
use line::SteeredLine;
use record::{CallSetup, Channel, Fault, FaultKind};
use routes::{Placed, TIME_LIMIT, routes};
use tokio::sync::{Mutex, oneshot};
use tokio::time::{sleep, timeout};
use url::Url;

use super::server::Server;
use super::webhook::{Program, Target};
use super::{Call, STREAM, Twilio};
use crate::line::{Dialler, Line, Outbound};

/// Plays Twilio for an app whose Twilio client has been pointed at us.
pub struct CallsApi {
    board: Arc<Board>,
    server: Server,
    /// Scenarios ask for their calls one at a time, since nothing else need tell the app's requests apart.
    turn_to_ask: Mutex<()>,
}

impl CallsApi {
    /// Serves the API at `url`. If that is also the carrier's endpoint, the app can only place calls.
    pub fn new(twilio: Twilio, listener: TcpListener, url: Url) -> Self {
        let board = Arc::new(Board::new(twilio, Target { signed: url.to_string(), url }));
        Self { board, server: Server::new(listener), turn_to_ask: Mutex::default() }
    }

    /// Asks the app for a call, and waits until it is created.
    async fn ask(&self, setup: &CallSetup, trigger: &mut BoxFuture<'static, Fault>) -> Result<Placed, Fault> {
        let _turn = self.turn_to_ask.lock().await;
        let (placed, arrival) = oneshot::channel();
        let [_, to] = self.board.twilio.numbers(setup).map(|number| number.map(String::from));
        self.board.state().waiter = Some(Waiter { call_id: setup.call_id.clone(), to, rang_instead: None, placed });
        let limit = self.board.twilio.connect_timeout;
        let failure = tokio::select! {
            // An app whose call we refuse will fail its trigger too, and the refusal says more.
            biased;
            Ok(placed) = arrival => return placed,
            fault = trigger => Some(fault),
            () = sleep(limit) => None,
        };
        let rang = self.board.state().give_up().and_then(|waiter| waiter.rang_instead);
        let instead = rang.map(|number| format!("; it rang {number}")).unwrap_or_default();
        Err(failure.unwrap_or_else(|| Fault::new(FaultKind::NoCall, format!("{} ms{instead}", limit.as_millis()))))
    }

    async fn pick_up(&self, setup: &CallSetup, placed: Placed, ring: Duration) -> Result<Box<dyn Line>, Fault> {
        let Placed { mut leg, program, ring_limit, time_limit } = placed;
        let gave_up = |how| Fault::new(FaultKind::CallRefused, format!("the app {how} before the call was answered"));
        leg.ring();
        if let Ok(Some(order)) = timeout(ring.min(ring_limit), leg.orders.recv()).await {
            return Err(order.await.err().unwrap_or_else(|| gave_up("hung up")));
        }
        if ring > ring_limit {
            leg.if_unanswered = "no-answer";
            return Err(gave_up("reached its own `Timeout`"));
        }
        leg.answer();
        self.connect(setup, leg.call.clone(), leg, program, time_limit).await
    }

    async fn connect(
        &self,
        setup: &CallSetup,
        call: Call,
        mut leg: Leg,
        mut program: Program,
        time_limit: Duration,
    ) -> Result<Box<dyn Line>, Fault> {
        let twilio = &self.board.twilio;
        match twilio.connect(setup, call, &mut program, STREAM).await {
            Ok(reached) => Ok(SteeredLine::boxed(twilio.start_stream(reached)?, leg, program, time_limit)),
            // The webhook may have failed over something that we refused it.
            Err(fault) => Err(match leg.orders.try_recv().map(FutureExt::now_or_never) {
                Ok(Some(Err(ours))) => ours,
                _ => fault,
            }),
        }
    }
}

#[async_trait]
impl Dialler for CallsApi {
    fn format(&self) -> LineFormat {
        self.board.twilio.format()
    }

    fn channel(&self) -> Channel {
        Channel { shows_transfers: true, ..self.board.twilio.channel() }
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        let Board { twilio, home, .. } = &*self.board;
        if twilio.endpoint == home.url {
            return Err(Fault::new(FaultKind::Tester, "a scenario that is not outbound needs the app's URL to call"));
        }
        self.server.start(|| routes(self.board.clone()))?;
        let call = twilio.incoming(setup);
        let mut leg = Leg::open(self.board.clone(), call.clone(), None);
        leg.answer();
        self.connect(setup, call, leg, twilio.entry(setup, STREAM), TIME_LIMIT).await
    }

    async fn await_call(&self, setup: &CallSetup, outbound: Outbound) -> Result<Box<dyn Line>, Fault> {
        self.server.start(|| routes(self.board.clone()))?;
        let mut failed_trigger: BoxFuture<'static, Fault> = Box::pin(async {
            match outbound.trigger.await {
                Ok(()) => std::future::pending().await,
                Err(fault) => fault,
            }
        });
        let placed = self.ask(setup, &mut failed_trigger).await?;
        tokio::select! {
            biased;
            line = self.pick_up(setup, placed, outbound.ring) => line,
            fault = failed_trigger => Err(fault),
        }
    }

    async fn settle(&self) {
        self.board.callbacks.close();
        self.board.callbacks.wait().await;
    }
}

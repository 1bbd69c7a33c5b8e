//! What our two HTTP servers have in common.

use std::net::TcpListener;
use std::sync::Mutex;

use axum::Router;
use axum::serve::ListenerExt;
use record::{Fault, FaultKind};

/// A port that is bound at once, so that a clash is found early, and served from the thread of the first call.
pub struct Server(Mutex<Option<TcpListener>>);

impl Server {
    pub fn new(listener: TcpListener) -> Self {
        Self(Mutex::new(Some(listener)))
    }

    pub fn start(&self, routes: impl FnOnce() -> Router) -> Result<(), Fault> {
        let Some(listener) = self.0.lock().expect("nothing panics under this lock").take() else { return Ok(()) };
        let listener = listener.set_nonblocking(true).and_then(|()| tokio::net::TcpListener::from_std(listener));
        let listener = listener.map_err(|error| Fault::new(FaultKind::Tester, error))?;
        tokio::spawn(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes()).into_future());
        Ok(())
    }
}

/// The fields of a posted form, in which a name may come more than once.
pub struct Form(Vec<(String, String)>);

impl Form {
    pub fn parse(body: &[u8]) -> Self {
        Self(url::form_urlencoded::parse(body).into_owned().collect())
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The field's value, unless it is empty.
    pub fn get(&self, wanted: &str) -> Option<&str> {
        self.fields().find(|(name, value)| *name == wanted && !value.is_empty()).map(|(_, value)| value)
    }
}

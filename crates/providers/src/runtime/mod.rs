//! Loading and running networks without starving a live call.

mod graph;
mod lanes;
mod protobuf;
mod signed;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use graph::{Attribute, Graph, Weights};
pub(crate) use lanes::{Lane, in_background};
pub(crate) use signed::with_signed_weights;

use crate::{Error, Model, ModelStore, Result};

/// A model that is fetched and loaded on first use, once, however many threads ask.
pub(crate) struct Lazy<T> {
    store: ModelStore,
    model: &'static Model,
    /// A failure is kept too, or each turn of each call would wait for a dead network again.
    loaded: Mutex<Option<Result<Arc<T>>>>,
}

impl<T: Send + Sync> Lazy<T> {
    pub(crate) fn new(store: &ModelStore, model: &'static Model) -> Self {
        Self { store: store.clone(), model, loaded: Mutex::default() }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.model.name
    }

    /// The model, which `load` makes from the contents of its files.
    pub(crate) fn get(&self, load: impl FnOnce(Vec<Vec<u8>>) -> Result<T> + Send) -> Result<Arc<T>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let fetch_and_load = || {
            // A download only waits, so it takes no lane.
            self.store.fetch(self.model)?;
            in_background(|_| load(self.store.read(self.model)?)).map(Arc::new)
        };
        loaded.get_or_insert_with(fetch_and_load).clone()
    }
}

/// A model's files, as many as its role reads.
pub(crate) fn files<const N: usize>(files: Vec<Vec<u8>>) -> Result<[Vec<u8>; N]> {
    files.try_into().map_err(|_| Error::Inference(format!("the model should have {N} files")))
}

//! A few small thread pools of low priority, each running one job at a time.
//!
//! One shared pool would let a waiting worker start a second job inside the first, which delays both and leaves
//! memory unbounded.

use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};

use rten::{RunOptions, ThreadPool, Value, ValueOrView};

use crate::Result;

const MAX_LANES: usize = 4;
const MAX_THREADS_PER_LANE: usize = 4;

static IDLE: LazyLock<Mutex<Vec<Arc<ThreadPool>>>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let lanes = (cores / 2).clamp(2, MAX_LANES).min(cores);
    let start = |_| {
        let pool = ThreadPool::with_num_threads((cores / lanes).min(MAX_THREADS_PER_LANE));
        pool.run(|| rayon::broadcast(|_| lower_priority()));
        Arc::new(pool)
    };
    Mutex::new((0..lanes).map(start).collect())
});
static FREED: Condvar = Condvar::new();

/// The right to run networks, held for one job.
pub(crate) struct Lane(Arc<ThreadPool>);

/// Waits for a free lane and runs `job` on it.
pub(crate) fn in_background<T: Send>(job: impl FnOnce(&Lane) -> T + Send) -> T {
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let lane = loop {
        match idle.pop() {
            Some(pool) => break Lane(pool),
            None => idle = FREED.wait(idle).unwrap_or_else(PoisonError::into_inner),
        }
    };
    drop(idle);
    lane.0.run(|| job(&lane))
}

impl Lane {
    /// Runs `network` with inputs and outputs given by name.
    pub(crate) fn run<'a>(
        &self,
        network: &rten::Model,
        inputs: impl IntoIterator<Item = (&'a str, ValueOrView<'a>)>,
        outputs: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Value>> {
        let inputs = inputs.into_iter().map(|(name, value)| Ok((network.node_id(name)?, value)));
        let outputs = outputs.into_iter().map(|name| network.node_id(name)).collect::<Result<Vec<_>, _>>()?;
        let options = RunOptions::default().with_thread_pool(Some(self.0.clone()));
        Ok(network.run(inputs.collect::<Result<_>>()?, &outputs, Some(options))?)
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(self.0.clone());
        FREED.notify_one();
    }
}

/// Low, but not the lowest, at which a busy machine would hardly run us at all. A refusal costs only smoothness.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
    #[cfg(not(target_os = "linux"))]
    if let Ok(low) = 20_u8.try_into() {
        thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Crossplatform(low)).ok();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn jobs_run_below_their_caller() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        assert_eq!(in_background(|_| niceness()), (before + 10).min(19));
        assert_eq!(niceness(), before);
    }

    #[test]
    fn only_a_few_jobs_run_at_once_and_a_panic_frees_its_lane() {
        for _ in 0..=MAX_LANES {
            assert!(std::panic::catch_unwind(|| in_background(|_| panic!("a broken model"))).is_err());
        }
        let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let job = |_: &Lane| {
            most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(5));
            running.fetch_sub(1, SeqCst);
        };
        std::thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(|| in_background(job)))));
        assert!((1..=MAX_LANES).contains(&most.into_inner()));
    }
}

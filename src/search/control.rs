//! The signals that reach a search from other threads.

use std::{
    sync::{
        Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Stops one search, or ends its pondering, from any thread. The search's clock starts when this is made.
///
/// Each search has its own, so a signal can neither be lost before the search starts nor reach a later one.
#[derive(Debug)]
pub struct Control {
    started: Instant,
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            stopped: AtomicBool::new(false),
            pondering: AtomicBool::new(false),
            lock: Mutex::new(()),
            changed: Condvar::new(),
        }
    }
}

impl Control {
    /// For a search that ignores its time limits, and does not end, until [`Self::ponder_hit`] or [`Self::stop`].
    pub fn pondering() -> Self {
        Self { pondering: AtomicBool::new(true), ..Self::default() }
    }

    /// Ends the search as soon as it has a move.
    pub fn stop(&self) {
        self.set(&self.stopped, true);
    }

    /// The opponent played the expected move, so the time limits now apply.
    pub fn ponder_hit(&self) {
        self.set(&self.pondering, false);
    }

    fn set(&self, flag: &AtomicBool, value: bool) {
        let _guard = self.lock.lock();
        flag.store(value, Relaxed);
        self.changed.notify_all();
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Sleeps for as long as a finished search must keep its move to itself.
    pub(crate) fn wait_for_release(&self, infinite: bool) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_while(guard, |()| !self.is_stopped() && (infinite || self.is_pondering())));
    }
}

//! Threads that work through a list of long jobs, such as games, and hand the results to the caller's thread.

use std::{
    io,
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
    thread,
};

use super::STACK_BYTES;

#[derive(Debug, thiserror::Error)]
#[error("cannot start a thread: {0}")]
pub struct SpawnError(io::Error);

/// Each thread makes one worker and gives it job after job. Results arrive in the order in which they are finished.
///
/// When `receive` breaks, no further job starts, but those under way are still received. The first error ends all.
pub fn run<Job, Done: Send, Error: Send + From<SpawnError>, Worker: FnMut(Job) -> Result<Done, Error>>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Result<Worker, Error> + Sync,
    mut receive: impl FnMut(Done) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let jobs = Mutex::new(Some(jobs));
    let remaining = || jobs.lock().unwrap_or_else(PoisonError::into_inner);
    let claim = || remaining().as_mut()?.next();
    thread::scope(|scope| {
        let (sender, results) = crossbeam_channel::bounded(threads);
        for _ in 0..threads {
            let (sender, new_worker, claim) = (sender.clone(), &new_worker, &claim);
            let work = move || match new_worker() {
                Ok(mut worker) => while claim().is_some_and(|job| sender.send(worker(job)).is_ok()) {},
                Err(error) => drop(sender.send(Err(error))),
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map_err(SpawnError)?;
        }
        drop(sender);
        for result in results {
            if receive(result?)?.is_break() {
                *remaining() = None;
            }
        }
        Ok(())
    })
}

//! Threads that work through a list of long jobs, such as games, and hand the results to the caller's thread.

use std::{
    collections::BTreeMap,
    io,
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
    thread,
};

use super::STACK_BYTES;

/// The jobs by which the threads may run ahead of the oldest one that is not finished.
const LEAD_PER_THREAD: usize = 16;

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
    receive: impl FnMut(Done) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let jobs = Mutex::new(Some(jobs));
    let remaining = || jobs.lock().unwrap_or_else(PoisonError::into_inner);
    let claim = || remaining().as_mut()?.next();
    thread::scope(|scope| {
        // Dropped on an error, before the threads are awaited, since they may be waiting for something that it holds.
        let mut receive = receive;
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

/// The same, but results arrive in the order of the jobs, and none arrives after a break.
pub fn run_in_order<Job, Done: Send, Error: Send + From<SpawnError>, Worker: FnMut(Job) -> Result<Done, Error>>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Result<Worker, Error> + Sync,
    mut receive: impl FnMut(Done) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    // Each job holds a place here until it is received, so one slow job cannot make all later results pile up.
    let (take_place, places) = crossbeam_channel::bounded(LEAD_PER_THREAD * threads);
    let jobs = jobs.take_while(move |_| take_place.send(()).is_ok()).enumerate();
    let new_worker = || new_worker().map(|mut worker| move |(index, job)| worker(job).map(|done| (index, done)));
    let (mut places, mut waiting, mut next) = (Some(places), BTreeMap::new(), 0);
    run(threads, jobs, new_worker, move |(index, done)| {
        waiting.insert(index, done);
        while let Some(held) = &places
            && let Some(done) = waiting.remove(&next)
        {
            let _ = held.try_recv();
            next += 1;
            if receive(done)?.is_break() {
                places = None;
            }
        }
        Ok(if places.is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })
}

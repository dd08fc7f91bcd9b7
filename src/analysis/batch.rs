//! Working through a file on several threads, with the results in the file's order.

use std::{
    ops::ControlFlow::{Break, Continue},
    path::Path,
    time::Duration,
};

use super::{Analyst, EngineSettings};
use crate::{
    player::{RunError, fixed_limits},
    sys::{files::FileError, pool},
};

pub enum Event<'a> {
    /// A game or row cannot be used, or only in part. The message names its line and the cause.
    Warning(&'a str),
    /// The bytes of text that are dealt with, and the searches that they took.
    Progress { offset: u64, searches: u64 },
}

pub struct Batch<'a> {
    settings: &'a EngineSettings,
    threads: usize,
    /// For error messages.
    pub(super) path: &'a Path,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
    pub(super) watch: &'a dyn Fn(Event<'_>),
    engine_name: String,
    pub broken: u64,
    pub searches: u64,
    /// Of all threads together.
    pub search_time: Duration,
    pub was_stopped: bool,
    /// Why the input could not be read to its end. All before that place has been done.
    pub read_error: Option<FileError>,
}

impl<'a> Batch<'a> {
    /// Starts the engine once, so that a bad command or option fails before any work.
    pub fn new(
        settings: &'a EngineSettings,
        threads: usize,
        path: &'a Path,
        is_stopped: &'a (dyn Fn() -> bool + Sync),
        watch: &'a dyn Fn(Event<'_>),
    ) -> Result<Self, RunError> {
        let engine_name = Analyst::start(settings, is_stopped)?.player.name().to_owned();
        let (broken, searches, search_time, was_stopped, read_error) = Default::default();
        Ok(Self {
            settings,
            threads,
            path,
            is_stopped,
            watch,
            engine_name,
            broken,
            searches,
            search_time,
            was_stopped,
            read_error,
        })
    }

    pub fn describe_engine(&self) -> String {
        format!("{}, {}", self.engine_name, fixed_limits(&self.settings.limits).join(" "))
    }

    /// Each job comes with the offset in the text that it reaches. `receive` returns why the job was broken, if it was.
    pub(super) fn run<Job, Done: Send>(
        &mut self,
        jobs: impl Iterator<Item = Result<(Job, u64), FileError>> + Send,
        work: impl Fn(&mut Analyst<'_>, Job) -> Result<Done, RunError> + Sync,
        mut receive: impl FnMut(Done) -> Result<Option<String>, FileError>,
    ) -> Result<(), RunError> {
        let (settings, is_stopped, work, mut read_error) = (self.settings, self.is_stopped, &work, None);
        let new_worker = || {
            let mut analyst = Analyst::start(settings, is_stopped)?;
            Ok(move |(job, offset)| Ok((work(&mut analyst, job)?, offset, std::mem::take(&mut analyst.effort))))
        };
        let jobs = jobs.map_while(|job| job.map_err(|error| read_error = Some(error)).ok()).fuse();
        pool::run_in_order(self.threads, jobs, new_worker, |(done, offset, (searches, time))| {
            // A search that was cut short must not count.
            self.was_stopped = is_stopped();
            if self.was_stopped {
                return Ok::<_, RunError>(Break(()));
            }
            (self.searches, self.search_time) = (self.searches + searches, self.search_time + time);
            if let Some(message) = receive(done)? {
                self.broken += 1;
                (self.watch)(Event::Warning(&message));
            }
            (self.watch)(Event::Progress { offset, searches: self.searches });
            Ok(Continue(()))
        })?;
        self.read_error = read_error;
        Ok(())
    }
}

//! Training files of any size, served as examples in bounded memory.
//!
//! The files are indexed once, as short runs of games. Each epoch deals the runs at random into loads that fit the
//! buffer, where their positions are shuffled. So every batch draws on all files, early and late.

use std::{
    fs::File,
    io::{self, BufRead, Read, Seek, SeekFrom},
    path::PathBuf,
    sync::Arc,
};

use rayon::prelude::*;

use super::tasks::{REAL_PER_ALTERED, Rehearsal, Task};
use crate::{
    data::{RawGame, ReadError, Reader},
    eval::nnue::Network,
    sys::{
        files::{FileError, InFile},
        random::derive_seed,
    },
};

const RUN_BYTES: u64 = 1 << 15;
const RUNS_AT_ONCE: usize = 64;
/// One game in this many is held out for validation, chosen by its contents so that a duplicate cannot leak.
const HELD_OUT_ONE_IN: u32 = 100;
const MAX_VALIDATION_EXAMPLES: usize = 1 << 18;

/// Consecutive games of one file.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    file: usize,
    offset: u64,
    bytes: u64,
    /// Without those held out.
    positions: usize,
    /// The examples that rehearsal adds.
    altered: usize,
}

impl Run {
    fn examples(&self) -> usize {
        self.positions + self.altered
    }
}

/// What replaying a run found.
struct Survey<E> {
    run: Run,
    held_out: Vec<E>,
    checksum: u32,
}

pub struct Dataset<T: Task> {
    paths: Vec<PathBuf>,
    runs: Vec<Run>,
    task: T,
    rehearsed: Option<Arc<Network>>,
    pub validation: Vec<T::Example>,
    /// Of all the games that are used.
    pub checksum: u64,
    /// Files that end in part of a game, as one does while it is being written. That game is left out.
    pub torn_files: Vec<FileError>,
}

fn is_held_out(game: &RawGame<'_>) -> bool {
    crc32fast::hash(game.bytes).is_multiple_of(HELD_OUT_ONE_IN)
}

impl<T: Task> Dataset<T> {
    /// Checks every game, and takes training positions from the files in order until it has `max`.
    pub fn index(paths: &[PathBuf], max: u64, task: T) -> Result<Self, FileError> {
        // A mistyped name must not wait for the minutes that the files before it can take.
        paths.iter().try_for_each(|path| Reader::open(path).map(drop))?;
        let (runs, validation, torn_files) = Default::default();
        let mut dataset =
            Self { paths: paths.to_vec(), runs, task, rehearsed: None, validation, checksum: 0, torn_files };
        let mut wanted = usize::try_from(max).unwrap_or(usize::MAX);
        for (file, path) in paths.iter().enumerate() {
            match dataset.index_file(file, Reader::open(path)?, &mut wanted) {
                Err(torn @ ReadError::Torn { .. }) => dataset.torn_files.push(FileError::new(path, torn)),
                other => other.in_file(path)?,
            }
        }
        Ok(dataset)
    }

    /// Finding where the games end is quick. Replaying them is not, so the threads share that.
    fn index_file(
        &mut self,
        file: usize,
        mut reader: Reader<impl BufRead>,
        wanted: &mut usize,
    ) -> Result<(), ReadError> {
        let mut has_more = Ok(true);
        while *wanted > 0 && has_more? {
            let mut runs = Vec::new();
            has_more = find_runs(file, &mut reader, &mut runs);
            for survey in runs.into_par_iter().map(|run| self.survey(run)).collect::<Vec<_>>() {
                let Survey { run, held_out, checksum } = survey?;
                let positions = run.positions.min(*wanted);
                self.runs.push(Run { positions, ..run });
                self.validation.extend(held_out.into_iter().take(MAX_VALIDATION_EXAMPLES - self.validation.len()));
                self.checksum = derive_seed(self.checksum, checksum.into());
                *wanted -= positions;
                if *wanted == 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    fn survey(&self, mut run: Run) -> Result<Survey<T::Example>, ReadError> {
        let (bytes, mut held_out) = (self.read_bytes(&run)?, Vec::new());
        let mut reader = Reader::new(&bytes[..], run.offset);
        while let Some(game) = reader.next_game()? {
            if is_held_out(&game) {
                self.task.for_each_example(&game, |example| held_out.push(example))?;
            } else {
                self.task.for_each_example(&game, |_| run.positions += 1)?;
            }
        }
        Ok(Survey { run, held_out, checksum: crc32fast::hash(&bytes) })
    }

    pub fn rehearse(&mut self, network: Arc<Network>) {
        self.rehearsed = Some(network);
        self.runs.iter_mut().for_each(|run| run.altered = run.positions / REAL_PER_ALTERED);
    }

    /// Those of the games, without what rehearsal adds.
    pub fn positions(&self) -> usize {
        self.runs.iter().map(|run| run.positions).sum()
    }

    pub fn examples(&self) -> usize {
        count(&self.runs)
    }

    /// One epoch's loads, of about equal size and each within `capacity` examples or one run more.
    pub fn deal(&self, capacity: usize, random: &mut fastrand::Rng) -> Vec<Vec<Run>> {
        let mut runs = self.runs.clone();
        random.shuffle(&mut runs);
        let share = self.examples().div_ceil(self.examples().div_ceil(capacity));
        let mut loads = vec![Vec::new()];
        let mut dealt = 0;
        for run in runs {
            if dealt >= share * loads.len() {
                loads.push(Vec::new());
            }
            dealt += run.examples();
            loads.last_mut().into_iter().for_each(|load| load.push(run));
        }
        loads
    }

    pub fn largest_run(&self) -> usize {
        self.runs.iter().map(Run::examples).max().unwrap_or(0)
    }

    /// Fills `examples`, which must have the load's size.
    pub fn load(
        &self,
        runs: &[Run],
        mut examples: &mut [T::Example],
        rehearsed_share: f32,
        mut random: fastrand::Rng,
    ) -> Result<(), FileError> {
        let parts: Vec<_> = runs
            .iter()
            .filter_map(|run| Some((run, examples.split_off_mut(..run.examples())?, random.fork())))
            .collect();
        parts.into_par_iter().try_for_each(|(run, part, mut random)| {
            let (real, altered) = part.split_at_mut(run.positions);
            self.read_run(run, real).in_file(&self.paths[run.file])?;
            if let Some(network) = &self.rehearsed {
                self.task.rehearse(Rehearsal { network, share: rehearsed_share }, real, altered, &mut random);
            }
            Ok(())
        })
    }

    fn read_bytes(&self, run: &Run) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; run.bytes as usize];
        let mut file = File::open(&self.paths[run.file])?;
        file.seek(SeekFrom::Start(run.offset))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn read_run(&self, run: &Run, examples: &mut [T::Example]) -> Result<(), ReadError> {
        let bytes = self.read_bytes(run)?;
        let mut reader = Reader::new(&bytes[..], run.offset);
        let mut slots = examples.iter_mut();
        while let Some(game) = reader.next_game()? {
            if !is_held_out(&game) {
                self.task
                    .for_each_example(&game, |example| slots.next().into_iter().for_each(|slot| *slot = example))?;
            }
        }
        Ok(())
    }
}

/// Adds the next runs, whose examples are not counted yet, and returns whether the file goes on.
fn find_runs(file: usize, reader: &mut Reader<impl BufRead>, runs: &mut Vec<Run>) -> Result<bool, ReadError> {
    while let Some(game) = reader.next_game()? {
        match runs.last_mut() {
            Some(run) if run.bytes < RUN_BYTES => run.bytes += game.bytes.len() as u64,
            _ => runs.push(Run { file, offset: game.offset, bytes: game.bytes.len() as u64, positions: 0, altered: 0 }),
        }
        if runs.get(RUNS_AT_ONCE - 1).is_some_and(|last| last.bytes >= RUN_BYTES) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn count(runs: &[Run]) -> usize {
    runs.iter().map(Run::examples).sum()
}

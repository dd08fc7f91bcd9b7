//! Training files of any size, served as shuffled examples in bounded memory.
//!
//! The files are indexed once, as short runs of games. Each epoch deals the runs at random into loads that fit the
//! buffer, and shuffles the positions of each load. So every batch draws on all files, early and late.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::PathBuf,
};

use rayon::prelude::*;

use super::example::Example;
use crate::{
    data::{RawGame, ReadError, Reader},
    sys::{
        files::{FileError, InFile},
        simd::{Simd, dispatch},
    },
};

const RUN_BYTES: u64 = 1 << 15;
/// One game in this many is held out for validation, chosen by its contents so that a duplicate cannot leak.
const HELD_OUT_ONE_IN: u32 = 100;
const MAX_VALIDATION_EXAMPLES: usize = 1 << 18;

/// Consecutive games of one file.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    file: usize,
    offset: u64,
    bytes: u64,
    /// Kept positions, without those held out.
    pub examples: usize,
}

pub struct Dataset {
    paths: Vec<PathBuf>,
    runs: Vec<Run>,
    lambda: f32,
    pub validation: Vec<Example>,
    /// Of all the games that are used.
    pub checksum: u32,
    /// Files that end in part of a game, as one does while it is being written. That game is left out.
    pub torn_files: Vec<FileError>,
}

fn is_held_out(game: &RawGame<'_>) -> bool {
    crc32fast::hash(game.bytes).is_multiple_of(HELD_OUT_ONE_IN)
}

impl Dataset {
    /// Checks every game, and takes training positions from the files in order until it has `max`.
    pub fn index(paths: &[PathBuf], max: u64, lambda: f32) -> Result<Self, FileError> {
        let (runs, validation, torn_files) = Default::default();
        let mut dataset = Self { paths: paths.to_vec(), runs, lambda, validation, checksum: 0, torn_files };
        let mut wanted = usize::try_from(max).unwrap_or(usize::MAX);
        for (file, path) in paths.iter().enumerate() {
            match dataset.index_file(file, Reader::open(path)?, &mut wanted) {
                Err(torn @ ReadError::Torn { .. }) => dataset.torn_files.push(FileError::new(path, torn)),
                other => other.in_file(path)?,
            }
        }
        Ok(dataset)
    }

    fn index_file(
        &mut self,
        file: usize,
        mut reader: Reader<impl std::io::BufRead>,
        wanted: &mut usize,
    ) -> Result<(), ReadError> {
        let mut checksum = crc32fast::Hasher::new_with_initial(self.checksum);
        while *wanted > 0
            && let Some(game) = reader.next_game()?
        {
            let (held_out, mut kept) = (is_held_out(&game), 0);
            game.replay(|sample| match (sample.is_kept(), held_out) {
                (true, false) => kept += 1,
                (true, true) if self.validation.len() < MAX_VALIDATION_EXAMPLES => {
                    self.validation.push(Example::new(&sample, self.lambda));
                }
                _ => {}
            })?;
            checksum.update(game.bytes);
            self.checksum = checksum.clone().finalize();
            let (bytes, examples) = (game.bytes.len() as u64, kept.min(*wanted));
            *wanted -= examples;
            match self.runs.last_mut() {
                Some(run) if run.file == file && run.bytes < RUN_BYTES => {
                    (run.bytes, run.examples) = (run.bytes + bytes, run.examples + examples);
                }
                _ => self.runs.push(Run { file, offset: game.offset, bytes, examples }),
            }
        }
        Ok(())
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
            dealt += run.examples;
            loads.last_mut().into_iter().for_each(|load| load.push(run));
        }
        loads
    }

    pub fn largest_run(&self) -> usize {
        self.runs.iter().map(|run| run.examples).max().unwrap_or(0)
    }

    /// Fills `examples`, which must have the load's size, in random order.
    pub fn load(&self, runs: &[Run], examples: &mut [Example], random: &mut fastrand::Rng) -> Result<(), FileError> {
        let mut rest = &mut *examples;
        let parts: Vec<_> = runs.iter().filter_map(|run| Some((run, rest.split_off_mut(..run.examples)?))).collect();
        parts.into_par_iter().try_for_each(|(run, part)| self.read_run(run, part).in_file(&self.paths[run.file]))?;
        random.shuffle(examples);
        Ok(())
    }

    fn read_run(&self, run: &Run, examples: &mut [Example]) -> Result<(), ReadError> {
        let mut bytes = vec![0; run.bytes as usize];
        let mut file = File::open(&self.paths[run.file])?;
        file.seek(SeekFrom::Start(run.offset))?;
        file.read_exact(&mut bytes)?;
        let mut reader = Reader::new(&bytes[..], run.offset);
        let mut slots = examples.iter_mut();
        while let Some(game) = reader.next_game()? {
            if !is_held_out(&game) {
                dispatch!(|simd| unpack(simd, &game, self.lambda, &mut slots))?;
            }
        }
        Ok(())
    }
}

fn unpack(
    simd: impl Simd,
    game: &RawGame<'_>,
    lambda: f32,
    slots: &mut std::slice::IterMut<'_, Example>,
) -> Result<(), ReadError> {
    simd.enable(
        #[inline(always)]
        || {
            game.replay(
                #[inline(always)]
                |sample| {
                    if sample.is_kept()
                        && let Some(slot) = slots.next()
                    {
                        *slot = Example::new(&sample, lambda);
                    }
                },
            )
        },
    )
}

pub fn count(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.examples).sum()
}

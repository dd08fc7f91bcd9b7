//! Self-play, training and a gating match, over and over. Any moment of it can be killed and carried on.

mod folder;
mod guides;
mod recipe;
mod stages;
mod training;

use std::{
    ops::ControlFlow::{self, Break, Continue},
    path::PathBuf,
};

use cpu_time::ProcessTime;
use folder::{Folder, Stage};
pub use folder::{Generation, has_begun};
pub use recipe::FIRST_POSITIONS;

use crate::{
    arena::ArenaError,
    data::Games,
    datagen::DatagenError,
    engine::EngineError,
    eval::{
        container::{Head, MAX_FILE_BYTES},
        nnue::Network,
    },
    notation::FenError,
    sys::{
        files::{self, FileError},
        random::derive_seed,
    },
    train::TrainError,
};

/// The CPU time that a kill can lose from the count.
const SECONDS_BETWEEN_SAVES: f64 = 20.0;

pub struct Settings {
    pub folder: PathBuf,
    /// For this run, over all threads.
    pub cpu_seconds: f64,
    pub from_scratch: bool,
    /// The net that a new folder starts from, instead of the embedded one.
    pub start: Option<PathBuf>,
    pub threads: usize,
    /// The kept positions of the smallest generation.
    pub positions: u64,
    /// `None` lets them grow with the data.
    pub soft_nodes: Option<u64>,
    pub gate_games: u64,
    /// Earlier self-play to train on as well, oldest first.
    pub data: Vec<PathBuf>,
    pub seed: u64,
}

pub enum Event<'a> {
    /// `done` is the share of this run's time that is used.
    Working {
        generation: usize,
        task: &'static str,
        task_done: f64,
        done: f64,
    },
    Finished(usize, &'a Generation),
}

#[derive(Debug, thiserror::Error)]
pub enum EvolveError {
    #[error("--from-scratch does not fit this folder, which started from a net")]
    NotFromScratch,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Datagen(#[from] DatagenError),
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error(transparent)]
    Arena(#[from] ArenaError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Bench(#[from] FenError),
}

type Watch<'w> = dyn FnMut(Event<'_>) -> ControlFlow<()> + Send + 'w;

struct Evolution<'a, 'w> {
    settings: &'a Settings,
    folder: Folder,
    /// The kept positions of each of the settings' own data files.
    given_positions: Vec<u64>,
    started: ProcessTime,
    earlier_cpu_seconds: f64,
    watch: &'a mut Watch<'w>,
    is_stopping: bool,
}

/// Runs until the time is used or `watch` breaks. Returns the best generation, which is 0 until one is promoted.
pub fn run(settings: &Settings, watch: &mut Watch<'_>) -> Result<usize, EvolveError> {
    let given_positions = settings.data.chunks(1).map(kept_positions).collect::<Result<_, _>>()?;
    let start = match &settings.start {
        Some(path) => Network::load(path).and_then(|_| files::read_bounded(path, MAX_FILE_BYTES))?,
        None => Network::EMBEDDED_FILE.to_vec(),
    };
    let folder = Folder::open(&settings.folder, (!settings.from_scratch).then_some(&start[..]), settings.seed)?;
    if settings.from_scratch && !folder.record.from_scratch {
        return Err(EvolveError::NotFromScratch);
    }
    let (started, earlier_cpu_seconds) = (ProcessTime::now(), folder.record.cpu_seconds);
    let mut evolution =
        Evolution { settings, folder, given_positions, started, earlier_cpu_seconds, watch, is_stopping: false };
    while !evolution.is_stopping {
        match evolution.folder.record.stage {
            Stage::SelfPlay => evolution.self_play()?,
            Stage::Training { positions } => evolution.train(positions)?,
            Stage::Gating { positions, challenger_nodes } => evolution.gate(positions, challenger_nodes)?,
            Stage::Policy => evolution.train_guide(Head::Policy, Stage::Length)?,
            Stage::Length => evolution.train_guide(Head::Length, Stage::SelfPlay)?,
        }
        evolution.save()?;
        evolution.folder.publish()?;
    }
    Ok(evolution.folder.record.best())
}

fn kept_positions(paths: &[PathBuf]) -> Result<u64, FileError> {
    Games::tolerant(paths)?.map(|game| Ok(game?.0.kept_positions())).sum()
}

impl Evolution<'_, '_> {
    fn seed(&self) -> u64 {
        derive_seed(self.folder.record.seed, self.folder.record.current() as u64)
    }

    fn cpu_seconds(&self) -> f64 {
        self.earlier_cpu_seconds + self.started.elapsed().as_secs_f64()
    }

    fn share_of_time_used(&self) -> f64 {
        self.started.elapsed().as_secs_f64() / self.settings.cpu_seconds
    }

    fn save(&mut self) -> Result<(), FileError> {
        self.folder.record.cpu_seconds = self.cpu_seconds();
        self.folder.save()
    }

    /// Called often by every stage. Breaks when the run should end.
    fn tick(&mut self, task: &'static str, task_done: f64) -> Result<ControlFlow<()>, FileError> {
        if self.cpu_seconds() > self.folder.record.cpu_seconds + SECONDS_BETWEEN_SAVES {
            self.save()?;
        }
        let (record, done) = (&self.folder.record, self.share_of_time_used());
        let trains_guides = matches!(record.stage, Stage::Policy | Stage::Length);
        let generation = if trains_guides { record.best() } else { record.current() };
        self.is_stopping |=
            (self.watch)(Event::Working { generation, task, task_done, done }).is_break() || done >= 1.0;
        Ok(if self.is_stopping { Break(()) } else { Continue(()) })
    }

    /// Of each data file before the current generation's, oldest first.
    fn earlier_positions(&self) -> Vec<u64> {
        let own = self.folder.record.generations.iter().map(|generation| generation.positions);
        self.given_positions.iter().copied().chain(own).collect()
    }
}

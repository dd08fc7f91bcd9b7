//! Self-play, training and matches, over and over. Any moment of it can be killed and carried on.
//!
//! Each stage carries on from its own files, and moves the record on only when it is done.

mod folder;
mod matches;
mod recipe;
mod record;
mod self_play;
mod training;

use std::{
    ops::ControlFlow::{self, Break, Continue},
    path::{Path, PathBuf},
};

use cpu_time::ProcessTime;
use folder::Folder;
pub use folder::has_begun;
pub use recipe::{Forecast, MAX_MATCH_GAMES, SOFT_NODES};
pub use record::{Generation, Rating};
use record::{GivenGames, Stage};

use crate::{
    data::Games,
    datagen::DatagenError,
    engine::EngineError,
    eval::{
        architecture::{Head, KingBuckets},
        container::MAX_FILE_BYTES,
        nnue::{Network, Width},
    },
    notation::FenError,
    player::RunError,
    sys::{
        files::{self, FileError},
        random::derive_seed,
    },
    train::{TrainError, USUAL_LEARNT},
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
    /// The positions that it has learnt from, in place of what its file records.
    pub learnt: Option<u64>,
    pub threads: usize,
    /// How many of the threads can run at once.
    pub cores: usize,
    /// The kept positions of a generation. `None` lets them grow with the net's history.
    pub positions: Option<u64>,
    pub soft_nodes: u64,
    /// `None` keeps the matches within a tenth of the time.
    pub match_games: Option<u64>,
    /// `None` keeps the best net's.
    pub width: Option<Width>,
    pub king_buckets: Option<KingBuckets>,
    /// Games that the best net has learnt from are deleted to stay within this.
    pub max_folder_bytes: Option<u64>,
    /// Self-play from elsewhere to train on as well.
    pub data: Vec<PathBuf>,
    pub seed: u64,
}

/// The best generation, which is 0 until one is promoted, and what it has gained on generation 0.
pub struct Outcome {
    pub best: usize,
    pub rating: Option<Rating>,
}

pub enum Event<'a> {
    Started(Forecast),
    /// This many data files of earlier runs are still to be learnt, but are not among the settings' own.
    FilesNotGiven(usize),
    /// `done` is the share of this run's time that is used.
    Working {
        generation: usize,
        task: &'static str,
        task_done: f64,
        done: f64,
    },
    Finished(usize, &'a Generation),
    /// The table or the plot could not be replaced. The next stage tries again.
    ReportNotSaved(&'a FileError),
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
    Arena(#[from] RunError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Bench(#[from] FenError),
}

type Watch<'w> = dyn FnMut(Event<'_>) -> ControlFlow<()> + Send + 'w;

struct Evolution<'a, 'w> {
    settings: &'a Settings,
    folder: Folder,
    given: Vec<GivenFile>,
    started: ProcessTime,
    earlier_cpu_seconds: f64,
    watch: &'a mut Watch<'w>,
    is_stopping: bool,
}

/// One of the settings' own data files.
struct GivenFile {
    path: PathBuf,
    checksum: u32,
    positions: u64,
}

impl GivenFile {
    fn read(path: &Path) -> Result<Self, FileError> {
        let (paths, mut checksum, mut positions) = ([path.to_owned()], None, 0);
        for game in Games::tolerant(&paths)? {
            let (game, _) = game?;
            checksum.get_or_insert_with(|| crc32fast::hash(&game.encode()));
            positions += game.kept_positions();
        }
        Ok(Self { path: path.to_owned(), checksum: checksum.unwrap_or_default(), positions })
    }
}

/// Runs until the time is used or `watch` breaks.
pub fn run(settings: &Settings, watch: &mut Watch<'_>) -> Result<Outcome, EvolveError> {
    let start = match &settings.start {
        Some(path) => Network::load(path).and_then(|_| files::read_bounded(path, MAX_FILE_BYTES))?,
        None => Network::EMBEDDED_FILE.to_vec(),
    };
    let given = settings.data.iter().map(|path| GivenFile::read(path)).collect::<Result<_, _>>()?;
    let folder = Folder::open(&settings.folder, (!settings.from_scratch).then_some(&start[..]), settings.seed)?;
    let (started, earlier_cpu_seconds) = (ProcessTime::now(), folder.record.cpu_seconds);
    let mut evolution = Evolution { settings, folder, given, started, earlier_cpu_seconds, watch, is_stopping: false };
    evolution.adopt_settings()?;
    let best = evolution.folder.record.best();
    let learnt = evolution.learnt(best)?;
    let _ = (evolution.watch)(Event::Started(Forecast::new(learnt, settings.cpu_seconds, settings.soft_nodes)));
    if let missing @ 1.. = evolution.files_not_given().filter(|file| file.generation > best).count() {
        let _ = (evolution.watch)(Event::FilesNotGiven(missing));
    }
    while !evolution.is_stopping {
        match evolution.folder.record.stage {
            Stage::SelfPlay => {
                settings.max_folder_bytes.map_or(Ok(()), |bytes| evolution.folder.shrink_to(bytes))?;
                evolution.self_play()?;
            }
            Stage::Training { positions } => evolution.train(positions)?,
            Stage::Gating { positions, challenger_nodes } => evolution.gate(positions, challenger_nodes)?,
            Stage::Rating { generation, nodes } => evolution.rate(generation, nodes)?,
            Stage::Policy => evolution.train_auxiliary_net(Head::Policy, Stage::Length)?,
            Stage::Length => evolution.train_auxiliary_net(Head::Length, Stage::SelfPlay)?,
        }
        evolution.save()?;
        for failure in evolution.folder.publish()? {
            let _ = (evolution.watch)(Event::ReportNotSaved(&failure));
        }
    }
    let record = &evolution.folder.record;
    Ok(Outcome { best: record.best(), rating: record.rating(record.best()) })
}

impl Evolution<'_, '_> {
    /// Refuses now what would fail after the first self-play, and records what later runs must know.
    fn adopt_settings(&mut self) -> Result<(), EvolveError> {
        let settings = self.settings;
        if settings.from_scratch && !self.folder.record.from_scratch {
            return Err(EvolveError::NotFromScratch);
        }
        if let Some(best) = self.folder.network(self.folder.record.best())? {
            if let Some(wanted) = settings.width.filter(|&wanted| wanted < best.width()) {
                return Err(TrainError::Narrower { have: best.width(), wanted }.into());
            }
            if settings.king_buckets.is_some_and(|wanted| !best.king_buckets().can_become(wanted)) {
                return Err(TrainError::OtherBuckets.into());
            }
        }
        let record = &mut self.folder.record;
        record.first_learnt = settings.learnt.or(record.first_learnt);
        // Once training has begun, new games have to wait for the next generation.
        let has_trained = matches!(record.stage, Stage::Training { .. } | Stage::Gating { .. } | Stage::Rating { .. });
        let generation = record.current() + usize::from(has_trained);
        for &GivenFile { checksum, .. } in &self.given {
            if record.given.iter().all(|known| known.checksum != checksum) {
                record.given.push(GivenGames { checksum, generation });
            }
        }
        Ok(self.save()?)
    }

    fn given_to(&self, generation: usize) -> impl Iterator<Item = &GivenFile> {
        let recorded = self.folder.record.given.iter().filter(move |known| known.generation == generation);
        recorded.filter_map(|known| {
            self.given.iter().filter(|file| file.checksum == known.checksum).max_by_key(|file| file.positions)
        })
    }

    /// The data files of earlier runs that this one lacks.
    fn files_not_given(&self) -> impl Iterator<Item = &GivenGames> {
        self.folder.record.given.iter().filter(|known| self.given.iter().all(|file| file.checksum != known.checksum))
    }

    /// The positions that a generation's net has learnt from.
    fn learnt(&self, generation: usize) -> Result<u64, FileError> {
        let record = &self.folder.record;
        let Some(network) = self.folder.network(generation)? else { return Ok(0) };
        // A version 1 net records nothing, but its folder knows what was played.
        let first = if record.from_scratch { 0 } else { record.first_learnt.unwrap_or(USUAL_LEARNT) };
        let played: u64 = record.generations[..generation].iter().map(|earlier| earlier.positions).sum();
        Ok(record.first_learnt.filter(|_| generation == 0).or(network.learnt()).unwrap_or(first.saturating_add(played)))
    }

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
        let is_after_promotion = matches!(record.stage, Stage::Policy | Stage::Length);
        let generation = if is_after_promotion { record.best() } else { record.current() };
        self.is_stopping |=
            (self.watch)(Event::Working { generation, task, task_done, done }).is_break() || done >= 1.0;
        Ok(if self.is_stopping { Break(()) } else { Continue(()) })
    }
}

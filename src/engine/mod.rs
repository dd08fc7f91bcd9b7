//! Threads, settings and limits behind one small API. It sends typed reports and never prints.

pub(crate) mod normalise;
mod report;
mod strength;
#[cfg(test)]
mod tests;
mod threads;

use std::{io, path::Path, sync::Arc, time::Duration};

pub use report::Report;
pub(crate) use strength::Handicap;

use threads::Helpers;

use crate::{
    chess::{Game, Move},
    eval::{AuxiliaryNets, length::Length, nnue::Network, policy::Policy},
    search::{Event, Job, Line, Noise, Purpose, TranspositionTable, Worker},
    sys::{files::FileError, simd::Tier},
    tablebase::Probing,
};
pub use crate::{
    eval::Score,
    search::{Bound, Clock, Control, Limits},
};

/// A setting could not be changed. The engine keeps working as before.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct EngineError(#[from] Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot allocate a hash table of {0} MB: {1}")]
    Table(usize, io::Error),
    #[error("cannot allocate memory for {0} threads: {1}")]
    Workers(usize, io::Error),
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Network(#[from] FileError),
}

/// A chess engine with its hash table, threads and evaluation.
pub struct Engine {
    tt: TranspositionTable,
    /// Never empty. The first leads.
    workers: Vec<Worker>,
    /// `None` for the classical evaluation.
    network: Option<Arc<Network>>,
    /// `None` for full strength.
    handicap: Option<Handicap>,
    helpers: Helpers,
    settings: Settings,
}

/// What can change between searches at no cost.
#[derive(Clone)]
pub(crate) struct Settings {
    pub purpose: Purpose,
    pub auxiliary_nets: AuxiliaryNets,
    pub move_overhead: Duration,
    pub tier: Tier,
    pub probing: Probing,
}

impl Engine {
    pub(crate) const NAME: &str = concat!("Vaquita ", env!("CARGO_PKG_VERSION"));
    pub(crate) const DEFAULT_HASH_MB: usize = 64;
    pub(crate) const MAX_HASH_MB: usize = 1 << 20;
    pub(crate) const MAX_THREADS: usize = 1024;
    pub(crate) const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(50);

    /// An engine with the embedded net, one thread and a 64 MB hash table.
    pub fn new() -> Result<Self, EngineError> {
        Self::with(Some(Network::embedded().map_err(Cause::from)?), Self::DEFAULT_HASH_MB)
    }

    pub(crate) fn with(network: Option<Arc<Network>>, hash_megabytes: usize) -> Result<Self, EngineError> {
        Self::for_purpose(Purpose::Play, network, hash_megabytes)
    }

    pub(crate) fn for_purpose(
        purpose: Purpose,
        network: Option<Arc<Network>>,
        hash_megabytes: usize,
    ) -> Result<Self, EngineError> {
        let settings = Settings {
            purpose,
            auxiliary_nets: AuxiliaryNets::embedded().map_err(Cause::from)?,
            move_overhead: Self::DEFAULT_MOVE_OVERHEAD,
            tier: Tier::active(),
            probing: Probing::NO_TABLES,
        };
        let (tt, workers) = (new_tt(hash_megabytes)?, new_workers(network.as_ref(), 1)?);
        let mut engine = Self { tt, workers, network, handicap: None, helpers: Helpers::default(), settings };
        engine.clear_tt();
        Ok(engine)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn set_move_overhead(&mut self, overhead: Duration) {
        self.settings.move_overhead = overhead;
    }

    pub(crate) fn set_policy(&mut self, policy: Arc<Policy>) {
        self.settings.auxiliary_nets.policy = policy;
        // The workers have cached the old policy's answers. The TT holds no opinion of it, and stays.
        self.clear_histories();
    }

    pub(crate) fn set_length_net(&mut self, length: Arc<Length>) {
        self.settings.auxiliary_nets.length = length;
    }

    pub(crate) fn set_probing(&mut self, probing: Probing) {
        self.settings.probing = probing;
    }

    /// Resizes the hash table, which empties it.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        if megabytes != self.tt.megabytes() {
            // The old table is gone before the new one takes up memory.
            self.tt = new_tt(megabytes)?;
            self.clear_tt();
        }
        Ok(())
    }

    fn clear_histories(&mut self) {
        self.helpers.share(self.workers.iter_mut().map(|worker| || worker.forget()));
    }

    fn clear_tt(&mut self) {
        self.helpers.share(self.tt.clearing_jobs(self.workers.len()));
    }

    /// Sets the number of search threads, from 1 to 1024.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        let threads = threads.clamp(1, Self::MAX_THREADS);
        if threads != self.workers.len() {
            let added = new_workers(self.network.as_ref(), threads.saturating_sub(self.workers.len()))?;
            self.helpers = Helpers::start(threads - 1).map_err(|cause| Cause::Threads(threads, cause))?;
            self.workers.extend(added);
            self.workers.truncate(threads);
        }
        Ok(())
    }

    /// Evaluates with the net in a file from now on.
    pub fn load_network(&mut self, path: &Path) -> Result<(), EngineError> {
        self.set_network(Some(Network::load(path).map_err(Cause::from)?))
    }

    pub(crate) fn set_network(&mut self, network: Option<Arc<Network>>) -> Result<(), EngineError> {
        if network.as_ref().map(Arc::as_ptr) != self.network.as_ref().map(Arc::as_ptr) {
            self.workers = new_workers(network.as_ref(), self.workers.len())?;
            self.network = network;
            self.clear_tt();
        }
        Ok(())
    }

    pub(crate) fn set_handicap(&mut self, handicap: Option<Handicap>) {
        // What was learnt at one strength would spoil another.
        if std::mem::replace(&mut self.handicap, handicap) != handicap {
            self.new_game();
        }
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.clear_tt();
        self.clear_histories();
    }

    /// Searches the game's current position, passing each finished iteration to `on_report`.
    ///
    /// Returns the last report of the best line. The calling thread does the leading search, and needs 2 MB of stack.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_report: impl FnMut(&Report),
    ) -> Report {
        self.search_in_detail(game, limits, control, on_report, |_, _, _| {})
    }

    /// In a long search, `on_root_move` also gets the depth, each root move, and its number.
    pub(crate) fn search_in_detail(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_report: impl FnMut(&Report),
        mut on_root_move: impl FnMut(u32, Move, usize),
    ) -> Report {
        let mut sent = Vec::new();
        let mut limits = limits.clone();
        let policy = &self.settings.auxiliary_nets.policy;
        self.handicap.inspect(|it| it.in_position(game.position()).restrict(&mut limits, game.position(), policy));
        let (mut job, workers, helpers) = self.prepare(game, &limits, control);
        job.root_ranking = job.probing.rank_root(game, &limits.root_moves(game.position()));
        if let Some(ranking) = &job.root_ranking {
            job.tb_hits = (ranking.moves.len() as u64).into();
            // Further probes would only hide the mate.
            job.probing = if ranking.has_distances { Probing::NO_TABLES } else { job.probing };
        }
        let (lines, failed_helpers) = helpers.search(workers, &job, &mut |event| match event {
            Event::Lines(lines) if Report::is_worth_sending(&lines[0], &job) => {
                sent = Report::of_each(lines, &job);
                sent.iter().for_each(&mut on_report);
            }
            Event::RootMove { depth, mv, number } if control.elapsed() >= report::FIRST_DETAIL => {
                on_root_move(depth, mv, number)
            }
            _ => {}
        });
        let last = Report::of_each(&lines, &job);
        if !sent.first().is_some_and(|best| best.says_the_same_as(&last[0])) {
            sent = last;
            sent.iter().for_each(on_report);
        }
        Report { failed_helpers, has_no_mate: job.has_no_mate.into_inner(), ..sent.swap_remove(0) }
    }

    /// The best line and the nodes searched, without the cost of reports.
    pub(crate) fn search_quietly(&mut self, game: &Game, limits: &Limits) -> (Line, u64) {
        self.search_quietly_until(game, limits, &Control::default())
    }

    pub(crate) fn search_quietly_until(&mut self, game: &Game, limits: &Limits, control: &Control) -> (Line, u64) {
        let (job, workers, helpers) = self.prepare(game, limits, control);
        (helpers.search(workers, &job, &mut |_| {}).0.swap_remove(0), job.nodes.into_inner())
    }

    fn prepare<'a>(
        &'a mut self,
        game: &'a Game,
        limits: &'a Limits,
        control: &'a Control,
    ) -> (Job<'a>, &'a mut [Worker], &'a Helpers) {
        self.tt.begin_search();
        let Settings { purpose, ref auxiliary_nets, move_overhead, tier, probing } = self.settings;
        // A weak player has one thread, and does not know the endgame tables.
        let (threads, probing) =
            if self.handicap.is_some() { (1, Probing::NO_TABLES) } else { (self.workers.len(), probing) };
        let job = Job {
            game,
            limits,
            control,
            tt: &self.tt,
            auxiliary_nets,
            tier,
            move_overhead,
            purpose,
            noise: self.handicap.map_or(Noise::NONE, |it| it.in_position(game.position()).noise()),
            probing,
            root_ranking: None,
            tb_hits: Default::default(),
            nodes: Default::default(),
            has_no_mate: Default::default(),
            finished: Default::default(),
        };
        (job, &mut self.workers[..threads], &self.helpers)
    }
}

fn new_tt(megabytes: usize) -> Result<TranspositionTable, Cause> {
    TranspositionTable::new(megabytes).map_err(|cause| Cause::Table(megabytes, cause))
}

fn new_workers(network: Option<&Arc<Network>>, count: usize) -> Result<Vec<Worker>, Cause> {
    (0..count).map(|_| Worker::new(network).map_err(|cause| Cause::Workers(count, cause))).collect()
}

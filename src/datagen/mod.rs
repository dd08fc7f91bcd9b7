//! Self-play that appends scored games to a training file.

mod opening;
mod relabel;
mod selfplay;

use std::{ops::ControlFlow, sync::Arc};

pub use opening::Openings;
pub use relabel::relabel;

use crate::{
    chess::IllegalMove,
    data::GameRecord,
    engine::{Engine, EngineError, Limits},
    eval::nnue::Network,
    search::Purpose,
    sys::{append::AppendFile, files::FileError, pool, random::derive_seed},
    tablebase::Probing,
};

/// Up to here, asking the policy at every depth gains more than the nodes that it costs.
const MAX_POLICY_NODES: u64 = 5000;
/// The rest of the machine needs room too.
const MIN_FREE_DISK_BYTES: u64 = 2_000_000_000;

/// The search that gives each position its score.
pub struct Labeller {
    pub threads: usize,
    /// For each move.
    pub limits: Limits,
    /// `None` for the classical evaluation.
    pub network: Option<Arc<Network>>,
    /// For each thread.
    pub hash_megabytes: usize,
}

impl Labeller {
    /// Small enough to stay in the CPU's cache, and enough for a few thousand nodes a move.
    pub const USUAL_HASH_MB: usize = 1;

    /// Without a hard limit, a soft one brings its own.
    pub fn node_limits(soft: Option<u64>, hard: Option<u64>) -> Limits {
        Limits { soft_nodes: soft, nodes: hard.or(soft.map(|soft| soft.saturating_mul(20))), ..Limits::default() }
    }

    pub fn engine(&self) -> Result<Engine, EngineError> {
        let is_quick = self.limits.soft_nodes.or(self.limits.nodes) <= Some(MAX_POLICY_NODES);
        let purpose = if is_quick { Purpose::QuickLabels } else { Purpose::Labels };
        Engine::for_purpose(purpose, self.network.clone(), self.hash_megabytes)
    }
}

pub struct Settings {
    pub labeller: Labeller,
    pub games: Option<u64>,
    pub openings: Openings,
    /// The share of games that are never adjudicated.
    pub played_out_share: f64,
    /// For adjudication.
    pub tables: Probing,
    pub seed: u64,
}

impl Settings {
    pub const USUAL_PLAYED_OUT_SHARE: f64 = 0.1;
}

/// What a run has written so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub games: u64,
    pub positions: u64,
    /// The positions that training keeps.
    pub kept: u64,
    pub nodes: u64,
    /// Black wins, draws, White wins.
    pub results: [u64; 3],
}

#[derive(Debug, thiserror::Error)]
pub enum DatagenError {
    #[error("stopped because less than 2 GB of disk is free; every finished game is saved")]
    DiskNearlyFull,
    #[error("none of {0} openings in a row was playable and balanced; check the book, or set verify=0")]
    NoOpening(u32),
    #[error("stopped before the end, so nothing was written")]
    Stopped,
    #[error(transparent)]
    Thread(#[from] pool::SpawnError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Move(#[from] IllegalMove),
}

/// Plays until the games are done or `watch` breaks. The games in progress are finished either way.
pub fn run(
    settings: &Settings,
    out: &mut AppendFile,
    mut watch: impl FnMut(&Tally) -> Result<ControlFlow<()>, FileError>,
) -> Result<Tally, DatagenError> {
    let has_room = |out: &AppendFile| out.free_disk_bytes().map(|bytes| bytes >= MIN_FREE_DISK_BYTES);
    // The file's length makes a restart with the same seed play new games.
    let seed = derive_seed(settings.seed, out.length());
    let new_player = || {
        let mut engine = settings.labeller.engine()?;
        Ok(move |index| selfplay::play(&mut engine, settings, &mut fastrand::Rng::with_seed(derive_seed(seed, index))))
    };
    let mut tally = Tally::default();
    let mut is_disk_full = !has_room(out)?;
    let games = if is_disk_full { 0 } else { settings.games.unwrap_or(u64::MAX) };
    pool::run(settings.labeller.threads, 0..games, new_player, |(game, nodes)| {
        out.append(&game.encode())?;
        tally.add(&game, nodes);
        is_disk_full |= !has_room(out)?;
        Ok::<_, DatagenError>(if is_disk_full { ControlFlow::Break(()) } else { watch(&tally)? })
    })?;
    out.flush_to_disk()?;
    if is_disk_full { Err(DatagenError::DiskNearlyFull) } else { Ok(tally) }
}

impl Tally {
    fn add(&mut self, game: &GameRecord, nodes: u64) {
        self.games += 1;
        self.positions += game.moves.len() as u64;
        self.kept += game.kept_positions();
        self.nodes += nodes;
        self.results[game.result as usize] += 1;
    }
}

//! What one search thread keeps from move to move.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64},
    },
    time::Duration,
};

use super::{
    Control, Event, Limits, Line, Noise, TranspositionTable, history::Histories, line::Variations, searcher::Searcher,
};
use crate::{
    chess::{Game, Key},
    eval::{AuxiliaryNets, Evaluator, nnue::Network},
    sys::{
        memory::LargeSlice,
        simd::{Tier, dispatch},
    },
    tablebase::{Probing, RootRanking},
};

/// What the scores of a search are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Play,
    /// Training data. Scores are not scaled by material, since that would compound with each generation.
    Labels,
    /// The same from very short searches, whose histories know so little that the policy is asked at every depth.
    QuickLabels,
}

/// One search, as all of its threads see it.
pub struct Job<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub tt: &'a TranspositionTable,
    pub auxiliary_nets: &'a AuxiliaryNets,
    pub tier: Tier,
    pub move_overhead: Duration,
    pub purpose: Purpose,
    pub noise: Noise,
    pub probing: Probing,
    /// What the endgame tables say of the root, which overrules every score but a mate.
    pub root_ranking: Option<RootRanking>,
    pub tb_hits: AtomicU64,
    /// The nodes of all threads. Each adds its own in batches.
    pub nodes: AtomicU64,
    /// Set once it is proven that the mate which the limits ask for does not exist.
    pub has_no_mate: AtomicBool,
    /// Set by the leading thread to end the others.
    pub finished: AtomicBool,
}

pub struct Worker {
    /// Exactly one.
    pub(super) histories: LargeSlice<Histories>,
    pub(super) evaluator: Evaluator,
    pub(super) variations: Variations,
    /// The keys of the game and of the line being searched.
    pub(super) keys: Vec<Key>,
}

impl Worker {
    /// Without a network, the worker uses the classical evaluation.
    pub fn new(network: Option<&Arc<Network>>) -> io::Result<Self> {
        let (histories, evaluator) = (LargeSlice::zeroed(1)?, Evaluator::new(network)?);
        let mut worker = Self { histories, evaluator, variations: Variations::new(), keys: Vec::new() };
        worker.forget();
        Ok(worker)
    }

    pub fn forget(&mut self) {
        self.histories.clear();
    }

    /// Searches as the leading thread, which watches the limits and tells `observe` of its progress.
    pub fn lead(&mut self, job: &Job<'_>, observe: &mut dyn FnMut(Event<'_>)) -> Vec<Line> {
        dispatch!(job.tier, |simd| Searcher::new(simd, self, job, Some(observe)).deepen())
    }

    /// Searches until the leading thread has finished.
    pub fn help(&mut self, job: &Job<'_>) -> Line {
        dispatch!(job.tier, |simd| Searcher::new(simd, self, job, None).deepen()).swap_remove(0)
    }
}

//! What the engine tells its user about a search.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use super::normalise;
use crate::{
    chess::{Move, Outcome},
    eval::Score,
    search::{Bound, Job, Line},
};

/// Before this, a root move or a score that left its window is replaced too soon to be read.
pub const FIRST_DETAIL: Duration = Duration::from_secs(3);

/// The state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// 1 for the best line, and more for the others that [`Limits::lines`](super::Limits::lines) asks for.
    pub rank: usize,
    /// The iteration that found the line.
    pub depth: u32,
    /// The furthest ply that a principal variation reached.
    #[doc(alias = "seldepth")]
    pub selective_depth: u32,
    /// For the side to move. At 100 centipawns, it wins every second game against an equal.
    pub score: Score,
    /// In thousandths.
    pub(crate) win_draw_loss: [u32; 3],
    pub(crate) moves_left: u32,
    /// An exact mate score comes with its whole line.
    pub bound: Bound,
    /// Legal moves, ending at the latest where the game does. Empty only when there is no legal move.
    #[doc(alias = "pv")]
    pub line: Vec<Move>,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// Since the search's [`Control`](super::Control) was made.
    pub elapsed: Duration,
    /// Thousandths of the hash table in use.
    pub hash_permille: u32,
    /// Positions found in the endgame tables.
    #[doc(alias = "tbhits", alias = "tb_hits")]
    pub table_hits: u64,
    /// The search has proven that there is no mate within [`Limits::mate`](super::Limits::mate) moves.
    pub has_no_mate: bool,
    /// Helper threads that panicked, which is a bug. The others finished the search.
    pub failed_helpers: usize,
}

impl Report {
    pub(super) fn is_worth_sending(line: &Line, job: &Job<'_>) -> bool {
        line.bound == Bound::Exact || job.control.elapsed() >= FIRST_DETAIL
    }

    pub(super) fn of_each(lines: &[Line], job: &Job<'_>) -> Vec<Self> {
        lines.iter().zip(1..).map(|(line, rank)| Self::new(line, rank, job)).collect()
    }

    fn new(found: &Line, rank: usize, job: &Job<'_>) -> Self {
        let mut game = job.game.clone();
        let mut line = Vec::new();
        let mut outcome = None;
        for &mv in &found.moves {
            if outcome.is_some() || game.play(mv).is_err() {
                break;
            }
            line.push(mv);
            outcome = game.outcome();
        }

        let shows_mate =
            |plies| plies == line.len() && (plies == 0 || matches!(outcome, Some(Outcome::Checkmate { .. })));
        let bound = match found.score.plies_to_mate() {
            Some(plies) if found.bound == Bound::Exact && !shows_mate(plies) => {
                if found.score.is_win() {
                    Bound::Lower
                } else {
                    Bound::Upper
                }
            }
            _ => found.bound,
        };
        let position = job.game.position();
        let by_tablebase = (job.root_ranking.as_ref().zip(found.moves.first()))
            .and_then(|(ranking, &mv)| ranking.score_of(mv))
            .filter(|_| found.score.plies_to_mate().is_none());
        let score = normalise::shown(by_tablebase.unwrap_or(found.score), position);
        let is_proven_draw = score == Score::DRAW && (by_tablebase.is_some() || line.is_empty());
        Self {
            rank,
            depth: found.depth,
            selective_depth: found.selective_depth,
            score,
            win_draw_loss: if is_proven_draw { [0, 1000, 0] } else { normalise::win_draw_loss(score, position) },
            moves_left: job.auxiliary_nets.length.moves_left(position, normalise::for_training(score, position)),
            table_hits: job.tb_hits.load(Relaxed),
            has_no_mate: job.has_no_mate.load(Relaxed),
            failed_helpers: 0,
            bound,
            line,
            nodes: job.nodes.load(Relaxed),
            elapsed: job.control.elapsed(),
            hash_permille: job.tt.permille_full(),
        }
    }

    /// The move to play; `None` when the game has ended in mate or stalemate.
    pub fn best_move(&self) -> Option<Move> {
        self.line.first().copied()
    }

    pub(super) fn says_the_same_as(&self, other: &Self) -> bool {
        (self.nodes, self.score, self.bound, &self.line) == (other.nodes, other.score, other.bound, &other.line)
    }
}

//! What a thread knows about the moves of the root.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{Bound, Limits, Line};
use crate::{
    chess::{MAX_MOVES, Move, Position},
    eval::Score,
    tablebase::RootRanking,
};

#[derive(Clone, Copy)]
struct RootMove {
    mv: Move,
    /// By the endgame tables. No move is searched while one of a higher rank lacks a line.
    rank: i32,
    nodes: u64,
}

pub struct Root {
    /// The moves to choose from, highest rank first.
    moves: ArrayVec<RootMove, MAX_MOVES>,
    /// The best line that the search can vouch for, among the moves that it now allows.
    pub best: Line,
    /// The line of the pass under way, once one of its moves has been searched.
    pub candidate: Option<Line>,
    /// When several lines are wanted, those of the last whole iteration, best first. Otherwise empty.
    ranked: Vec<Line>,
    /// Those that the current iteration has found. Their moves are left out of the search for the next.
    found: Vec<Line>,
    /// The line of the shortest mate, or nothing while none is proven.
    pub proven_mate: Vec<Move>,
    pub depth: u32,
    /// The time ran out while pondering, so a ponder hit ends the search.
    pub has_used_its_time: bool,
}

impl Root {
    /// Until something is searched, every line has the score `eval`.
    pub fn new(position: &Position, limits: &Limits, ranking: Option<&RootRanking>, eval: Score) -> Self {
        let root_move = |mv, rank| RootMove { mv, rank, nodes: 0 };
        let mut moves: ArrayVec<_, MAX_MOVES> = match ranking {
            Some(ranking) => ranking.moves.iter().map(|ranked| root_move(ranked.mv, ranked.rank)).collect(),
            None => limits.root_moves(position).into_iter().map(|mv| root_move(mv, 0)).collect(),
        };
        if let Some(&last_wanted) = moves.get(limits.lines.saturating_sub(1)) {
            moves.retain(|root_move| root_move.rank >= last_wanted.rank);
        }
        let score = match (moves.is_empty(), position.in_check()) {
            (true, true) => Score::mated_at(0),
            (true, false) => Score::DRAW,
            (false, _) => eval,
        };
        let unsearched = |mv: Option<Move>| Line {
            depth: 0,
            selective_depth: 0,
            score,
            bound: Bound::Exact,
            moves: mv.into_iter().collect(),
        };
        let several = Some(limits.lines.min(moves.len())).filter(|&lines| lines > 1).unwrap_or(0);
        Self {
            best: unsearched(moves.first().map(|first| first.mv)),
            candidate: None,
            ranked: moves[..several].iter().map(|root_move| unsearched(Some(root_move.mv))).collect(),
            found: Vec::with_capacity(several),
            moves,
            proven_mate: Vec::new(),
            depth: 0,
            has_used_its_time: false,
        }
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    pub fn allows(&self, mv: Move) -> bool {
        let wanted_rank = self.moves.get(self.found.len()).map(|next| next.rank);
        self.find(mv).is_some_and(|known| Some(known.rank) == wanted_rank)
            && self.found.iter().all(|line| line.moves[0] != mv)
    }

    fn find(&self, mv: Move) -> Option<&RootMove> {
        self.moves.iter().find(|known| known.mv == mv)
    }

    /// The move to search first, once an iteration has chosen one.
    pub fn favourite(&self) -> Option<Move> {
        self.best.moves.first().copied().filter(|_| self.best.depth > 0)
    }

    pub fn add_nodes(&mut self, mv: Move, nodes: u64) {
        self.moves.iter_mut().filter(|known| known.mv == mv).for_each(|known| known.nodes += nodes);
    }

    pub fn nodes_in_favourite(&self) -> u64 {
        self.favourite().and_then(|mv| self.find(mv)).map_or(0, |known| known.nodes)
    }

    /// The lines to report, best first. Several are always of one depth.
    pub fn lines(&self) -> &[Line] {
        if self.ranked.is_empty() { std::slice::from_ref(&self.best) } else { &self.ranked }
    }

    /// How many better lines the search is leaving out.
    pub fn lines_left_out(&self) -> usize {
        self.found.len()
    }

    /// Turns to the next of several lines, and returns its last score. `None` when the iteration has them all.
    pub fn begin_next_line(&mut self) -> Option<Score> {
        let next = self.ranked.iter().find(|line| self.allows(line.moves[0]));
        self.best = next.filter(|_| self.found.len() < self.ranked.len())?.clone();
        Some(self.best.score)
    }

    pub fn keep_line(&mut self) {
        self.found.push(self.best.clone());
    }

    /// Puts the prover's mate first, unless the search has found as short a one.
    pub fn prefer_proven_mate(&mut self) {
        let moves = &self.proven_mate;
        if moves.is_empty() || self.best.bound == Bound::Exact && self.best.score >= Score::mate_at(moves.len()) {
            return;
        }
        let (score, selective_depth) = (Score::mate_at(moves.len()), moves.len() as u32);
        let moves = moves.iter().copied().collect();
        self.best = Line { depth: self.best.depth, selective_depth, score, bound: Bound::Exact, moves };
        let same_move = self.ranked.iter().position(|line| line.moves[0] == self.best.moves[0]);
        if let Some(replaced) = same_move.or(self.ranked.len().checked_sub(1)) {
            self.ranked.remove(replaced);
            self.ranked.insert(0, self.best.clone());
        }
    }

    /// Ends an iteration over several lines. One that lacks any of them is dropped.
    pub fn rank_lines(&mut self) {
        if self.found.len() == self.ranked.len() {
            let mut lines = std::mem::take(&mut self.found);
            let rank = |line: &Line| self.find(line.moves[0]).map(|known| known.rank);
            lines.sort_unstable_by_key(|line| (Reverse((rank(line), line.score)), line.moves[0].bits()));
            self.found = std::mem::replace(&mut self.ranked, lines);
        }
        self.found.clear();
        self.best = self.ranked[0].clone();
    }
}

//! What a thread knows about the moves of the root.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{Bound, Limits, Line};
use crate::{
    chess::{MAX_MOVES, Move, Position},
    eval::Score,
};

pub struct Root {
    /// The moves to choose from, each with the nodes spent on it.
    moves: ArrayVec<(Move, u64), MAX_MOVES>,
    /// The best line that the search can vouch for, among the moves that it now allows.
    pub best: Line,
    /// The line of the pass under way, once one of its moves has been searched.
    pub candidate: Option<Line>,
    /// When several lines are wanted, those of the last whole iteration, best first. Otherwise empty.
    ranked: Vec<Line>,
    /// Those that the current iteration has found. Their moves are left out of the search for the next.
    found: Vec<Line>,
    pub depth: u32,
    /// The time ran out while pondering, so a ponder hit ends the search.
    pub has_used_its_time: bool,
}

impl Root {
    /// Until something is searched, every line has the score `eval`.
    pub fn new(position: &Position, limits: &Limits, eval: Score) -> Self {
        let mut moves = position.move_list();
        if moves.iter().any(|mv| limits.search_moves.contains(mv)) {
            moves.retain(|mv| limits.search_moves.contains(mv));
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
            best: unsearched(moves.first().copied()),
            candidate: None,
            ranked: moves[..several].iter().map(|&mv| unsearched(Some(mv))).collect(),
            found: Vec::with_capacity(several),
            moves: moves.into_iter().map(|mv| (mv, 0)).collect(),
            depth: 0,
            has_used_its_time: false,
        }
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.moves.iter().any(|&(allowed, _)| allowed == mv) && self.found.iter().all(|line| line.moves[0] != mv)
    }

    /// The move to search first, once an iteration has chosen one.
    pub fn favourite(&self) -> Option<Move> {
        self.best.moves.first().copied().filter(|_| self.best.depth > 0)
    }

    pub fn add_nodes(&mut self, mv: Move, nodes: u64) {
        self.moves.iter_mut().filter(|(known, _)| *known == mv).for_each(|(_, total)| *total += nodes);
    }

    pub fn nodes_in_favourite(&self) -> u64 {
        self.moves.iter().find(|&&(mv, _)| Some(mv) == self.favourite()).map_or(0, |&(_, nodes)| nodes)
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

    /// Ends an iteration over several lines. One that lacks any of them is dropped.
    pub fn rank_lines(&mut self) {
        if self.found.len() == self.ranked.len() {
            self.found.sort_unstable_by_key(|line| (Reverse(line.score), line.moves[0].bits()));
            std::mem::swap(&mut self.found, &mut self.ranked);
        }
        self.found.clear();
        self.best = self.ranked[0].clone();
    }
}

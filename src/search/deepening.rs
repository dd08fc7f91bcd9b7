//! Iterative deepening with aspiration windows.

use super::{
    Bound, Depth, Line,
    node::{Node, RootNode, Window},
    searcher::{Event, Searcher},
    time::Trend,
    tunables::*,
};
use crate::{
    chess::{Move, Position},
    eval::{MAX_PLY, Score},
    sys::simd::Simd,
};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 1;
const FIRST_ASPIRATION_DEPTH: u32 = 4;

impl<S: Simd> Searcher<'_, S> {
    /// Returns the wanted lines, best first. Without a legal move there is one, and it is empty.
    pub fn deepen(&mut self) -> Vec<Line> {
        let position = self.job.game.position();
        if self.root.move_count() == 0 {
            return self.root.lines().to_vec();
        }
        let mut average = self.root.best.score;
        let mut stable_iterations = 0;
        for depth in 1..=self.job.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let previous_favourite = self.root.favourite();
            (self.root.depth, self.selective_depth) = (depth, 0);
            self.iterate(position, average);
            if self.aborted {
                break;
            }
            let score = self.root.best.score;
            stable_iterations = if self.root.favourite() == previous_favourite { stable_iterations + 1 } else { 0 };
            let best_move_share = self.root.nodes_in_favourite() as f64 / self.nodes as f64;
            let trend = Trend { best_move_share, stable_iterations, score_drop: average - score };
            average = if depth == 1 { score } else { score.pulled_toward(average, 50) };
            self.poll();
            self.announce();
            if self.aborted || self.observer.is_some() && self.has_searched_enough(&trend) {
                break;
            }
        }
        self.share_nodes();
        self.root.lines().to_vec()
    }

    fn iterate(&mut self, position: &Position, expected: Score) {
        if self.root.lines().len() == 1 {
            return self.aspirate(position, expected);
        }
        while let Some(expected) = self.root.begin_next_line() {
            self.aspirate(position, expected);
            if self.aborted {
                break;
            }
            self.root.keep_line();
        }
        self.root.rank_lines();
    }

    fn has_searched_enough(&mut self, trend: &Trend) -> bool {
        let (limits, best) = (self.job.limits, &self.root.best);
        let mate = best.score.moves_to_mate();
        // Reductions hide a mate for some plies beyond its length, so the hunt is given up only well past that.
        let is_past_mate = |moves: u32| moves == 0 || u64::from(best.depth) >= 4 * u64::from(moves) + 12;
        let ends_mate_hunt =
            limits.mate.is_some_and(|moves| is_past_mate(moves) || mate.is_some_and(|n| n.unsigned_abs() <= moves));
        let mate_is_settled = best.score.plies_to_mate().is_some_and(|plies| best.depth as usize > 2 * plies + 8);
        let has_no_choice = self.root.move_count() == 1 && best.depth >= FIRST_ASPIRATION_DEPTH;
        self.root.has_used_its_time |= !self.budget.allows_iteration(self.job.control.elapsed(), trend)
            || self.budget.is_on_clock() && (has_no_choice || mate_is_settled);
        ends_mate_hunt
            || limits.soft_nodes.is_some_and(|nodes| self.share_nodes() >= nodes)
            || self.root.has_used_its_time && !self.job.control.is_pondering()
    }

    fn announce(&mut self) {
        self.share_nodes();
        if let Some(observe) = &mut self.observer {
            observe(Event::Lines(self.root.lines()));
        }
    }

    /// Aspiration windows: searches the root in a narrow window around `expected`, and widens it as needed.
    fn aspirate(&mut self, position: &Position, expected: Score) {
        let mut margin = aspiration_window() + expected.0 * expected.0 / 16384;
        let mut window = Window::FULL;
        if self.root.depth >= FIRST_ASPIRATION_DEPTH {
            window = Window { alpha: expected - margin, beta: expected + margin }.clamped();
        }
        let mut fail_highs = 0;
        loop {
            let depth = (self.root.depth as Depth - fail_highs).max(1);
            let score = self.search_without::<RootNode>(position, depth, window, false, None);
            self.adopt_candidate();
            if self.aborted {
                return;
            }
            match Bound::of(score, window.alpha, window.beta) {
                Bound::Exact => return,
                Bound::Upper => {
                    window = Window { alpha: score - margin, beta: Score((window.alpha.0 + window.beta.0) / 2 + 1) };
                    fail_highs = 0;
                }
                Bound::Lower => {
                    window.beta = score + margin;
                    fail_highs = if score.is_decisive() { fail_highs.min(1) } else { (fail_highs + 1).min(3) };
                }
            }
            window = window.clamped();
            margin = (margin + margin * aspiration_growth_percent() / 100).min(2 * Score::INFINITE.0);
            if self.root.lines().len() == 1 {
                self.announce();
            }
        }
    }

    fn adopt_candidate(&mut self) {
        let Some(mut candidate) = self.root.candidate.take() else { return };
        // An unfinished pass has not tried every defence, so it cannot prove a loss.
        let is_unproven_loss = candidate.score.is_loss() && (self.aborted || candidate.bound == Bound::Upper);
        if candidate.bound == Bound::Upper {
            candidate.moves.clone_from(&self.root.best.moves);
        }
        if !is_unproven_loss {
            self.root.best = candidate;
        }
    }

    pub fn announce_root_move(&mut self, mv: Move, number: i32) {
        if let Some(observe) = &mut self.observer {
            observe(Event::RootMove {
                depth: self.root.depth,
                mv,
                number: number as usize + self.root.lines_left_out(),
            });
        }
    }

    /// Takes note of a root move that has just been searched, before the node raises alpha.
    pub fn record_root_move(&mut self, node: &Node<'_>, mv: Move, score: Score, nodes: u64) {
        self.root.add_nodes(mv, nodes);
        if score > node.alpha || self.root.candidate.is_none() {
            let bound = Bound::of(score, node.alpha, node.beta);
            let score = if bound == Bound::Upper { node.alpha } else { score };
            self.variations.extend(0, mv);
            let (depth, selective_depth) = (self.root.depth, self.selective_depth as u32);
            self.root.candidate =
                Some(Line { depth, selective_depth, score, bound, moves: self.variations.at(0).clone() });
        }
    }
}

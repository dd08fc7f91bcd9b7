//! Iterative deepening with aspiration windows.

use std::{borrow::Cow, sync::atomic::Ordering::Relaxed};

use super::{
    Bound, Depth, Job, Line,
    mate::{Proof, Prover},
    node::{Node, RootNode, Window},
    searcher::{Event, Searcher},
    time::Trend,
    tunables::*,
};
use crate::{
    chess::{Move, Position},
    eval::{MAX_PLY, Score, endgame},
    sys::simd::Simd,
};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 1;
const MIN_PROVER_TURN: u64 = 20_000;
const TABLE_WIN_MATE_MOVES: u32 = 4;
const FIRST_ASPIRATION_DEPTH: u32 = 4;

impl<'a, S: Simd> Searcher<'a, S> {
    /// Returns the wanted lines, best first. Without a legal move there is one, and it is empty.
    pub fn deepen(&mut self) -> Vec<Line> {
        let position = self.job.game.position();
        if self.root.move_count() == 0 {
            return self.root.lines().to_vec();
        }
        let (limits, mut average, mut stable_iterations) = (self.job.limits, self.root.best.score, 0);
        let mut prover = self.new_prover();
        for depth in 1..=limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let (previous_favourite, nodes_before) = (self.root.favourite(), self.nodes);
            (self.root.depth, self.selective_depth) = (depth, 0);
            self.iterate(position, average);
            if !self.aborted {
                // The two searches take equal turns, until the ordinary one can go no deeper.
                let turn = if depth == MAX_DEPTH { u64::MAX } else { MIN_PROVER_TURN + self.nodes - nodes_before };
                prover.take_if(|prover| self.hunt_mate(prover, turn));
            }
            self.root.prefer_proven_mate();
            if self.aborted {
                break;
            }
            let score = self.root.best.score;
            stable_iterations = if self.root.favourite() == previous_favourite { stable_iterations + 1 } else { 0 };
            let trend = Trend {
                best_move_share: self.root.nodes_in_favourite() as f64 / self.nodes as f64,
                stable_iterations,
                score_drop: average - score,
            };
            average = if depth == 1 { score } else { score.pulled_toward(average, 50) };
            self.poll();
            self.announce();
            if self.aborted || self.observer.is_some() && self.has_searched_enough(&trend) {
                break;
            }
        }
        self.share_nodes();
        self.finished_lines().into_owned()
    }

    /// With their scores scaled down where they end in a drawish ending, if the search has not done so.
    fn finished_lines(&self) -> Cow<'_, [Line]> {
        let (mut lines, mut ceiling) = (Cow::Borrowed(self.root.lines()), Score::INFINITE);
        if self.is_in_drawish_ending {
            for line in lines.to_mut() {
                let end = line.moves.iter().fold(self.job.game.position().clone(), |position, &mv| position.after(mv));
                let at_end = |score: Score| if line.moves.len().is_multiple_of(2) { score } else { -score };
                if endgame::is_drawish(&end, at_end(line.score)) {
                    line.score = at_end(endgame::scaled(&end, at_end(line.score)));
                }
                // The lines keep the order that the search gave them.
                ceiling = ceiling.min(line.score);
                line.score = if self.job.root_ranking.is_none() { ceiling } else { line.score };
            }
        }
        lines
    }

    fn has_wanted_mate(&self) -> bool {
        let found = self.root.best.score.moves_to_mate().and_then(|moves| u32::try_from(moves).ok());
        found.is_some() && found <= self.job.limits.mate
    }

    /// The leading thread has one for `go mate`, and for a win in the endgame tables, whose distances ignore mates.
    fn new_prover(&self) -> Option<Prover<'a>> {
        let Job { game, limits, root_ranking, .. } = self.job;
        let is_table_win = root_ranking.as_ref().is_some_and(|ranking| ranking.moves[0].score.is_win());
        let moves = limits.mate.or(is_table_win.then_some(TABLE_WIN_MATE_MOVES)).filter(|_| self.observer.is_some())?;
        // Without memory for it, the search still finds what mates it can.
        Prover::new(game, &limits.root_moves(game.position()), moves).ok()
    }

    /// Gives the prover up to `nodes`, and returns whether the question is settled.
    fn hunt_mate(&mut self, prover: &mut Prover<'_>, nodes: u64) -> bool {
        let last_node = self.nodes.saturating_add(nodes);
        let mut tick = || {
            self.nodes += 1;
            (self.nodes < last_node && !self.must_abort()).then_some(())
        };
        // Being mated by force is a proof too, since no defence is pruned while all others lose.
        let proof = prover.prove(&mut tick).or(self
            .root
            .best
            .score
            .moves_to_mate()
            .filter(|&moves| moves < 0)
            .map(|_| Proof::NoMate));
        match proof {
            Some(Proof::Mate(moves)) => self.root.proven_mate = moves,
            Some(Proof::NoMate) => self.job.has_no_mate.store(self.job.limits.mate.is_some(), Relaxed),
            None => return false,
        }
        true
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
        let best = &self.root.best;
        let mate_is_settled = best.score.plies_to_mate().is_some_and(|plies| best.depth as usize > 2 * plies + 8);
        let has_no_choice = self.root.move_count() == 1 && best.depth >= FIRST_ASPIRATION_DEPTH;
        self.root.has_used_its_time |= !self.budget.allows_iteration(self.job.control.elapsed(), trend)
            || self.budget.is_on_clock() && (has_no_choice || mate_is_settled);
        self.has_wanted_mate()
            || self.job.has_no_mate.load(Relaxed)
            || self.soft_nodes(trend).is_some_and(|nodes| self.share_nodes() >= nodes)
            || self.root.has_used_its_time && !self.job.control.is_pondering()
    }

    fn soft_nodes(&self, trend: &Trend) -> Option<u64> {
        let position = self.job.game.position();
        let has_settled_on_capture =
            trend.stable_iterations >= 2 && self.root.favourite().is_some_and(|mv| position.is_noisy(mv));
        let is_obvious = position.in_check() || self.root.move_count() == 1 || has_settled_on_capture;
        self.job.limits.hurried_nodes.filter(|_| is_obvious).or(self.job.limits.soft_nodes)
    }

    fn announce(&mut self) {
        self.share_nodes();
        if let Some(observe) = self.observer.take() {
            observe(Event::Lines(&self.finished_lines()));
            self.observer = Some(observe);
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

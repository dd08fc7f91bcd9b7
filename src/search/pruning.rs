//! Node pruning: leaving out whole nodes that are unlikely to change the result.

use std::ops::ControlFlow::{Break, Continue};

use super::{
    Bound, Depth,
    node::{Node, Phase, Window, ZeroWindowNode},
    picker::Picker,
    searcher::Searcher,
    statistic::PieceTo,
    tunables::*,
};
use crate::{eval::endgame::KNOWN_WIN, sys::simd::Simd};

const MAX_REVERSE_FUTILITY_DEPTH: Depth = 10;
const MAX_RAZORING_DEPTH: Depth = 4;
const MIN_NULL_MOVE_DEPTH: Depth = 3;
const NULL_MOVE_REDUCTION: Depth = 5;
const MIN_VERIFIED_NULL_MOVE_DEPTH: Depth = 14;
const MIN_PROBCUT_DEPTH: Depth = 5;
const PROBCUT_REDUCTION: Depth = 4;

#[inline(always)]
fn reverse_futility_margin(node: &Node<'_>, danger: i32) -> i32 {
    let margin = reverse_futility_per_depth() * node.depth
        - reverse_futility_improving() * i32::from(node.improving)
        - reverse_futility_slip() * i32::from(node.opponent_worsening);
    (margin + danger).max(20) + node.correction.abs() / 2
}

#[inline(always)]
fn razoring_margin(depth: Depth) -> i32 {
    razoring_base() + razoring_per_depth() * depth
}

impl<S: Simd> Searcher<'_, S> {
    /// For a node off the principal variation.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &mut Node<'_>) -> Phase {
        // In a known win, the margins would hide the small steps that lead to the mate.
        if node.beta.0.abs() >= KNOWN_WIN {
            return Continue(());
        }
        if !node.position.in_check() {
            reverse_futility_pruning(node)?;
            self.razoring(node)?;
            self.null_move_pruning(node)?;
            self.probcut(node)?;
        }
        tt_probcut(node)
    }

    /// Razoring: so far behind that only a capture could help.
    #[inline(always)]
    fn razoring(&mut self, node: &Node<'_>) -> Phase {
        if node.depth <= MAX_RAZORING_DEPTH
            && node.estimate + razoring_margin(node.depth) < node.alpha
            && node.alpha.0 < 2000
            && node.tt_entry.best_move.is_none_or(|mv| node.position.is_noisy(mv))
        {
            let score = self.quiesce::<ZeroWindowNode>(node.position, node.window());
            if score <= node.alpha {
                return Break(score);
            }
        }
        Continue(())
    }

    /// Null move pruning (NMP): if passing still fails high, a real move almost surely does.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node<'_>) -> Phase {
        let position = node.position;
        let is_worth_trying = node.depth >= MIN_NULL_MOVE_DEPTH
            && node.estimate >= node.beta
            && node.eval >= node.beta + (null_move_base() - null_move_per_depth() * node.depth)
            && self.parent(node).played != PieceTo::NONE
            && self.ply >= self.first_null_move_ply
            // With pawns alone, zugzwang is too common.
            && position.non_pawn_material(position.side_to_move()).any();
        if !is_worth_trying {
            return Continue(());
        }

        let for_lead = ((node.estimate - node.beta) / null_move_eval_divisor()).min(3);
        let depth = node.depth - NULL_MOVE_REDUCTION - node.depth / 3 - for_lead;
        let score = self.after_null_move(position, |searcher, child| {
            -searcher.search::<ZeroWindowNode>(child, depth, node.window().flipped(), !node.cut_node)
        });
        if score < node.beta {
            return Continue(());
        }
        if node.depth >= MIN_VERIFIED_NULL_MOVE_DEPTH && self.first_null_move_ply == 0 {
            self.first_null_move_ply = self.ply + (3 * depth / 4).max(1) as usize;
            let verified = self.search::<ZeroWindowNode>(position, depth, node.window(), false);
            self.first_null_move_ply = 0;
            if verified < node.beta {
                return Continue(());
            }
        }
        Break(if score.is_win() { node.beta } else { score })
    }

    /// ProbCut: a capture that beats beta by a wide margin in a shallow search would beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node<'_>) -> Phase {
        let position = node.position;
        let margin = probcut_margin() - probcut_improving() * i32::from(node.improving);
        let (raised_beta, depth) = (node.beta + margin, node.depth - PROBCUT_REDUCTION);
        let is_likely = match node.tt_entry.bound {
            Some(_) => node.tt_entry.score >= raised_beta,
            None => node.eval >= node.beta,
        };
        if node.depth < MIN_PROBCUT_DEPTH || !is_likely {
            return Continue(());
        }

        let window = Window::below(raised_beta).flipped();
        let mut picker =
            Picker::noisy(node.tt_entry.best_move.filter(|&mv| position.is_noisy(mv)), raised_beta - node.eval);
        while let Some(mv) = self.next_move(&mut picker, position) {
            let mut child = position.clone();
            self.enter(&mut child, mv, None);
            let mut score = -self.quiesce::<ZeroWindowNode>(&child, window);
            if score >= raised_beta {
                score = -self.search::<ZeroWindowNode>(&child, depth, window, !node.cut_node);
            }
            self.leave();
            if self.aborted {
                return Break(score);
            }
            if score >= raised_beta {
                node.store(depth + 1, score, Bound::Lower, Some(mv));
                return Break(if score.is_decisive() { score } else { score - margin });
            }
        }
        Continue(())
    }
}

/// Reverse futility pruning (RFP): so far ahead that no reply at this depth will bring it back.
#[inline(always)]
fn reverse_futility_pruning(node: &Node<'_>) -> Phase {
    let clears = |danger: i32| node.estimate - reverse_futility_margin(node, danger) >= node.beta;
    // Threats are slow to find, so they are sought only when they decide.
    let is_safe = !node.tt_pv
        && node.depth <= MAX_REVERSE_FUTILITY_DEPTH
        && clears(-reverse_futility_danger())
        && (clears(reverse_futility_danger()) || !node.position.has_piece_in_danger());
    if is_safe { Break(node.estimate.pulled_toward(node.beta, 50)) } else { Continue(()) }
}

/// TT ProbCut: the TT may already hold a shallower search that beat beta by a wide margin.
#[inline(always)]
fn tt_probcut(node: &Node<'_>) -> Phase {
    let (entry, raised_beta) = (&node.tt_entry, node.beta + table_probcut_margin());
    let is_safe = entry.is_lower_bound()
        && entry.depth > node.depth - PROBCUT_REDUCTION
        && entry.score >= raised_beta
        && !entry.score.is_decisive();
    if is_safe { Break(raised_beta) } else { Continue(()) }
}

//! Leaving out whole nodes and single moves that are unlikely to change the result.

use std::ops::ControlFlow::{Break, Continue};

use super::{
    Bound, Depth,
    history::PieceTo,
    move_loop::Candidate,
    node::{Node, Phase, Window, ZeroWindowNode},
    picker::Picker,
    reductions::{self, PLY},
    searcher::Searcher,
    tunables::*,
};
use crate::{chess::Move, eval::KNOWN_WIN, sys::simd::Simd};

const MAX_REVERSE_FUTILITY_DEPTH: Depth = 10;
const MAX_RAZORING_DEPTH: Depth = 4;
const MIN_NULL_MOVE_DEPTH: Depth = 3;
const NULL_MOVE_REDUCTION: Depth = 5;
const MIN_VERIFIED_NULL_MOVE_DEPTH: Depth = 14;
const MIN_PROBCUT_DEPTH: Depth = 5;
const PROBCUT_REDUCTION: Depth = 4;
const MAX_FUTILITY_DEPTH: Depth = 8;
const MAX_HISTORY_PRUNING_DEPTH: Depth = 5;

#[inline(always)]
fn reverse_futility_margin(node: &Node<'_>, danger: i32) -> i32 {
    let margin = reverse_futility_per_depth() * node.depth
        - reverse_futility_improving() * i32::from(node.improving)
        - reverse_futility_slip() * i32::from(node.opponent_slipped);
    (margin + danger).max(20) + node.correction.abs() / 2
}

#[inline(always)]
fn razoring_margin(depth: Depth) -> i32 {
    razoring_base() + razoring_per_depth() * depth
}

#[inline(always)]
fn late_move_limit(depth: Depth, improving: bool) -> i32 {
    (late_move_base() + late_move_quadratic() * depth * depth) / if improving { 100 } else { 200 }
}

#[inline(always)]
fn futility_margin(depth: Depth, history: i32) -> i32 {
    futility_base() + futility_per_depth() * depth + history / futility_history_divisor()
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
            cut_by_reverse_futility(node)?;
            self.razor(node)?;
            self.try_null_move(node)?;
            self.try_probcut(node)?;
        }
        probcut_by_table(node)
    }

    /// So far behind that only a capture could help.
    #[inline(always)]
    fn razor(&mut self, node: &Node<'_>) -> Phase {
        if node.depth <= MAX_RAZORING_DEPTH
            && node.estimate + razoring_margin(node.depth) < node.alpha
            && node.alpha.0 < 2000
        {
            let score = self.quiesce::<ZeroWindowNode>(node.position, node.window());
            if score <= node.alpha {
                return Break(score);
            }
        }
        Continue(())
    }

    /// If passing still fails high, a real move almost surely does.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<'_>) -> Phase {
        let position = node.position;
        let is_worth_trying = node.depth >= MIN_NULL_MOVE_DEPTH
            && node.estimate >= node.beta
            && node.eval >= node.beta + (null_move_base() - null_move_per_depth() * node.depth)
            && self.frame(-1).played != PieceTo::NONE
            && self.ply >= self.first_null_move_ply
            // With pawns alone, zugzwang is too common.
            && position.officers(position.side_to_move()).any();
        if !is_worth_trying {
            return Continue(());
        }

        let for_lead = ((node.estimate - node.beta) / null_move_eval_divisor()).min(3);
        let depth = node.depth - NULL_MOVE_REDUCTION - node.depth / 3 - for_lead;
        let score = self.after_null_move(position, |searcher, child| {
            -searcher.search::<ZeroWindowNode>(child, depth, node.window().flipped(), !node.expects_cutoff)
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

    /// A capture that beats beta by a wide margin in a shallow search would beat it in a deep one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &Node<'_>) -> Phase {
        let position = node.position;
        let margin = probcut_margin() - probcut_improving() * i32::from(node.improving);
        let (raised_beta, depth) = (node.beta + margin, node.depth - PROBCUT_REDUCTION);
        let table_objects = node.entry.bound.is_some() && node.entry.score < raised_beta;
        if node.depth < MIN_PROBCUT_DEPTH || table_objects {
            return Continue(());
        }

        let window = Window::below(raised_beta).flipped();
        let mut picker =
            Picker::noisy(node.entry.best_move.filter(|&mv| position.is_noisy(mv)), raised_beta - node.eval);
        while let Some(mv) = self.next_move(&mut picker, position) {
            let child = self.enter(position, mv, None);
            let mut score = -self.quiesce::<ZeroWindowNode>(&child, window);
            if score >= raised_beta {
                score = -self.search::<ZeroWindowNode>(&child, depth, window, !node.expects_cutoff);
            }
            self.leave();
            if self.aborted {
                return Break(score);
            }
            if score >= raised_beta {
                node.store(self.ply, depth + 1, score, Bound::Lower, Some(mv));
                return Break(if score.is_decisive() { score } else { score - margin });
            }
        }
        Continue(())
    }
}

/// So far ahead that no reply at this depth will bring it back.
#[inline(always)]
fn cut_by_reverse_futility(node: &Node<'_>) -> Phase {
    let clears = |danger: i32| node.estimate - reverse_futility_margin(node, danger) >= node.beta;
    // Threats are slow to find, so they are sought only when they decide.
    let is_safe = !node.was_pv
        && node.depth <= MAX_REVERSE_FUTILITY_DEPTH
        && clears(-reverse_futility_danger())
        && (clears(reverse_futility_danger()) || !node.position.has_piece_in_danger());
    if is_safe { Break(node.estimate.pulled_toward(node.beta, 50)) } else { Continue(()) }
}

/// The table may already hold a shallower search that beat beta by a wide margin.
#[inline(always)]
fn probcut_by_table(node: &Node<'_>) -> Phase {
    let (entry, raised_beta) = (&node.entry, node.beta + table_probcut_margin());
    let is_safe = entry.is_lower_bound()
        && entry.depth > node.depth - PROBCUT_REDUCTION
        && entry.score >= raised_beta
        && !entry.score.is_decisive()
        && node.trusts_table();
    if is_safe { Break(raised_beta) } else { Continue(()) }
}

/// Whether a losing capture would leave the node short of alpha even if it kept what it takes.
#[inline(always)]
fn is_futile_loss(node: &Node<'_>, mv: Move) -> bool {
    let hope = node.eval + node.position.material_gain(mv) + noisy_futility_per_depth() * node.depth;
    node.depth <= MAX_FUTILITY_DEPTH
        && hope <= node.alpha
        && !node.position.in_check()
        && !node.position.checks_directly(mv)
}

/// Whether to leave a move out, once another has avoided mate. It may also end the picker's quiet moves.
#[inline(always)]
pub fn prunes_move(node: &Node<'_>, candidate: &Candidate, picker: &mut Picker<'_>) -> bool {
    let (position, mv) = (node.position, candidate.mv);
    if candidate.number >= late_move_limit(node.depth, node.improving) {
        picker.skip_quiets_but_checks();
    }
    if !candidate.is_quiet() {
        let threshold = -noisy_exchange_per_depth() * node.depth - candidate.history / 64;
        return !picker.is_in_good_noisy() && (is_futile_loss(node, mv) || !position.exchange_reaches(mv, threshold));
    }
    if position.checks_directly(mv) {
        return candidate.may_lose_material() && !position.exchange_reaches(mv, -noisy_exchange_per_depth() * node.depth);
    }

    let reduction = reductions::base(node.depth, candidate) - pruning_depth_history() * candidate.history / PLY;
    let depth = (node.depth - reduction / PLY).max(0);
    let is_futile = node.eval + futility_margin(depth, candidate.history) <= node.alpha;
    if depth <= MAX_FUTILITY_DEPTH && is_futile && !position.in_check() {
        picker.skip_quiets_but_checks();
        return true;
    }
    depth <= MAX_HISTORY_PRUNING_DEPTH && candidate.history < -history_pruning_per_depth() * node.depth
        || candidate.may_lose_material() && !position.exchange_reaches(mv, -quiet_exchange_quadratic() * depth * depth)
}

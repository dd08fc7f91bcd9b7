//! Late move reductions (LMR), internal iterative reductions (IIR), and their correction in hindsight.

use super::{
    Depth,
    candidate::Candidate,
    node::{Node, NodeKind},
    searcher::Searcher,
    tunables::*,
};
use crate::{chess::Position, sys::simd::Simd};

/// One ply of reduction.
pub const PLY: i32 = 1024;

/// 32 ln(n), summed from the trapezoid areas under 1/x so that it is the same on every machine.
static LOGARITHM: [i32; 64] = {
    let mut table = [0; 64];
    let (mut n, mut area) = (2, 0.0);
    while n < 64 {
        area += 1.0 / (n as f64 - 0.5);
        table[n] = (32.0 * area + 1.0) as i32;
        n += 1;
    }
    table
};

/// 32 ln(n), which stops growing at 63.
#[inline(always)]
pub fn logarithm(n: i32) -> i32 {
    LOGARITHM[(n as usize).min(63)]
}

/// The reduction from the depth and the move's place in the order.
#[inline(always)]
pub fn base(depth: Depth, candidate: &Candidate) -> i32 {
    let logarithms = logarithm(depth) * logarithm(candidate.number);
    let offset = if candidate.is_quiet() { reduction_quiet_base() } else { reduction_noisy_base() };
    offset + logarithms * reduction_log_scale() / (32 * 32)
}

impl Node<'_> {
    /// IIR: without a TT move the ordering is poor, so find one cheaply first.
    #[inline(always)]
    pub fn internal_iterative_reduction<K: NodeKind>(&self) -> Depth {
        Depth::from(!K::ROOT && self.depth >= 4 && (K::PV || self.cut_node) && self.tt_entry.best_move.is_none())
    }

    #[inline(always)]
    fn has_failed_low_before(&self) -> bool {
        self.tt_entry.bound.is_some() && self.tt_entry.score <= self.alpha
    }

    /// A node that has been on the principal variation is reduced less, unless it has since fallen below alpha.
    #[inline(always)]
    fn tt_pv_relief(&self) -> i32 {
        let relief = reduction_former_pv()
            + reduction_deep_pv() * i32::from(self.tt_entry.bound.is_some() && self.tt_entry.depth >= self.depth)
            - reduction_failed_pv() * i32::from(self.has_failed_low_before());
        if self.tt_pv { relief } else { 0 }
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Hindsight extension and reduction: the parent may have reduced a good move too much, or a bad one too little.
    #[inline(always)]
    pub fn hindsight<K: NodeKind>(&mut self, node: &Node<'_>, opponent_gain: i32) -> Depth {
        let reduction = self.parent(node).reduction;
        if reduction >= 3 && opponent_gain > 0 {
            1
        } else {
            -Depth::from(!K::PV && reduction >= 1 && node.depth >= 2 && -opponent_gain > hindsight_margin())
        }
    }

    /// LMR: the plies to take from a late move, which has just been played and led to `child`.
    #[inline(always)]
    pub fn late_move_reduction<K: NodeKind>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Position,
    ) -> Depth {
        let tt_move_is_noisy = node.tt_entry.best_move.is_some_and(|mv| node.position.is_noisy(mv));
        let history_weight = if candidate.is_quiet() { reduction_quiet_history() } else { reduction_noisy_history() };
        let reduction = base(node.depth, candidate)
            + reduction_off_pv() * i32::from(!K::PV)
            + reduction_cut_node() * i32::from(node.cut_node)
            + reduction_not_improving() * i32::from(!node.improving)
            + reduction_noisy_table_move() * i32::from(tt_move_is_noisy && candidate.is_quiet())
            + reduction_child_cutoffs() * i32::from(self.child(node).cutoffs > 2)
            + reduction_per_alpha_raise() * node.alpha_raises
            + reduction_table_fail_low() * i32::from(node.has_failed_low_before())
            - reduction_per_move() * candidate.number
            - node.tt_pv_relief()
            - reduction_lead() * node.lead() / 256
            - reduction_check() * i32::from(child.in_check())
            - reduction_per_correction() * node.correction.abs()
            - history_weight * candidate.merit / PLY;
        reduction / PLY
    }
}

//! Singular extensions: searching deeper when the table move is the only good one.

use std::ops::ControlFlow::{Break, Continue};

use super::{
    Bound, Depth,
    move_loop::Candidate,
    node::{Node, NodeKind, Phase, Window, ZeroWindowNode},
    searcher::Searcher,
    tunables::*,
};
use crate::sys::simd::Simd;

const MIN_SINGULAR_DEPTH: Depth = 5;
const MAX_SURPRISE_DEPTH: Depth = 7;

/// Whether the table move cut off although the evaluation is far too low. That hints that it is the only good one.
#[inline(always)]
fn is_surprise(node: &Node<'_>) -> bool {
    node.depth <= MAX_SURPRISE_DEPTH
        && node.expects_cutoff
        && node.entry.bound == Some(Bound::Lower)
        && !node.position.in_check()
        && node.eval <= node.alpha - surprise_extension_margin()
}

impl<S: Simd> Searcher<'_, S> {
    /// The plies to add to a move, which may be negative. If other moves fail high as well, the node ends instead.
    #[inline(always)]
    pub fn extension<K: NodeKind>(&mut self, node: &Node<'_>, candidate: &Candidate) -> Phase<Depth> {
        let entry = &node.entry;
        // The limit on the ply keeps a chain of extensions from making an iteration endless.
        if K::ROOT || entry.best_move != Some(candidate.mv) || self.ply >= 2 * self.root.depth as usize {
            return Continue(0);
        }
        let is_worth_testing = node.depth >= MIN_SINGULAR_DEPTH + Depth::from(node.was_pv)
            && node.excluded.is_none()
            && entry.depth >= node.depth - 3
            && entry.is_lower_bound()
            && !entry.score.is_decisive();
        if !is_worth_testing {
            return Continue(is_surprise(node).into());
        }

        let widening = if node.was_pv && !K::PV { 2 } else { 1 };
        let bar = entry.score - node.depth * singular_margin_sixteenths() * widening / 16;
        let (depth, excluded) = ((node.depth - 1) / 2, Some(candidate.mv));
        let others = self.search_without::<ZeroWindowNode>(
            node.position,
            depth,
            Window::below(bar),
            node.expects_cutoff,
            excluded,
        );

        if others < bar {
            let double = bar - others > if K::PV { pv_double_extension_margin() } else { double_extension_margin() };
            let triple = !K::PV && candidate.is_quiet() && bar - others > triple_extension_margin();
            Continue(1 + Depth::from(double) + Depth::from(triple))
        } else if !K::PV && others >= node.beta && !others.is_decisive() {
            Break(others)
        } else if entry.score >= node.beta || node.expects_cutoff {
            Continue(-2)
        } else {
            Continue(0)
        }
    }
}

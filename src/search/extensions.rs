//! Singular extensions: searching deeper when the TT move is the only good one.

use std::ops::ControlFlow::{Break, Continue};

use super::{
    Bound, Depth,
    candidate::Candidate,
    node::{Node, NodeKind, Phase, Window, ZeroWindowNode},
    searcher::Searcher,
    tunables::*,
};
use crate::sys::simd::Simd;

const MIN_SINGULAR_DEPTH: Depth = 5;
const MAX_LOW_DEPTH: Depth = 7;

/// Low-depth singular extension (LDSE): the TT move cut off although the evaluation is far too low, which hints that
/// it is the only good one.
#[inline(always)]
fn is_singular_at_low_depth(node: &Node<'_>) -> bool {
    node.depth <= MAX_LOW_DEPTH
        && node.cut_node
        && node.tt_entry.bound == Some(Bound::Lower)
        && !node.position.in_check()
        && node.eval <= node.alpha - surprise_extension_margin()
}

impl<S: Simd> Searcher<'_, S> {
    /// The plies to add to a move, which may be negative. If other moves fail high as well, the node ends instead.
    #[inline(always)]
    pub fn extension<K: NodeKind>(&mut self, node: &Node<'_>, candidate: &Candidate) -> Phase<Depth> {
        let entry = &node.tt_entry;
        // The limit on the ply keeps a chain of extensions from making an iteration endless.
        if K::ROOT || entry.best_move != Some(candidate.mv) || self.ply >= 2 * self.root.depth as usize {
            return Continue(0);
        }
        let is_worth_testing = node.depth >= MIN_SINGULAR_DEPTH + Depth::from(node.tt_pv)
            && node.excluded.is_none()
            && entry.depth >= node.depth - 3
            && entry.is_lower_bound()
            && !entry.score.is_decisive();
        if !is_worth_testing {
            return Continue(is_singular_at_low_depth(node).into());
        }

        let widening = if node.tt_pv && !K::PV { 2 } else { 1 };
        let bar = entry.score - node.depth * singular_margin_sixteenths() * widening / 16;
        let (depth, excluded) = ((node.depth - 1) / 2, Some(candidate.mv));
        let others =
            self.search_without::<ZeroWindowNode>(node.position, depth, Window::below(bar), node.cut_node, excluded);

        if others < bar {
            let double = bar - others > if K::PV { pv_double_extension_margin() } else { double_extension_margin() };
            let triple = !K::PV && candidate.is_quiet() && bar - others > triple_extension_margin();
            Continue(1 + Depth::from(double) + Depth::from(triple))
        } else if !K::PV && others >= node.beta && !others.is_decisive() {
            // Multi-cut: a second move fails high too.
            Break(others)
        } else if entry.score >= node.beta || node.cut_node {
            // Negative extension.
            Continue(-2)
        } else {
            Continue(0)
        }
    }
}

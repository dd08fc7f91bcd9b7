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

const MIN_SINGULAR_DEPTH: Depth = 6;

impl<S: Simd> Searcher<'_, S> {
    /// The plies to add to a move, which may be negative. If other moves fail high as well, the node ends instead.
    #[inline(always)]
    pub fn extension<K: NodeKind>(&mut self, node: &Node<'_>, candidate: &Candidate) -> Phase<Depth> {
        let entry = &node.entry;
        let may_be_singular = !K::ROOT
            && entry.best_move == Some(candidate.mv)
            && node.depth >= MIN_SINGULAR_DEPTH
            && node.excluded.is_none()
            && entry.depth >= node.depth - 3
            && matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
            && !entry.score.is_decisive()
            // Otherwise a chain of extensions could keep an iteration from ending.
            && self.ply < 2 * self.root.depth as usize;
        if !may_be_singular {
            return Continue(0);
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
            let double = !K::PV && bar - others > double_extension_margin();
            let triple = double && candidate.is_quiet() && bar - others > triple_extension_margin();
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

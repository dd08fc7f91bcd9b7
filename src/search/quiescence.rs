//! Quiescence search (qsearch): beyond the horizon, captures and check evasions only, until the position is quiet enough to evaluate.

use std::ops::ControlFlow::{Break, Continue};

use super::{
    Bound,
    node::{Node, NodeKind, Phase, Window},
    picker::Picker,
    searcher::Searcher,
    tunables::*,
};
use crate::{
    chess::{Move, Position},
    eval::Score,
    sys::simd::Simd,
};

/// Later captures seldom matter, and trying them all is what makes wild positions explode.
const MAX_MOVES_TRIED: u32 = 3;

impl<S: Simd> Searcher<'_, S> {
    pub fn quiesce<K: NodeKind>(&mut self, position: &Position, window: Window) -> Score {
        self.simd.enable(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.quiescent_node::<K>(position, window);
                score
            },
        )
    }

    #[inline(always)]
    fn quiescent_node<K: NodeKind>(&mut self, position: &Position, window: Window) -> Phase<Score> {
        let window = self.exit_early::<K>(position, window)?;
        let mut node = self.probe::<K>(position, window);
        if !K::PV && node.tt_entry.settles(node.beta) {
            return Break(node.tt_entry.score);
        }
        node.tt_pv = node.tt_entry.tt_pv;
        self.evaluate(&mut node);
        // Stand pat: the side to move need not capture.
        if node.estimate >= node.beta {
            return Break(node.estimate.pulled_toward(node.beta, 40));
        }
        node.best_score = node.estimate.max(Score::mated_at(self.ply));
        node.alpha = node.alpha.max(node.estimate);

        self.search_tactics::<K>(&mut node)?;

        let bound = if node.best_score >= node.beta { Bound::Lower } else { Bound::Upper };
        let score = if bound == Bound::Lower { node.best_score.pulled_toward(node.beta, 40) } else { node.best_score };
        node.store(0, score, bound, node.best_move);
        Continue(score)
    }

    #[inline(always)]
    fn search_tactics<K: NodeKind>(&mut self, node: &mut Node<'_>) -> Phase {
        let position = node.position;
        let tt_move = match node.tt_entry.best_move {
            Some(mv) if (position.in_check() || position.is_noisy(mv)) && position.is_legal(mv) => Some(mv),
            _ => None,
        };
        let mut picker = Picker::noisy(tt_move, -quiescence_exchange());
        if position.in_check() {
            picker.widen_to_all(self.quiet_context(node));
        }
        let mut tried = 0;
        while let Some(mv) = self.next_move(&mut picker, position) {
            if !node.best_score.is_loss() {
                if tried >= MAX_MOVES_TRIED || !picker.is_in_good_noisy() {
                    break;
                }
                if is_futile(node, mv) {
                    continue;
                }
            }
            tried += 1;
            let mut child = position.clone();
            self.enter(&mut child, mv, None);
            let score = -self.quiesce::<K>(&child, node.window().flipped());
            self.leave();
            if self.aborted {
                return Break(Score::DRAW);
            }
            if self.accept_score::<K>(node, mv, score) {
                break;
            }
            if !node.best_score.is_loss() {
                picker.skip_quiets();
            }
        }
        Continue(())
    }
}

/// Delta pruning: whether the material that a capture wins leaves the node short of alpha.
/// If so, the node's bound allows for it.
#[inline(always)]
fn is_futile(node: &mut Node<'_>, mv: Move) -> bool {
    let optimistic = node.eval + quiescence_futility();
    let is_futile = !node.position.in_check() && optimistic <= node.alpha && !node.position.see_reaches(mv, 1);
    if is_futile {
        node.best_score = node.best_score.max(optimistic);
    }
    is_futile
}

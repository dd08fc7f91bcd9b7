//! The static evaluation of a node, and what it says beside those of the plies before.

use super::{Purpose, node::Node, searcher::Searcher, tt::Entry, tunables::*};
use crate::{
    chess::{FIFTY_MOVE_PLIES, PieceKind, Position},
    eval::{Score, endgame},
    sys::{random::split_mix, simd::Simd},
};

/// An error in the evaluation, for weak play. Within one search, a position always gets the same.
#[derive(Clone, Copy)]
pub struct Noise {
    /// The most centipawns, up or down.
    pub amplitude: i32,
    pub seed: u64,
}

impl Noise {
    pub const NONE: Self = Self { amplitude: 0, seed: 0 };

    #[inline(always)]
    fn of(self, position: &Position) -> i32 {
        if self.amplitude == 0 {
            return 0;
        }
        // The sum of two draws makes small errors more common than large ones.
        let bits = split_mix(self.seed, position.key().0);
        (i32::from(bits as i8) + i32::from((bits >> 8) as i8)) * self.amplitude / 256
    }
}

/// In 1/1024. A lead counts for more while there are pieces to use it with, so the leader keeps them on.
#[inline(always)]
pub fn material_scale(position: &Position) -> i32 {
    let minors = (position.all(PieceKind::Knight) | position.all(PieceKind::Bishop)).count();
    let material = 3 * minors + 5 * position.all(PieceKind::Rook).count() + 10 * position.all(PieceKind::Queen).count();
    material_scale_base() + material_scale_slope() * material
}

impl<S: Simd> Searcher<'_, S> {
    #[inline(always)]
    pub fn evaluate(&mut self, node: &mut Node<'_>) {
        let position = node.position;
        if position.in_check() {
            return;
        }
        let raw_eval = match node.tt_entry.raw_eval {
            Some(known) => known,
            None => {
                let fresh = self.evaluator.evaluate(self.simd, position);
                node.slot.store(Entry { raw_eval: Some(fresh), tt_pv: node.tt_pv, ..Entry::EMPTY }, self.ply);
                fresh
            }
        };
        let scale = if self.job.purpose == Purpose::Play { material_scale(position) } else { 1024 };
        let progress = 256 - i32::from(position.halfmove_clock().min(FIFTY_MOVE_PLIES));
        let recent = self.recent_moves(node.ply);
        node.raw_eval = Some(raw_eval);
        node.eval = raw_eval;
        // The adjustments would blur a known draw, and drown the small steps that lead to a known mate.
        if !endgame::is_known(position, raw_eval) {
            node.correction = self.histories.corrections.get(position, recent);
            let corrected = raw_eval.0 * scale / 1024 * progress / 256 + node.correction;
            let eval = Score(corrected + self.job.noise.of(position));
            node.eval = if self.is_in_drawish_ending { eval } else { endgame::scaled(position, eval) };
        }
        let tt_knows_better = node.tt_entry.settles(node.eval) && !node.tt_entry.score.is_decisive();
        node.estimate = if tt_knows_better { node.tt_entry.score } else { node.eval };
    }

    /// Improving: whether the evaluation has risen since our last move that was not made in check.
    #[inline(always)]
    pub fn is_improving(&mut self, node: &Node<'_>) -> bool {
        let earlier = self.ancestor(node, 2).eval.or(self.ancestor(node, 4).eval);
        !node.position.in_check() && earlier.is_none_or(|earlier| node.eval > earlier)
    }

    /// What the opponent's last move gained by the static evaluation, if both ends have one.
    #[inline(always)]
    pub fn opponent_gain(&mut self, node: &Node<'_>) -> Option<i32> {
        let before = self.parent(node).eval.filter(|_| !node.position.in_check() && node.excluded.is_none())?;
        Some(-node.eval - before)
    }
}

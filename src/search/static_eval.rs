//! The static evaluation of a node, and what it says beside those of the plies before.

use super::{
    node::{Node, NodeKind},
    searcher::Searcher,
    table::Entry,
    tunables::*,
};
use crate::{
    chess::{FIFTY_MOVE_PLIES, PieceKind, Position},
    eval::{KNOWN_WIN, Score},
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
        let raw_eval = match node.entry.raw_eval {
            Some(known) => known,
            None => {
                let fresh = self.evaluator.evaluate(self.simd, position);
                node.slot.store(Entry { raw_eval: Some(fresh), was_pv: node.was_pv, ..Entry::EMPTY }, self.ply);
                fresh
            }
        };
        let scale = if self.job.scale_by_material { material_scale(position) } else { 1024 };
        let progress = 256 - i32::from(position.halfmove_clock().min(FIFTY_MOVE_PLIES));
        let recent = self.recent_moves(0);
        node.raw_eval = Some(raw_eval);
        node.eval = raw_eval;
        // In a known win, the adjustments would drown the small steps that lead to the mate.
        if raw_eval.0.abs() < KNOWN_WIN {
            node.correction = self.histories.corrections.get(position, recent);
            node.eval =
                Score(raw_eval.0 * scale / 1024 * progress / 256 + node.correction + self.job.noise.of(position));
        }
        let table_knows_better = node.entry.settles(node.eval) && !node.entry.score.is_decisive();
        node.estimate = if table_knows_better { node.entry.score } else { node.eval };
    }

    #[inline(always)]
    pub fn compare_with_earlier_plies<K: NodeKind>(&mut self, node: &mut Node<'_>) {
        self.frame(0).eval = node.raw_eval.map(|_| node.eval);
        self.frame(1).killer = None;
        self.frame(2).cutoffs = 0;
        if node.position.in_check() {
            return;
        }
        node.improving = self.frame(-2).eval.or(self.frame(-4).eval).is_none_or(|earlier| node.eval > earlier);

        let parent = *self.frame(-1);
        let Some(parent_eval) = parent.eval.filter(|_| node.excluded.is_none()) else { return };
        let opponent_gain = -node.eval - parent_eval;
        node.opponent_slipped = opponent_gain < 0;
        if let Some(route) = parent.quiet_route {
            self.histories.update_route(route, (opponent_gain * eval_swing_weight()).clamp(-800, 1200));
        }
        // In hindsight, the parent may have reduced a good move too much or a bad one too little.
        if parent.reduction >= 3 && opponent_gain > 0 {
            node.depth += 1;
        } else if !K::PV && parent.reduction >= 1 && node.depth >= 2 && -opponent_gain > hindsight_margin() {
            node.depth -= 1;
        }
    }
}

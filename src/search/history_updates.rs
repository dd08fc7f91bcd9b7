//! History updates: bonuses and penalties from a node's result.

use arrayvec::ArrayVec;

use super::{
    Bound, Depth, history::Butterfly, node::Node, ranking::QuietContext, searcher::Searcher, statistic::PieceTo,
    tunables::*,
};
use crate::{
    chess::{Move, Position},
    sys::simd::Simd,
};

/// The first moves of a node that were searched without causing a cut-off.
#[derive(Default)]
pub struct Tried {
    quiet: ArrayVec<Move, 32>,
    noisy: ArrayVec<Move, 32>,
}

impl Tried {
    #[inline(always)]
    pub fn add(&mut self, mv: Move, is_quiet: bool) {
        let list = if is_quiet { &mut self.quiet } else { &mut self.noisy };
        // Moves too late to fit have a poor history already.
        let _ = list.try_push(mv);
    }
}

#[inline(always)]
fn bonus(depth: Depth) -> i32 {
    (history_bonus_per_depth() * depth - history_bonus_offset()).clamp(0, history_bonus_max())
}

#[inline(always)]
fn penalty(depth: Depth) -> i32 {
    -(history_penalty_per_depth() * depth - history_penalty_offset()).clamp(0, history_penalty_max())
}

impl<S: Simd> Searcher<'_, S> {
    #[inline(always)]
    pub fn update_histories(&mut self, node: &Node<'_>, context: &QuietContext<'_>, tried: &Tried) {
        let position = node.position;
        let Some(best) = node.best_move else {
            // Without its best move, a node that fails low says nothing about the move before it.
            if node.excluded.is_none() {
                self.judge_opponents_move(node, bonus(node.depth) * fail_low_bonus_percent() / 100);
            }
            return;
        };
        // A cut-off that the evaluation did not foresee has more to teach.
        let depth = node.depth + Depth::from(node.eval <= node.alpha);
        if position.is_noisy(best) {
            self.histories.update_noisy(position, best, bonus(depth));
        } else {
            self.frame(node).killer = Some(best);
            self.histories.set_countermove(context.recent[0], best);
            self.update_quiet(position, context, best, bonus(depth));
            // Later moves were reduced more, so their failure proves less.
            for (place, &mv) in (0..).zip(tried.quiet.iter().filter(|&&mv| mv != best)) {
                self.update_quiet(position, context, mv, penalty(depth) * 64 / (64 + place * history_penalty_decay()));
            }
        }
        for &mv in tried.noisy.iter().filter(|&&mv| mv != best) {
            self.histories.update_noisy(position, mv, penalty(depth));
        }
        if self.parent(node).move_number == 1 && node.best_score >= node.beta {
            self.judge_opponents_move(node, penalty(node.depth) / 2);
        }
    }

    #[inline(always)]
    fn update_quiet(&mut self, position: &Position, context: &QuietContext<'_>, mv: Move, bonus: i32) {
        self.histories.update_butterfly(Butterfly::new(position, context.threats.all, mv), bonus);
        self.histories.update_continuations(PieceTo::of(position, mv), context.recent, bonus);
    }

    /// Post-LMR bonus: the node's reduced move held up at its full depth.
    #[inline(always)]
    pub fn give_post_lmr_bonus(&mut self, node: &Node<'_>, depth: Depth) {
        let (played, recent) = (self.frame(node).played, self.recent_moves(node.ply));
        self.histories.update_continuations(played, recent, bonus(depth) * second_look_bonus_percent() / 100);
    }

    /// The TT has refuted the opponent's last move.
    #[inline(always)]
    pub fn update_after_tt_cutoff(&mut self, node: &Node<'_>) {
        if self.parent(node).move_number <= 2 {
            self.judge_opponents_move(node, penalty(node.depth) * table_cutoff_penalty_percent() / 100);
        }
    }

    /// Static evaluation history: the opponent's last move, if quiet, earns what it gained.
    #[inline(always)]
    pub fn update_by_eval_swing(&mut self, node: &Node<'_>, opponent_gain: i32) {
        if let Some(index) = self.parent(node).butterfly {
            self.histories.update_butterfly(
                index,
                (opponent_gain * eval_swing_weight()).clamp(-eval_swing_penalty_max(), eval_swing_bonus_max()),
            );
        }
    }

    /// Prior countermove update: the opponent's last move, if quiet, earns a bonus when we found no answer and a
    /// penalty when we refuted it.
    #[inline(always)]
    fn judge_opponents_move(&mut self, node: &Node<'_>, bonus: i32) {
        let parent = *self.parent(node);
        if let Some(index) = parent.butterfly {
            let recent = self.recent_moves(node.ply - 1);
            self.histories.update_butterfly(index, bonus);
            self.histories.update_continuations(parent.played, recent, bonus);
        }
    }

    /// Correction history learns only from quiet results whose bound shows that the evaluation was wrong.
    #[inline(always)]
    pub fn update_corrections(&mut self, node: &Node<'_>, bound: Bound) {
        let is_tactical = node.position.in_check() || node.best_move.is_some_and(|mv| node.position.is_noisy(mv));
        if !is_tactical && bound.settles(node.best_score, node.eval) {
            let recent = self.recent_moves(node.ply);
            self.histories.corrections.update(node.position, recent, node.depth, node.best_score - node.eval);
        }
    }
}

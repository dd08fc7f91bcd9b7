//! The staged move picker. It hands out a position's moves best first, generating each group only when it is reached.

use arrayvec::ArrayVec;

use super::{
    history::Histories,
    ranking::{self, QuietContext, Ranked},
    tunables::*,
};
use crate::{
    chess::{MAX_MOVES, Move, Noisy, PieceKind, Position},
    sys::simd::Simd,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct Picker<'a> {
    stage: Stage,
    tt_move: Option<Move>,
    /// `None` when quiet moves are not wanted, or no longer.
    quiets: Option<QuietContext<'a>>,
    wants_only_checks: bool,
    /// With a threshold, captures that fail it are dropped. Without, losing captures come last.
    see_threshold: Option<i32>,
    /// The postponed captures lie at the front of `moves`, and the moves still to be ranked behind them.
    postponed: usize,
    next_postponed: usize,
    usual_score: i32,
    /// How far the last quiet move ranks above the usual, on the scale of the histories.
    pub merit: i32,
    moves: ArrayVec<Ranked, MAX_MOVES>,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    fn new(tt_move: Option<Move>, quiets: Option<QuietContext<'a>>, see_threshold: Option<i32>) -> Self {
        let (stage, moves) = (Stage::TtMove, ArrayVec::new());
        Self {
            stage,
            tt_move,
            quiets,
            wants_only_checks: false,
            see_threshold,
            postponed: 0,
            next_postponed: 0,
            usual_score: 0,
            merit: 0,
            moves,
        }
    }

    /// Every legal move. The TT move must be legal.
    #[inline(always)]
    pub fn all(tt_move: Option<Move>, quiets: QuietContext<'a>) -> Self {
        Self::new(tt_move, Some(quiets), None)
    }

    /// The TT move, then the noisy moves whose exchange reaches `threshold`.
    #[inline(always)]
    pub fn noisy(tt_move: Option<Move>, threshold: i32) -> Self {
        Self::new(tt_move, None, Some(threshold))
    }

    /// Turns an unused picker of noisy moves into one of all moves, in place.
    #[inline(always)]
    pub fn widen_to_all(&mut self, quiets: QuietContext<'a>) {
        (self.quiets, self.see_threshold) = (Some(quiets), None);
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.quiets = None;
    }

    /// The same, but sound checks still come, and so does the killer.
    #[inline(always)]
    pub fn skip_quiets_but_checks(&mut self) {
        self.wants_only_checks = true;
        if self.stage != Stage::Quiet {
            return;
        }
        let mut kept = self.postponed;
        for index in self.postponed..self.moves.len() {
            self.moves[kept] = self.moves[index];
            kept += usize::from(self.moves[kept].is_sound_check());
        }
        self.moves.truncate(kept);
    }

    #[inline(always)]
    pub fn has_quiets_to_rank(&self) -> bool {
        self.stage < Stage::Quiet && !self.wants_only_checks
    }

    /// Whether the last move handed out was the TT move or a capture that holds its material.
    #[inline(always)]
    pub fn is_in_good_noisy(&self) -> bool {
        self.stage <= Stage::GoodNoisy
    }

    pub fn next(&mut self, simd: impl Simd, position: &Position, histories: &Histories) -> Option<Move> {
        simd.enable(
            #[inline(always)]
            || self.advance(simd, position, histories),
        )
    }

    #[inline(always)]
    fn advance(&mut self, simd: impl Simd, position: &Position, histories: &Histories) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            position.generate::<Noisy>(&mut |mv| self.moves.push(Ranked::new(mv)));
            ranking::rank_noisy(&mut self.moves, position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position, histories) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.stage < Stage::BadNoisy
            && let Some(context) = &self.quiets
        {
            let killer = context.killer;
            if self.stage == Stage::Killer {
                self.stage = Stage::GenerateQuiet;
                if let Some(killer) = killer
                    && Some(killer) != self.tt_move
                    && !position.is_noisy(killer)
                    && position.is_legal(killer)
                {
                    self.merit = killer_merit();
                    return Some(killer);
                }
            }
            if self.stage == Stage::GenerateQuiet {
                self.stage = Stage::Quiet;
                let first = self.moves.len();
                position.generate_quiets(context.threats.all, &mut |mv| self.moves.push(Ranked::new(mv)));
                if self.wants_only_checks {
                    let checks = context.rank_checks(&mut self.moves[first..], position, histories);
                    self.moves.truncate(first + checks);
                } else {
                    self.usual_score = context.rank(simd, &mut self.moves[first..], position, histories);
                }
            }
            while let Some(best) = self.take_best() {
                if best.get() != self.tt_move && best.get() != killer {
                    self.merit = best.score() - self.usual_score;
                    return best.get();
                }
            }
        }
        self.stage = Stage::BadNoisy;
        let postponed = self.moves[..self.postponed].get(self.next_postponed)?;
        self.next_postponed += 1;
        postponed.get()
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position, histories: &Histories) -> Option<Move> {
        while let Some(mv) = self.take_best().and_then(Ranked::get) {
            if Some(mv) == self.tt_move {
                continue;
            }
            let threshold = match self.see_threshold {
                Some(threshold) => threshold,
                None => -histories.noisy(position, mv) / good_capture_history_divisor(),
            };
            let underpromotes = mv.promotion().is_some_and(|piece| piece != PieceKind::Queen);
            if !underpromotes && position.see_reaches(mv, threshold) {
                return Some(mv);
            }
            if self.see_threshold.is_none() {
                let last = self.moves.len();
                self.moves.push(Ranked::new(mv));
                self.moves.swap(self.postponed, last);
                self.postponed += 1;
            }
        }
        None
    }

    /// One pass of a bubble sort, which has no branch to mispredict.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        if self.moves.len() <= self.postponed {
            return None;
        }
        let mut best = self.moves.pop()?;
        for other in &mut self.moves[self.postponed..] {
            (*other, best) = (Ranked(best.0.min(other.0)), Ranked(best.0.max(other.0)));
        }
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{eval::AuxiliaryNets, search::statistic::PieceTo, sys::simd::dispatch};

    #[test]
    fn the_sound_checks_alone_remain_whether_quiets_are_skipped_before_or_after_they_are_ranked() {
        let histories = bytemuck::zeroed_box::<Histories>();
        // The bishop supports g7 and h8. The checks on e6, f8 and h7 lose the queen.
        let position: Position = "4r1k1/8/7Q/8/8/8/1B6/K7 w - - 0 1".parse().unwrap();
        let context =
            QuietContext { killer: None, recent: [PieceTo::NONE; 3], threats: position.threats(), policy: None };
        for moves_before in [0, 1] {
            let (mut picker, mut picked) = (Picker::all(None, context), Vec::new());
            loop {
                if picked.len() == moves_before {
                    picker.skip_quiets_but_checks();
                }
                let Some(mv) = dispatch!(|simd| picker.next(simd, &position, &histories)) else { break };
                picked.push(mv.to().to_string());
            }
            picked.sort();
            assert_eq!(picked, ["g5", "g6", "g7", "h8"]);
        }
    }

    #[test]
    fn each_legal_move_comes_once_whatever_the_tt_move_and_the_killer() {
        let (mut random, histories) = (fastrand::Rng::with_seed(1), bytemuck::zeroed_box::<Histories>());
        let policy = AuxiliaryNets::embedded().unwrap().policy;
        for fen in include_str!("../bench.epd").lines() {
            let (mut position, mut earlier): (Position, _) = (fen.parse().unwrap(), [None; 2]);
            while let Some(played) = random.choice(position.move_list()).filter(|_| position.plies_to_spare() > 70) {
                let mut legal = position.legal_moves();
                let [tt_move, own_move] = [(); 2].map(|()| random.choice(legal.clone()).filter(|_| random.bool()));
                let (killer, policy) = (own_move.or(earlier[0]), random.bool().then_some(&*policy));
                let context = QuietContext { killer, recent: [PieceTo::NONE; 3], threats: position.threats(), policy };
                let mut picker = Picker::all(tt_move, context);
                let mut picked: Vec<Move> =
                    std::iter::from_fn(|| dispatch!(|simd| picker.next(simd, &position, &histories))).collect();
                assert!(tt_move.is_none_or(|mv| mv == picked[0]));
                [&mut picked, &mut legal].into_iter().for_each(|moves| moves.sort_by_key(|mv| mv.bits()));
                assert_eq!(picked, legal, "{position}");
                earlier = [earlier[1], Some(played)];
                position.play_unchecked(played);
            }
        }
    }
}

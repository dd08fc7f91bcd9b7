//! Hands out a position's moves best first, generating each group only when it is reached.

use arrayvec::ArrayVec;

use super::{
    history::{Histories, PieceTo, RecentMoves, Route},
    tunables::*,
};
use crate::{
    chess::{Bitboard, MAX_MOVES, Move, Noisy, PieceKind, Position, Threats, attacks},
    sys::simd::Simd,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// A move in the low half and its rank in the high half, so that comparing two is one instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    /// Scores lose their two lowest bits, and must lie within ±131,000.
    #[inline(always)]
    fn new(mv: Move, score: i32) -> Self {
        Self((score >> 2) << 16 | i32::from(mv.bits()))
    }

    #[inline(always)]
    fn get(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }
}

/// What the order of the quiet moves depends on.
#[derive(Clone, Copy)]
pub struct QuietContext {
    pub killer: Option<Move>,
    pub recent: RecentMoves,
    pub threats: Threats,
}

pub struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    /// `None` when quiet moves are not wanted, or no longer.
    quiets: Option<QuietContext>,
    /// With a threshold, captures that fail it are dropped. Without, losing captures come last.
    exchange_threshold: Option<i32>,
    /// The postponed captures lie at the front of `moves`, and the moves still to be ranked behind them.
    postponed: usize,
    next_postponed: usize,
    moves: ArrayVec<Ranked, MAX_MOVES>,
}

impl Picker {
    #[inline(always)]
    fn new(table_move: Option<Move>, quiets: Option<QuietContext>, exchange_threshold: Option<i32>) -> Self {
        let (stage, moves) = (Stage::TableMove, ArrayVec::new());
        Self { stage, table_move, quiets, exchange_threshold, postponed: 0, next_postponed: 0, moves }
    }

    /// Every legal move. The table move must be legal.
    #[inline(always)]
    pub fn all(table_move: Option<Move>, quiets: QuietContext) -> Self {
        Self::new(table_move, Some(quiets), None)
    }

    /// The table move, then the noisy moves whose exchange reaches `threshold`.
    #[inline(always)]
    pub fn noisy(table_move: Option<Move>, threshold: i32) -> Self {
        Self::new(table_move, None, Some(threshold))
    }

    /// Turns an unused picker of noisy moves into one of all moves, in place.
    #[inline(always)]
    pub fn widen_to_all(&mut self, quiets: QuietContext) {
        (self.quiets, self.exchange_threshold) = (Some(quiets), None);
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.quiets = None;
    }

    /// Whether the last move handed out was the table move or a capture that holds its material.
    #[inline(always)]
    pub fn is_in_good_noisy(&self) -> bool {
        self.stage <= Stage::GoodNoisy
    }

    pub fn next(&mut self, simd: impl Simd, position: &Position, histories: &Histories) -> Option<Move> {
        simd.enable(
            #[inline(always)]
            || self.advance(position, histories),
        )
    }

    #[inline(always)]
    fn advance(&mut self, position: &Position, histories: &Histories) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.rank_noisy(position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position, histories) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if let Some(context) = self.quiets.filter(|_| self.stage < Stage::BadNoisy) {
            if self.stage == Stage::Killer {
                self.stage = Stage::GenerateQuiet;
                if let Some(killer) = context.killer
                    && context.killer != self.table_move
                    && !position.is_noisy(killer)
                    && position.is_legal(killer)
                {
                    return Some(killer);
                }
            }
            if self.stage == Stage::GenerateQuiet {
                self.stage = Stage::Quiet;
                self.rank_quiets(position, histories, context);
            }
            while let Some(mv) = self.take_best() {
                if Some(mv) != self.table_move && Some(mv) != context.killer {
                    return Some(mv);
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
        while let Some(mv) = self.take_best() {
            if Some(mv) == self.table_move {
                continue;
            }
            let threshold = match self.exchange_threshold {
                Some(threshold) => threshold,
                None => -histories.noisy(position, mv) / good_capture_history_divisor(),
            };
            let underpromotes = mv.promotion().is_some_and(|piece| piece != PieceKind::Queen);
            if !underpromotes && position.exchange_reaches(mv, threshold) {
                return Some(mv);
            }
            if self.exchange_threshold.is_none() {
                let last = self.moves.len();
                self.moves.push(Ranked::new(mv, 0));
                self.moves.swap(self.postponed, last);
                self.postponed += 1;
            }
        }
        None
    }

    /// One pass of a bubble sort, which has no branch to mispredict.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        if self.moves.len() <= self.postponed {
            return None;
        }
        let mut best = self.moves.pop()?;
        for other in &mut self.moves[self.postponed..] {
            (*other, best) = (Ranked(best.0.min(other.0)), Ranked(best.0.max(other.0)));
        }
        best.get()
    }

    #[inline(always)]
    fn rank_noisy(&mut self, position: &Position, histories: &Histories) {
        position.generate::<Noisy>(&mut |mv| self.moves.push(Ranked::new(mv, 0)));
        for ranked in &mut self.moves {
            let Some(mv) = ranked.get() else { continue };
            *ranked = Ranked::new(mv, 16 * position.material_gain(mv) + histories.noisy(position, mv));
        }
    }

    #[inline(always)]
    fn rank_quiets(&mut self, position: &Position, histories: &Histories, context: QuietContext) {
        let first = self.moves.len();
        position.generate_quiets(context.threats.all, &mut |mv| self.moves.push(Ranked::new(mv, 0)));

        let countermove = histories.countermove(context.recent[0]);
        let tactics = Tactics::new(position, context.threats);
        for ranked in &mut self.moves[first..] {
            let Some(mv) = ranked.get() else { continue };
            let route = Route::new(position, context.threats.all, mv);
            let score = histories.quiet(route, PieceTo::of(position, mv), context.recent)
                + countermove_bonus() * i32::from(Some(mv) == countermove)
                + tactics.bonus(position.mover(mv).kind(), mv);
            *ranked = Ranked::new(mv, score);
        }
    }
}

/// For each kind of piece, where it would give a safe check and where something cheaper attacks it.
struct Tactics {
    checks: [Bitboard; 6],
    dangers: [Bitboard; 6],
}

impl Tactics {
    #[inline(always)]
    fn new(position: &Position, Threats { by_pawns, up_to_minors, up_to_rooks, all }: Threats) -> Self {
        let (them, occupied) = (!position.side_to_move(), position.occupied());
        let king = position.king(them);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let none = Bitboard::EMPTY;
        let checks = [attacks::pawn(them, king), attacks::knight(king), diagonal, straight, diagonal | straight, none];
        Self {
            checks: checks.map(|squares| squares & !all),
            dangers: [none, by_pawns, by_pawns, up_to_minors, up_to_rooks, none],
        }
    }

    #[inline(always)]
    fn bonus(&self, kind: PieceKind, mv: Move) -> i32 {
        let danger = self.dangers[kind];
        let escape = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
        threat_bonus() * escape + check_bonus() * i32::from(self.checks[kind].contains(mv.to()))
    }
}

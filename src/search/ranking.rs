//! Move ordering: MVV and capture history for noisy moves; histories, checks, and the policy or each
//! move's prospects for quiet ones.

use super::{
    history::{Butterfly, Histories},
    statistic::{PieceTo, RecentMoves},
    tunables::*,
};
use crate::{
    chess::{Bitboard, Move, PieceKind, Position, Threats},
    eval::{Prospects, policy::Policy},
    sys::simd::Simd,
};

/// A check that loses no more than this in the exchange is sound.
const SOUND_CHECK_SEE: i32 = -75;

/// A move's score, whether it is a sound check and the move itself, highest bits first, so that comparing two is one
/// instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(pub i64);

impl Ranked {
    #[inline(always)]
    pub fn new(mv: Move) -> Self {
        Self(mv.bits().into())
    }

    #[inline(always)]
    fn set_score(&mut self, score: i32, is_sound_check: bool) {
        self.0 |= i64::from(score) << 33 | i64::from(is_sound_check) << 32;
    }

    #[inline(always)]
    pub fn is_sound_check(self) -> bool {
        self.0 >> 32 & 1 != 0
    }

    #[inline(always)]
    pub fn get(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub fn score(self) -> i32 {
        (self.0 >> 33) as i32
    }
}

/// What the order of the quiet moves depends on.
#[derive(Clone, Copy)]
pub struct QuietContext<'a> {
    pub killer: Option<Move>,
    pub recent: RecentMoves,
    pub threats: Threats,
    pub policy: Option<&'a Policy>,
}

#[inline(always)]
pub fn rank_noisy(moves: &mut [Ranked], position: &Position, histories: &Histories) {
    for ranked in moves {
        let Some(mv) = ranked.get() else { continue };
        ranked.set_score(16 * position.material_gain(mv) + histories.noisy(position, mv), false);
    }
}

impl QuietContext<'_> {
    /// Returns the score that counts as usual here.
    #[inline(always)]
    pub fn rank(self, simd: impl Simd, moves: &mut [Ranked], position: &Position, histories: &Histories) -> i32 {
        if let Some(policy) = self.policy {
            return self.rank_by_policy(simd, moves, position, histories, policy);
        }
        let (countermove, prospects) = (histories.countermove(self.recent[0]), Prospects::new(position, self.threats));
        let (us, mut threatens) = (position.side_to_move(), prospects.threatens);
        // A pawn on the sixth or seventh rank is a threat in itself.
        threatens[PieceKind::Pawn] |= Bitboard::relative_rank(us, 4).ahead(us);
        for ranked in moves {
            let Some(mv) = ranked.get() else { continue };
            let kind = position.mover(mv).kind();
            let checks_soundly = self.checks_soundly(position, &prospects.checks, mv);
            let tactics = threat_bonus() * i32::from(prospects.lost_standing[kind].contains(mv.from()))
                - hanging_penalty() * i32::from(!checks_soundly & prospects.lost_arriving[kind].contains(mv.to()))
                + attack_bonus() * i32::from(threatens[kind].contains(mv.to()))
                + check_bonus() * i32::from(checks_soundly);
            ranked.set_score(self.experience(position, histories, mv, countermove) + tactics, checks_soundly);
        }
        0
    }

    /// Ranks the sound checks alone, gathers them at the front, and returns their number.
    #[inline(always)]
    pub fn rank_checks(&self, moves: &mut [Ranked], position: &Position, histories: &Histories) -> usize {
        let (checks, mut kept) = (position.checking_squares(), 0);
        for index in 0..moves.len() {
            if let Some(mv) = moves[index].get()
                && self.checks_soundly(position, &checks, mv)
            {
                moves[kept] = Ranked::new(mv);
                moves[kept].set_score(self.experience(position, histories, mv, None) + check_bonus(), true);
                kept += 1;
            }
        }
        kept
    }

    #[inline(never)]
    fn rank_by_policy(
        &self,
        simd: impl Simd,
        moves: &mut [Ranked],
        position: &Position,
        histories: &Histories,
        policy: &Policy,
    ) -> i32 {
        simd.enable(
            #[inline(always)]
            || {
                let quiets = moves.iter().map_while(|ranked| ranked.get());
                let logits = histories.policy_cache.logits(simd, policy, position, self.threats, quiets);
                let (countermove, checks) = (histories.countermove(self.recent[0]), position.checking_squares());
                let (mut highest, mut total) = (i16::MIN, 0);
                for (ranked, &logit) in moves.iter_mut().zip(&logits) {
                    let Some(mv) = ranked.get() else { continue };
                    (highest, total) = (highest.max(logit), total + i32::from(logit));
                    let experience = self.experience(position, histories, mv, countermove);
                    let checks_soundly = self.checks_soundly(position, &checks, mv);
                    let prior =
                        policy_order_weight() * i32::from(logit) + policy_check_bonus() * i32::from(checks_soundly);
                    ranked.set_score(experience + prior, checks_soundly);
                }
                let mean = total / moves.len().max(1) as i32;
                policy_order_weight() * (mean + (i32::from(highest) - mean) * policy_usual_percent() / 100)
            },
        )
    }

    /// SEE knows that the king cannot take a supported piece, which is how most mates look.
    #[inline(always)]
    fn checks_soundly(&self, position: &Position, checks: &[Bitboard; 6], mv: Move) -> bool {
        checks[position.mover(mv).kind()].contains(mv.to())
            && (!self.threats.all.contains(mv.to()) || position.see_reaches(mv, SOUND_CHECK_SEE))
    }

    #[inline(always)]
    fn experience(&self, position: &Position, histories: &Histories, mv: Move, countermove: Option<Move>) -> i32 {
        histories.quiet(Butterfly::new(position, self.threats.all, mv), PieceTo::of(position, mv), self.recent)
            + countermove_bonus() * i32::from(Some(mv) == countermove)
    }
}

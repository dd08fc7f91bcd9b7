//! The scores by which moves are ordered.

use super::{
    history::{Histories, PieceTo, RecentMoves, Route},
    tunables::*,
};
use crate::{
    chess::{Move, Position, Threats},
    eval::{
        compact::{Hidden, UNIT},
        policy::{Policy, Scene},
    },
    sys::simd::Simd,
};

/// A factor of e in a move's chance.
pub const LOGIT: i32 = 252;
const _: () = assert!(UNIT % LOGIT == 0);

/// A move's score, its logit and the move itself, highest bits first, so that comparing two is one instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(pub i64);

impl Ranked {
    #[inline(always)]
    pub fn new(mv: Move) -> Self {
        Self(mv.bits().into())
    }

    #[inline(always)]
    fn set_score(&mut self, score: i32, logit: i16) {
        self.0 |= i64::from(score) << 32 | i64::from(logit as u16) << 16;
    }

    #[inline(always)]
    pub fn get(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub fn logit(self) -> i32 {
        i32::from((self.0 >> 16) as i16)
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
        ranked.set_score(16 * position.material_gain(mv) + histories.noisy(position, mv), 0);
    }
}

impl QuietContext<'_> {
    /// Returns the logit that counts as usual here.
    #[inline(always)]
    pub fn rank(&self, simd: impl Simd, moves: &mut [Ranked], position: &Position, histories: &Histories) -> i32 {
        if let Some(policy) = self.policy {
            return self.rank_by_policy(simd, moves, position, histories, policy);
        }
        let countermove = histories.countermove(self.recent[0]);
        let (checks, dangers) = (position.checking_squares(), self.threats.by_cheaper());
        for ranked in moves {
            let Some(mv) = ranked.get() else { continue };
            let kind = position.mover(mv).kind();
            let escape = i32::from(dangers[kind].contains(mv.from())) - i32::from(dangers[kind].contains(mv.to()));
            let checks_safely = (checks[kind] & !self.threats.all).contains(mv.to());
            let tactics = threat_bonus() * escape + check_bonus() * i32::from(checks_safely);
            ranked.set_score(self.experience(position, histories, mv, countermove) + tactics, 0);
        }
        0
    }

    #[inline(never)]
    fn rank_by_policy(
        &self,
        simd: impl Simd,
        moves: &mut [Ranked],
        position: &Position,
        histories: &Histories,
        Policy(net): &Policy,
    ) -> i32 {
        simd.enable(
            #[inline(always)]
            || {
                let (scene, mut hidden) = (Scene::new(position, self.threats), Hidden::default());
                net.activate(&scene.inputs(), &mut hidden);
                let countermove = histories.countermove(self.recent[0]);
                let (mut highest, mut total) = (i16::MIN, 0);
                for ranked in &mut *moves {
                    let Some(mv) = ranked.get() else { continue };
                    let logit = (net.output(simd, &hidden, scene.quiet_outputs(mv)) / (UNIT / LOGIT)) as i16;
                    (highest, total) = (highest.max(logit), total + i32::from(logit));
                    let experience = self.experience(position, histories, mv, countermove);
                    ranked.set_score(experience + policy_order_weight() * i32::from(logit), logit);
                }
                let mean = total / moves.len().max(1) as i32;
                mean + (i32::from(highest) - mean) * policy_usual_percent() / 100
            },
        )
    }

    #[inline(always)]
    fn experience(&self, position: &Position, histories: &Histories, mv: Move, countermove: Option<Move>) -> i32 {
        histories.quiet(Route::new(position, self.threats.all, mv), PieceTo::of(position, mv), self.recent)
            + countermove_bonus() * i32::from(Some(mv) == countermove)
    }
}

//! Playing weakly on purpose: fewer nodes, and an evaluation that misjudges each position a little.
//!
//! The choice is among the moves that the policy finds plausible, so that the mistakes look natural.

use crate::{
    chess::{Color, Move, Position},
    eval::policy::Policy,
    opening_names,
    search::{Limits, Noise},
};

/// The rating of each level from 0, as `tools/rate_levels.py` measured it.
const RATINGS: [u32; 20] = [
    1060, 1090, 1120, 1180, 1240, 1370, 1490, 1630, 1770, 1930, 2090, 2250, 2420, 2560, 2690, 2800, 2910, 2980, 3050,
    3130,
];

const NODES_AT_LEVEL_ZERO: f64 = 12.0;
const NODE_GROWTH: f64 = 1.5;
const NOISE_AT_LEVEL_ZERO: f64 = 1500.0;
const NOISE_DECAY: f64 = 0.84;
/// A move is plausible from about this share of the likeliest move's chance.
const PLAUSIBLE_AT_LEVEL_ZERO: f64 = 0.04;
const PLAUSIBLE_DECAY: f64 = 0.85;
/// Above this level, the named openings would be a handicap of their own.
const LAST_LEVEL_WITH_OPENINGS: f64 = 12.0;
/// From about 1600, people have learnt how to win a pawn ending and how to mate, and play those far above their level.
const FIRST_LEVEL_WITH_TECHNIQUE: f64 = 6.5;
const LEVEL_OF_TECHNIQUE: f64 = 14.0;

/// A level of play below full strength. It may lie between two whole levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handicap {
    level: f64,
}

impl Handicap {
    pub const FULL_SKILL: usize = RATINGS.len();
    pub const MIN_ELO: u32 = RATINGS[0];
    pub const MAX_ELO: u32 = RATINGS[RATINGS.len() - 1];

    /// `None` for full strength.
    pub fn of_skill(level: usize) -> Option<Self> {
        (level < Self::FULL_SKILL).then_some(Self { level: level as f64 })
    }

    pub fn of_elo(elo: u32) -> Self {
        let elo = elo.clamp(Self::MIN_ELO, Self::MAX_ELO);
        let above = RATINGS.partition_point(|&rating| rating < elo).max(1);
        let shortfall = f64::from(RATINGS[above] - elo) / f64::from(RATINGS[above] - RATINGS[above - 1]);
        Self { level: above as f64 - shortfall }
    }

    pub(super) fn in_position(self, position: &Position) -> Self {
        let is_technique = Color::BOTH.iter().all(|&side| position.non_pawn_material(side).is_empty())
            || position.has_bare_king(!position.side_to_move());
        let has_learnt_it = is_technique && self.level >= FIRST_LEVEL_WITH_TECHNIQUE;
        Self { level: if has_learnt_it { self.level.max(LEVEL_OF_TECHNIQUE) } else { self.level } }
    }

    /// Each line of several gets the nodes of one, and may start with any move.
    pub(super) fn restrict(self, limits: &mut Limits, position: &Position, policy: &Policy) {
        let nodes = (NODES_AT_LEVEL_ZERO * NODE_GROWTH.powf(self.level) * limits.lines.max(1) as f64) as u64;
        limits.soft_nodes = Some(limits.soft_nodes.map_or(nodes, |wanted| wanted.min(nodes)));
        if limits.lines <= 1 && limits.search_moves.is_empty() && limits.mate.is_none() {
            let by_heart = self.opening_move(position).map(|mv| vec![mv]);
            limits.search_moves = by_heart.unwrap_or_else(|| self.plausible_moves(position, policy));
        }
    }

    /// A better player knows longer lines.
    fn opening_move(self, position: &Position) -> Option<Move> {
        let is_known =
            self.level <= LAST_LEVEL_WITH_OPENINGS && f64::from(position.fullmove_number()) <= 3.0 + self.level / 2.0;
        is_known.then(|| opening_names::usual_move(position, &mut fastrand::Rng::new())).flatten()
    }

    /// The highest level leaves no move out, and no level leaves out a mate.
    fn plausible_moves(self, position: &Position, policy: &Policy) -> Vec<Move> {
        let highest = (Self::FULL_SKILL - 1) as f64;
        let share = PLAUSIBLE_AT_LEVEL_ZERO * (PLAUSIBLE_DECAY.powf(self.level) - PLAUSIBLE_DECAY.powf(highest));
        let chances = policy.chances(position);
        let plausible =
            chances.iter().filter(|&&(mv, chance)| chance >= share * chances[0].1 || position.after(mv).is_checkmate());
        plausible.map(|&(mv, _)| mv).collect()
    }

    /// Different for each search, so that games do not repeat.
    pub(super) fn noise(self) -> Noise {
        Noise { amplitude: (NOISE_AT_LEVEL_ZERO * NOISE_DECAY.powf(self.level)) as i32, seed: fastrand::u64(..) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::AuxiliaryNets;

    #[test]
    fn the_lowest_level_leaves_out_the_unlikeliest_move_but_never_a_mate() {
        let policy = AuxiliaryNets::embedded().unwrap().policy;
        let plausible = |level, position| Handicap::of_skill(level).unwrap().plausible_moves(position, &policy);
        let position: Position = "8/3Q2pk/p6p/6b1/P3pqP1/1PP5/2K5/8 b - - 2 37".parse().unwrap();
        let (chances, mate) = (policy.chances(&position), position.parse_uci_move("f4c1").unwrap());
        let (unlikeliest, _) = chances.iter().rfind(|(mv, _)| !position.after(*mv).is_checkmate()).unwrap();
        assert!(position.after(mate).is_checkmate() && plausible(0, &position).contains(&mate));
        assert!(!plausible(0, &position).contains(unlikeliest) && plausible(19, &position).len() == chances.len());
    }

    #[test]
    fn a_higher_rating_is_a_higher_level_and_the_measured_ones_are_whole() {
        assert!(
            (Handicap::MIN_ELO..Handicap::MAX_ELO)
                .all(|elo| Handicap::of_elo(elo).level < Handicap::of_elo(elo + 1).level)
        );
        for (level, elo) in RATINGS.into_iter().enumerate() {
            assert_eq!(Some(Handicap::of_elo(elo)), Handicap::of_skill(level));
        }
    }
}

//! The score of each pairing, and what it says about the difference in strength.

use std::{
    collections::BTreeMap,
    f64::consts::{LN_10, SQRT_2},
};

use super::{
    Match, Sprt,
    sprt::{NORMALISED_ELO_SCALE, moments},
};
use crate::{
    chess::{Color, GameResult},
    ratings::Z_95,
};

#[derive(Clone, Debug)]
pub struct Crosstable {
    /// In the order of the match's.
    pub pairings: Vec<Standings>,
}

impl Crosstable {
    pub fn new(rules: &Match) -> Self {
        Self { pairings: vec![Standings::default(); rules.pairings.len()] }
    }

    fn pairing_of(&self, game: u64) -> usize {
        (game / 2 % self.pairings.len() as u64) as usize
    }

    pub fn add(&mut self, game: u64, result: GameResult, forfeited_by: Option<Color>) {
        let pairing = self.pairing_of(game);
        self.pairings[pairing].add(game, result, forfeited_by);
    }

    pub fn has_game(&self, game: u64) -> bool {
        self.pairings[self.pairing_of(game)].has_game(game)
    }

    pub fn games(&self) -> u64 {
        self.pairings.iter().map(Standings::games).sum()
    }

    /// An SPRT is between two engines.
    pub fn is_decided(&self, sprt: Option<Sprt>) -> bool {
        sprt.is_some_and(|sprt| sprt.verdict(self.pairings[0].pairs).is_some())
    }
}

/// Of one pairing, from its first contestant's view.
#[derive(Clone, Debug, Default)]
pub struct Standings {
    /// By game.
    half_points: BTreeMap<u64, u8>,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// Finished pairs by their half points, 0 to 4.
    pub pairs: [u64; 5],
    /// The level pairs that were two draws, and not a win and a loss.
    pub double_draws: u64,
    /// By contestant.
    pub forfeits: [u64; 2],
}

/// A value with half of its 95% interval. After few or one-sided games, either can be infinite or undefined.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
    /// Where there is no error, the end of the interval that is nearer to zero.
    pub bound: Option<f64>,
}

fn logistic_elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

impl Standings {
    pub fn add(&mut self, game: u64, result: GameResult, forfeited_by: Option<Color>) {
        if self.has_game(game) {
            return;
        }
        let half_points = result.half_points(Color::BOTH[(game % 2) as usize]);
        self.half_points.insert(game, half_points);
        self.results[usize::from(half_points)] += 1;
        if let Some(&other) = self.half_points.get(&(game ^ 1)) {
            self.pairs[usize::from(half_points + other)] += 1;
            self.double_draws += u64::from(half_points == 1 && other == 1);
        }
        forfeited_by.into_iter().for_each(|side| self.forfeits[(game % 2) as usize ^ side as usize] += 1);
    }

    pub fn has_game(&self, game: u64) -> bool {
        self.half_points.contains_key(&game)
    }

    /// Each game's number and result.
    pub fn each_game(&self) -> impl Iterator<Item = (u64, GameResult)> {
        let for_white = |game: u64, half_points: u8| if game.is_multiple_of(2) { half_points } else { 2 - half_points };
        self.half_points
            .iter()
            .map(move |(&game, &points)| (game, GameResult::ALL[usize::from(for_white(game, points))]))
    }

    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.results[2] as f64 + self.results[1] as f64 / 2.0
    }

    /// The mean score of a pair, the deviation of one pair, and the error of the mean.
    fn score(&self) -> (f64, f64, f64) {
        let count = self.pairs.iter().sum::<u64>() as f64;
        let (mean, variance) = moments(self.pairs.map(|pairs| pairs as f64 / count));
        (mean, variance.sqrt(), (variance / count).sqrt())
    }

    pub fn elo(&self) -> Estimate {
        let (mean, _, error) = self.score();
        let error = (logistic_elo(mean + Z_95 * error) - logistic_elo(mean - Z_95 * error)) / 2.0;
        // Wilson's interval stays between a score of 0 and 1, however lopsided the result.
        let weight = Z_95 * Z_95 / self.pairs.iter().sum::<u64>() as f64;
        let reach = (weight * (mean * (1.0 - mean) + weight / 4.0)).sqrt().copysign(mean - 0.5);
        let bound = logistic_elo((mean + weight / 2.0 - reach) / (1.0 + weight));
        Estimate {
            value: logistic_elo(mean),
            error,
            bound: Some(bound).filter(|it| it.is_finite() && !error.is_finite()),
        }
    }

    /// The same with half a lost and half a won pair added, so that few or one-sided games give a finite, wide estimate.
    pub fn finite_elo(&self) -> Estimate {
        let count = self.pairs.iter().sum::<u64>() as f64 + 1.0;
        let (mean, variance) =
            moments(std::array::from_fn(|bin| (self.pairs[bin] as f64 + [0.5, 0.0, 0.0, 0.0, 0.5][bin]) / count));
        let slope = 400.0 / LN_10 / (mean * (1.0 - mean));
        Estimate { value: logistic_elo(mean), error: Z_95 * slope * (variance / count).sqrt(), bound: None }
    }

    pub fn normalised_elo(&self) -> Estimate {
        let (mean, deviation, _) = self.score();
        let value = if mean == 0.5 { 0.0 } else { (mean - 0.5) / deviation * NORMALISED_ELO_SCALE };
        let error = Z_95 * NORMALISED_ELO_SCALE / (self.pairs.iter().sum::<u64>() as f64).sqrt();
        Estimate { value, error, bound: None }
    }

    pub fn likelihood_of_superiority(&self) -> f64 {
        let (mean, _, error) = self.score();
        if mean == 0.5 { 0.5 } else { (1.0 + libm::erf((mean - 0.5) / error / SQRT_2)) / 2.0 }
    }
}

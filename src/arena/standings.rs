//! The score of a match, and what it says about the difference in strength. All is from the first contestant's view.

use std::{
    collections::BTreeMap,
    f64::consts::{LN_10, SQRT_2},
};

use crate::{chess::Color, data::GameResult};

/// Standard deviations on each side of a 95% interval.
const Z_95: f64 = 1.959_964;
/// Normalised Elo for each standard deviation by which a pair's score lies above a half.
pub const NORMALISED_ELO_SCALE: f64 = 800.0 / LN_10 / SQRT_2;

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

/// A value with half of its 95% interval. Either can be infinite or undefined after few or one-sided games.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// The mean and variance of a pair's score from 0 to 1, given the probability of each number of half points.
pub fn moments(probabilities: [f64; 5]) -> (f64, f64) {
    let expect =
        |value: &dyn Fn(f64) -> f64| (0..5).map(|bin| probabilities[bin] * value(bin as f64 / 4.0)).sum::<f64>();
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)))
}

fn logistic_elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

impl Standings {
    pub fn add(&mut self, game: u64, result: GameResult, forfeited_by: Option<usize>) {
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
        forfeited_by.into_iter().for_each(|contestant| self.forfeits[contestant] += 1);
    }

    pub fn has_game(&self, game: u64) -> bool {
        self.half_points.contains_key(&game)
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

    fn estimate(&self, scale: impl Fn(f64) -> f64) -> Estimate {
        let (mean, _, error) = self.score();
        Estimate { value: scale(mean), error: (scale(mean + Z_95 * error) - scale(mean - Z_95 * error)) / 2.0 }
    }

    pub fn elo(&self) -> Estimate {
        self.estimate(logistic_elo)
    }

    /// The same with half a lost and half a won pair added, so that few or one-sided games give a finite, wide estimate.
    pub fn finite_elo(&self) -> Estimate {
        let count = self.pairs.iter().sum::<u64>() as f64 + 1.0;
        let (mean, variance) =
            moments(std::array::from_fn(|bin| (self.pairs[bin] as f64 + [0.5, 0.0, 0.0, 0.0, 0.5][bin]) / count));
        let slope = 400.0 / LN_10 / (mean * (1.0 - mean));
        Estimate { value: logistic_elo(mean), error: Z_95 * slope * (variance / count).sqrt() }
    }

    pub fn normalised_elo(&self) -> Estimate {
        let (_, deviation, _) = self.score();
        self.estimate(|score| (score - 0.5) / deviation * NORMALISED_ELO_SCALE)
    }

    pub fn likelihood_of_superiority(&self) -> f64 {
        let (mean, _, error) = self.score();
        if mean == 0.5 { 0.5 } else { (1.0 + libm::erf((mean - 0.5) / error / SQRT_2)) / 2.0 }
    }
}

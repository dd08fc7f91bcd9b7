//! The sequential probability ratio test on pairs of games.
//!
//! Each hypothesis is represented by the distribution of pair scores that fits the observed one best while having
//! that hypothesis's Elo. The statistic is the log of the ratio of their likelihoods.

use std::{
    array::from_fn,
    f64::consts::{LN_10, SQRT_2},
};

/// Normalised Elo for each standard deviation by which a pair's score lies above a half.
pub const NORMALISED_ELO_SCALE: f64 = 800.0 / LN_10 / SQRT_2;
/// Stands in for an empty bin, so that every distribution is possible.
const EMPTY_BIN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EloModel {
    Logistic,
    Normalised,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The null hypothesis, and the alternative.
    pub elo: [f64; 2],
    /// The chance of accepting the alternative in error.
    pub alpha: f64,
    /// The chance of accepting the null hypothesis in error.
    pub beta: f64,
    pub model: EloModel,
}

impl Sprt {
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// Which hypothesis is accepted, if the test has ended.
    pub fn verdict(&self, pairs: [u64; 5]) -> Option<usize> {
        let (ratio, [lower, upper]) = (self.log_likelihood_ratio(pairs), self.bounds());
        (ratio <= lower || ratio >= upper).then_some(usize::from(ratio >= upper))
    }

    pub fn log_likelihood_ratio(&self, pairs: [u64; 5]) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(EMPTY_BIN));
        let total: f64 = counts.iter().sum();
        let [null, alternative] = self.elo.map(|elo| self.best_fit(counts.map(|count| count / total), elo));
        (0..5).map(|bin| counts[bin] * (alternative[bin] / null[bin]).ln()).sum()
    }

    fn best_fit(&self, observed: [f64; 5], elo: f64) -> [f64; 5] {
        let scores: [f64; 5] = from_fn(|bin| bin as f64 / 4.0);
        match self.model {
            EloModel::Logistic => tilt(observed, scores.map(|score| score - 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)))),
            // The constraint involves the fit's own deviation, so it is linearised and solved again until it settles.
            EloModel::Normalised => (0..16).fold([0.2; 5], |fit, _| {
                let (mean, variance) = moments(fit);
                let lead = elo / NORMALISED_ELO_SCALE * variance.sqrt();
                tilt(observed, scores.map(|score| score - 0.5 - lead * (1.0 + (score - mean).powi(2) / variance) / 2.0))
            }),
        }
    }
}

/// The mean and variance of a pair's score from 0 to 1, given the probability of each number of half points.
pub fn moments(probabilities: [f64; 5]) -> (f64, f64) {
    let expect =
        |value: &dyn Fn(f64) -> f64| (0..5).map(|bin| probabilities[bin] * value(bin as f64 / 4.0)).sum::<f64>();
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)))
}

/// The likeliest distribution under which `excess` has a mean of zero. Its Lagrange multiplier is found by bisection.
fn tilt(observed: [f64; 5], excess: [f64; 5]) -> [f64; 5] {
    let tilted = |multiplier: f64| -> [f64; 5] { from_fn(|bin| observed[bin] / (1.0 + multiplier * excess[bin])) };
    let mut low = -excess.into_iter().fold(1e-9, f64::max).recip();
    let mut high = -excess.into_iter().fold(-1e-9, f64::min).recip();
    for _ in 0..80 {
        let middle = f64::midpoint(low, high);
        let mean: f64 = tilted(middle).into_iter().zip(excess).map(|(probability, excess)| probability * excess).sum();
        if mean > 0.0 { low = middle } else { high = middle }
    }
    tilted(f64::midpoint(low, high))
}

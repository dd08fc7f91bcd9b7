//! The maximum-likelihood ratings of one group, with a draw as half a win.
//!
//! White's expected score is the logistic function of its rating, less Black's, plus White's advantage. Newton's method
//! finds the ratings, and conjugate gradients solve each of its steps, so the work follows the number of pairings.

use super::results::Meetings;

/// A weak prior, which keeps White's advantage finite where White won every game or colours never changed: its
/// deviation is about 350 Elo.
const ADVANTAGE_PRECISION: f64 = 0.25;
/// Beyond this, a player's error is worked out as if the opponents' ratings were certain.
const MAX_EXACT_PLAYERS: usize = 500;

/// All values are in logits. The last of each vector is White's advantage.
pub struct Fit<'a> {
    meetings: &'a [([usize; 2], Meetings)],
    pub values: Vec<f64>,
    /// The information in each of the meetings, and the diagonal of the matrix that they make.
    weights: Vec<f64>,
    diagonal: Vec<f64>,
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn lead(values: &[f64], [white, black]: [usize; 2]) -> f64 {
    values[white] - values[black] + values[values.len() - 1]
}

impl<'a> Fit<'a> {
    pub fn new(players: usize, meetings: &'a [([usize; 2], Meetings)]) -> Self {
        let mut fit = Self { meetings, values: vec![0.0; players + 1], weights: Vec::new(), diagonal: Vec::new() };
        for _ in 0..200 {
            let gradient = fit.linearise();
            let step = fit.solve(gradient);
            // Far from the maximum a whole step can overshoot.
            let longest = meetings.iter().map(|&(seats, _)| lead(&step, seats).abs()).fold(0.0, f64::max);
            fit.values.iter_mut().zip(&step).for_each(|(value, step)| *value += step / longest.max(1.0));
            if longest < 1e-6 {
                break;
            }
        }
        fit
    }

    fn expected(&self, seats: [usize; 2]) -> f64 {
        1.0 / (1.0 + (-lead(&self.values, seats)).exp())
    }

    /// Adds each meeting's amount to its White and to the advantage, and `black_sign` times it to its Black.
    fn spread(&self, amounts: impl Iterator<Item = f64>, black_sign: f64, prior: f64) -> Vec<f64> {
        let (mut sums, mut total) = (vec![0.0; self.values.len() - 1], prior);
        for (&([white, black], _), amount) in self.meetings.iter().zip(amounts) {
            sums[white] += amount;
            sums[black] += black_sign * amount;
            total += amount;
        }
        sums.push(total);
        sums
    }

    /// Brings the information up to date with the values, and returns the gradient of the log-likelihood.
    fn linearise(&mut self) -> Vec<f64> {
        let terms = self.meetings.iter().map(|&(seats, Meetings { games, .. })| {
            let (expected, count) = (self.expected(seats), games.iter().sum::<u64>() as f64);
            (count * expected * (1.0 - expected), games[2] as f64 + games[1] as f64 / 2.0 - count * expected)
        });
        let (weights, surpluses): (Vec<f64>, Vec<f64>) = terms.unzip();
        (self.diagonal, self.weights) = (self.spread(weights.iter().copied(), 1.0, ADVANTAGE_PRECISION), weights);
        self.spread(surpluses.into_iter(), -1.0, -ADVANTAGE_PRECISION * self.values[self.values.len() - 1])
    }

    /// Divides by the information matrix. The players' part of `residual` must add up to zero.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let scaled = |vector: &[f64]| Vec::from_iter(vector.iter().zip(&self.diagonal).map(|(value, by)| value / by));
        let (mut solution, mut direction) = (vec![0.0; residual.len()], scaled(&residual));
        let mut size = dot(&residual, &direction);
        let enough = (size * 1e-10).max(1e-18);
        for _ in 0..(2 * residual.len()).min(2000) {
            if size <= enough {
                break;
            }
            let amounts = self.meetings.iter().zip(&self.weights).map(|(it, weight)| weight * lead(&direction, it.0));
            let image = self.spread(amounts, -1.0, ADVANTAGE_PRECISION * direction[direction.len() - 1]);
            let length = size / dot(&direction, &image);
            solution.iter_mut().zip(&direction).for_each(|(value, change)| *value += length * change);
            residual.iter_mut().zip(&image).for_each(|(value, change)| *value -= length * change);
            let next = scaled(&residual);
            let earlier_size = std::mem::replace(&mut size, dot(&residual, &next));
            direction.iter_mut().zip(next).for_each(|(value, next)| *value = next + size / earlier_size * *value);
        }
        solution
    }

    /// How much the scores vary, beside wins and losses that are independent. Draws and paired openings lower it.
    fn dispersion(&self) -> f64 {
        // As if there had been two more games without a draw, so that a few draws do not pass for certainty.
        let (mut squares, mut games) = (2.0, 0.0);
        for &([white, black], meetings) in self.meetings {
            let [own, swapped] = [[white, black], [black, white]].map(|seats| {
                let expected = self.expected(seats);
                [0.0, 0.5, 1.0].map(|score| (score - expected) / (expected * (1.0 - expected)).sqrt())
            });
            for (result, surprise) in own.into_iter().enumerate() {
                games += meetings.games[result] as f64;
                squares += meetings.games[result] as f64 * surprise * surprise;
                squares -= 2.0 * surprise * dot(&meetings.pairs[result].map(f64::from), &swapped);
            }
        }
        squares.max(2.0) / (2.0 + (games - self.values.len() as f64).max(0.0))
    }

    /// The standard deviation of each rating's difference from that of `anchor`, or else from the mean.
    pub fn deviations(&self, anchor: Option<usize>) -> Vec<f64> {
        let (players, dispersion) = (self.values.len() - 1, self.dispersion());
        let variance = |player: usize| {
            if players > MAX_EXACT_PLAYERS {
                let alone = |player: usize| self.diagonal[player].recip();
                return if anchor == Some(player) { 0.0 } else { alone(player) + anchor.map_or(0.0, alone) };
            }
            let share = |other| anchor.map_or(1.0 / players as f64, |anchor| f64::from(other == anchor));
            let contrast: Vec<f64> =
                (0..players).map(|other| f64::from(other == player) - share(other)).chain([0.0]).collect();
            dot(&contrast, &self.solve(contrast.clone()))
        };
        (0..players).map(|player| (dispersion * variance(player)).sqrt()).collect()
    }
}

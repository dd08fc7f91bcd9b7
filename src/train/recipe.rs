//! How a run trains, given how much the net knows and how much it is to learn. `docs/training.md` gives the reasons.

use super::Objective;

/// What a net counts as when its file does not say.
pub const USUAL_LEARNT: u64 = 100_000_000;
/// How much an earlier position counts beside a new one, whose score comes from a stronger net.
const MEMORY: f64 = 0.7;
/// A net holds no more than this, however many it has seen. Without a limit, its oldest scores would outweigh all new ones.
const POSITIONS_PER_WEIGHT: f64 = 200.0;

/// From this share of a run on, the rate is so low that only what many games agree on moves the net. Rehearsal would
/// hold that back too, so it is eased.
const EASING_FROM: f64 = 0.75;
/// The new positions then count this many times.
const EASING: f32 = 8.0;

/// What the net that is rehearsed stands for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Past {
    pub learnt: u64,
    /// Of one king bucket, since the others are mostly copies of it.
    pub input_weights: usize,
}

impl Past {
    /// In new positions.
    fn worth(self) -> f64 {
        (MEMORY * self.learnt as f64).min(POSITIONS_PER_WEIGHT * self.input_weights as f64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// Fixed values, which scripts rely on.
    Plain,
    /// From random weights.
    Fresh,
    /// From a net whose games are gone, without forgetting them.
    Continue,
    /// Only the attack net, which is added if the net has none. Rehearsal would hold a new one back.
    Attacks,
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: u64,
    pub batch: usize,
    pub learning_rate: f64,
    pub weight_decay: f32,
    /// The share of each target that is the score of the rehearsed net.
    pub rehearsal: f32,
    /// From this share of the run on, the output weights are fixed at values that the net's file can hold.
    pub rounding_from: f64,
}

impl Schedule {
    /// The rehearsed net's share in an epoch, counted from 0.
    pub fn rehearsal_in(&self, epoch: u64) -> f32 {
        let is_eased = epoch as f64 >= EASING_FROM * self.epochs as f64;
        if is_eased { self.rehearsal / (self.rehearsal + EASING * (1.0 - self.rehearsal)) } else { self.rehearsal }
    }
}

/// What the user chose in place of the recipe's values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choices {
    pub epochs: Option<u64>,
    pub batch: Option<usize>,
    pub learning_rate: Option<f64>,
    pub weight_decay: Option<f32>,
}

impl Recipe {
    pub fn objective(self) -> Objective {
        match self {
            Self::Plain => Objective { lambda: 0.3, scale: 400.0, lookahead: 0 },
            Self::Fresh | Self::Continue | Self::Attacks => Objective { lambda: 0.0, scale: 200.0, lookahead: 4 },
        }
    }

    /// For a net with this past, which now gets `new` positions.
    pub fn schedule(self, past: Past, new: u64, choices: Choices) -> Schedule {
        // Small data sets need more decay, to keep the net from learning them by heart.
        let weight_decay = (0.3 * (3e6 / past.learnt.saturating_add(new) as f32).sqrt()).clamp(0.02, 0.5);
        let earlier = past.worth() / new as f64;
        let fresh = Schedule {
            epochs: 12,
            batch: 4096,
            learning_rate: 0.004,
            weight_decay,
            rehearsal: 0.0,
            rounding_from: 0.7,
        };
        let usual = match self {
            Self::Plain => Schedule {
                epochs: 30,
                batch: 16384,
                learning_rate: 0.001,
                weight_decay: 0.1,
                rounding_from: 2.0,
                ..fresh
            },
            Self::Fresh => fresh,
            // Decay would shrink the frozen NNUE too.
            Self::Attacks => Schedule { epochs: 2, weight_decay: 0.0, rounding_from: 2.0, ..fresh },
            Self::Continue => Schedule {
                epochs: 4,
                learning_rate: 0.002 / (1.0 + earlier).sqrt(),
                weight_decay: weight_decay / (1.0 + earlier as f32),
                rehearsal: (earlier / (1.0 + earlier)) as f32,
                ..fresh
            },
        };
        Schedule {
            epochs: choices.epochs.unwrap_or(usual.epochs),
            batch: choices.batch.unwrap_or(usual.batch),
            learning_rate: choices.learning_rate.unwrap_or(usual.learning_rate),
            weight_decay: choices.weight_decay.unwrap_or(usual.weight_decay),
            ..usual
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_past_weighs_more_as_it_grows_until_the_net_is_full() {
        let rehearsed_percent = |(learnt, input_weights)| {
            let schedule = Recipe::Continue.schedule(Past { learnt, input_weights }, 7_000_000, Choices::default());
            (100.0 * schedule.rehearsal).round()
        };
        let pasts = [(10_000_000, 140_000), (100_000_000, 140_000), (u64::MAX, 140_000), (u64::MAX, 315_000)];
        assert_eq!(pasts.map(rehearsed_percent), [50.0, 80.0, 80.0, 90.0]);
    }

    #[test]
    fn rehearsal_is_eased_only_in_epochs_that_lie_wholly_in_the_last_quarter() {
        let rehearsed_percents = |epochs| {
            let (past, choices) = (Past { learnt: u64::MAX, input_weights: 45_000 }, Choices::default());
            let schedule = Recipe::Continue.schedule(past, 1_000_000, Choices { epochs: Some(epochs), ..choices });
            (0..epochs).map(|epoch| (100.0 * schedule.rehearsal_in(epoch)).round()).collect::<Vec<_>>()
        };
        assert_eq!(rehearsed_percents(4), [90.0, 90.0, 90.0, 53.0]);
        assert_eq!(rehearsed_percents(3), [90.0; 3]);
        assert_eq!(rehearsed_percents(1), [90.0]);
    }
}

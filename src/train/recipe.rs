//! How a run trains, given how much the net knows and how much it is to learn. `docs/training.md` gives the reasons.

use super::Objective;

/// What a net counts as when its file does not say.
pub const USUAL_LEARNT: u64 = 100_000_000;
/// How much an earlier position counts beside a new one, whose score comes from a stronger net.
const MEMORY: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// Fixed values, which scripts rely on.
    Plain,
    /// From random weights.
    Fresh,
    /// From a net whose games are gone, without forgetting them.
    Continue,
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
            Self::Fresh | Self::Continue => Objective { lambda: 0.0, scale: 200.0, lookahead: 4 },
        }
    }

    /// For a net that has learnt from `learnt` positions, and now gets `new` ones.
    pub fn schedule(self, learnt: u64, new: u64, choices: Choices) -> Schedule {
        // Small data sets need more decay, to keep the net from learning them by heart.
        let weight_decay = (0.3 * (3e6 / (learnt + new) as f32).sqrt()).clamp(0.02, 0.5);
        let earlier = MEMORY * learnt as f64 / new as f64;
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

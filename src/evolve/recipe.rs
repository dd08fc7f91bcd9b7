//! How each generation is played and trained, given how much data there is. `docs/evolve.md` gives the reasons.

use crate::{
    eval::nnue::{self, Width},
    train::Objective,
};

pub const FIRST_POSITIONS: u64 = 1_000_000;
pub const GATE_NODES: u64 = 5000;
pub const GATE_RESIGN_SCORE: i32 = 300;
pub const BATCH: usize = 4096;
pub const OBJECTIVE: Objective = Objective { lambda: 0.0, scale: 200.0, lookahead: 4 };

/// Each generation adds a third, since a smaller step could not be told from noise at the gate.
pub fn generation_size(smallest: u64, positions_so_far: u64) -> u64 {
    smallest.max(positions_so_far / 3)
}

/// While positions are scarce, more of them are worth more than better scores.
pub fn soft_nodes(positions_so_far: u64) -> u64 {
    match positions_so_far {
        ..20_000_000 => 400,
        20_000_000..80_000_000 => 600,
        _ => 1200,
    }
}

pub fn width(positions: u64) -> Width {
    let neurons = match positions {
        ..20_000_000 => 128,
        20_000_000..80_000_000 => 256,
        _ => 384,
    };
    Width::new(neurons).unwrap_or(Width::usual(nnue::SHAPE))
}

pub struct Schedule {
    pub epochs: u64,
    pub learning_rate: f64,
    pub weight_decay: f32,
}

impl Schedule {
    /// Small data sets need more decay, to keep the net from learning them by heart.
    pub fn thorough(positions: u64) -> Self {
        let weight_decay = (0.3 * (3e6 / positions as f32).sqrt()).clamp(0.02, 0.5);
        Self { epochs: 12, learning_rate: 0.004, weight_decay }
    }

    /// For a net that has learnt from games which are not at hand, and would forget them at a higher rate.
    pub fn gentle(positions: u64) -> Self {
        let learning_rate = (0.0003 * (positions as f64 / 2e6).sqrt()).min(0.001);
        Self { epochs: 3, learning_rate, weight_decay: 0.05 }
    }

    /// For the policy and the game length, which learn most of what they can in one pass.
    pub fn for_guide(positions: u64, has_learnt_before: bool) -> Self {
        let gentle = Self::gentle(positions);
        Self { epochs: 1, learning_rate: if has_learnt_before { gentle.learning_rate } else { 0.004 }, ..gentle }
    }
}

/// How many of the oldest files to leave out: their scores are the weakest, and they are at most a fifth of the data.
pub fn outdated_files(positions_by_age: &[u64]) -> usize {
    let total: u64 = positions_by_age.iter().sum();
    let running_totals = positions_by_age.iter().scan(0, |sum, positions| {
        *sum += positions;
        Some(*sum)
    });
    running_totals.take_while(|&sum| sum * 5 < total).count()
}

/// About an 84% chance of being the stronger. A stricter gate would throw most real gains away.
pub fn earns_promotion(gain: f64, error: f64) -> bool {
    gain > error / 2.0
}

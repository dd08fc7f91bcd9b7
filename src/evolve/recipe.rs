//! How each generation is played and trained, given how much data there is. `docs/evolve.md` gives the reasons.

use crate::{eval::nnue::Width, train::Objective};

pub const FIRST_POSITIONS: u64 = 1_000_000;
pub const GATE_NODES: u64 = 5000;
pub const GATE_RESIGN_SCORE: i32 = 300;
pub const EPOCHS: u64 = 12;
pub const BATCH: usize = 4096;
pub const LEARNING_RATE: f64 = 0.004;
pub const OBJECTIVE: Objective = Objective { lambda: 0.0, scale: 400.0 };

/// Each generation adds a third, since a smaller step could not be told from noise at the gate.
pub fn generation_size(smallest: u64, positions_so_far: u64) -> u64 {
    smallest.max(positions_so_far / 3)
}

/// While positions are scarce, more of them are worth more than better scores.
pub fn soft_nodes(positions_so_far: u64) -> u64 {
    match positions_so_far {
        ..10_000_000 => 700,
        10_000_000..40_000_000 => 1200,
        _ => 2000,
    }
}

pub fn width(positions: u64) -> Width {
    let neurons = match positions {
        ..20_000_000 => 128,
        20_000_000..80_000_000 => 256,
        _ => 384,
    };
    Width::new(neurons).unwrap_or(Width::DEFAULT)
}

/// Small data sets need more, to keep the net from learning them by heart.
pub fn weight_decay(positions: u64) -> f32 {
    (0.3 * (3e6 / positions as f32).sqrt()).clamp(0.02, 0.5)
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

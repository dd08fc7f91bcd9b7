//! The efficiently updatable network: (768 → width) × 2 → 8 output buckets, with SCReLU between.

mod accumulators;
pub mod check;
pub mod features;
mod kernels;
mod network;
mod weights;

pub use accumulators::Accumulators;
pub use network::Network;
pub use weights::{NetError, SHAPE, Weights, Width};

/// What 1.0 is in the first layer, and so the ceiling of the activation.
pub const INPUT_SCALE: i16 = 255;
/// What 1.0 is in the output weights.
pub const OUTPUT_SCALE: i16 = 64;
/// The centipawns that an output of 1.0 stands for.
pub const CENTIPAWN_SCALE: i16 = 400;

//! What a position is worth.

pub mod classical;
pub mod container;
mod endgame;
mod evaluator;
pub mod nnue;
mod score;

pub use evaluator::Evaluator;
pub use score::{MAX_PLY, Score};

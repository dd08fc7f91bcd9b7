//! What a position is worth.

pub mod classical;
pub mod container;
mod endgame;
mod evaluator;
pub mod nnue;
mod score;
#[cfg(test)]
mod tests;
pub mod wdl;

pub use endgame::KNOWN_WIN;
pub use evaluator::Evaluator;
pub use score::{MAX_PLY, Score};

//! What a position is worth.

mod auxiliary;
pub mod classical;
pub mod compact;
pub mod container;
pub mod endgame;
mod evaluator;
pub mod length;
pub mod nnue;
pub mod policy;
mod score;
#[cfg(test)]
mod tests;
pub mod wdl;

pub use auxiliary::AuxiliaryNets;
pub use evaluator::Evaluator;
pub use score::{MAX_PLY, Score};

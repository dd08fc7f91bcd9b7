//! What a position is worth.

pub mod architecture;
pub mod attack_net;
mod auxiliary;
pub mod classical;
pub mod compact;
pub mod container;
pub mod endgame;
mod evaluator;
pub mod length;
pub mod nnue;
mod perspective;
pub mod policy;
mod prospects;
mod score;
#[cfg(test)]
mod tests;
pub mod wdl;

pub use auxiliary::AuxiliaryNets;
pub use evaluator::Evaluator;
pub use perspective::Perspective;
pub use prospects::Prospects;
pub use score::{MAX_PLY, Score};

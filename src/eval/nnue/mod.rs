//! The efficiently updatable neural network (NNUE). `../architecture.rs` has its shape.

mod accumulators;
pub mod check;
mod kernels;
mod network;
mod weights;

pub use accumulators::Accumulators;
pub use network::{InputSet, Network};
pub use weights::{NetError, Weights, Width};

//! Rating lists from the results of games.

mod fit;
mod groups;
mod list;
mod pgn;
mod results;
#[cfg(test)]
mod tests;

pub use list::{Anchor, RatingList, Z_95};
pub use pgn::read_pgn;
pub use results::Results;

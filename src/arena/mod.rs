//! Matches and tournaments between engines, in pairs of games with the colours swapped.

mod contestant;
mod game;
mod journal;
mod match_id;
mod report;
mod rules;
mod runner;
mod sprt;
pub mod spsa;
mod standings;
#[cfg(test)]
mod tests;

pub use contestant::{Contestant, MoveLimits};
pub use journal::Journal;
pub use report::{JSON_RESULT, Report};
pub use rules::{Format, Match};
pub use sprt::{EloModel, Sprt};
pub use standings::Crosstable;

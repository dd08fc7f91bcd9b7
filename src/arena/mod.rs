//! Matches between two engines, in pairs of games with the colours swapped.

mod adjudication;
mod game;
mod journal;
mod pace;
mod player;
mod report;
mod runner;
mod sprt;
pub mod spsa;
mod standings;
#[cfg(test)]
mod tests;

pub use adjudication::{Adjudication, Streak};
pub use game::PlayedGame;
pub use journal::Journal;
pub use pace::{GameClock, Pace, TimeControl};
pub use player::{Contestant, Source};
pub use report::Report;
pub use runner::{ArenaError, Match};
pub use sprt::{EloModel, Sprt};
pub use standings::{Estimate, Standings};

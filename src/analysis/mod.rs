//! Putting an engine on games, puzzles and test suites.

mod analyst;
mod annotated;
mod batch;
#[cfg(fuzzing)]
pub mod fuzz;
mod games;
mod judgement;
mod look;
mod mistakes;
mod motifs;
mod notes;
mod page;
mod players;
mod puzzle_file;
mod puzzles;
mod rows;
mod season;
mod suite;
mod suite_file;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

pub use analyst::{Analyst, EngineSettings};
pub use annotated::Annotated;
pub use batch::{Batch, Event};
pub use games::{Part, annotate};
pub use judgement::chances;
pub use mistakes::{MISTAKES, Mistakes};
pub use notes::ANALYSED_GAMES;
pub use page::{PAGE, Page};
pub use players::Players;
pub use puzzle_file::{Filter, PUZZLES, Puzzle, read_puzzles};
pub use puzzles::solve_puzzles;
pub use season::Season;
pub use suite::run_suite;
pub use suite_file::TESTS;

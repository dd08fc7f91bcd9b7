//! Putting an engine on games, puzzles and test suites.

mod analyst;
mod batch;
#[cfg(fuzzing)]
pub mod fuzz;
mod games;
mod judgement;
mod notes;
mod page;
mod puzzle_file;
mod puzzles;
mod rows;
mod suite;
mod suite_file;
mod tally;
#[cfg(test)]
mod tests;

pub use analyst::{Analyst, EngineSettings};
pub use batch::{Batch, Event};
pub use games::{Annotated, annotate};
pub use judgement::chances;
pub use notes::ANALYSED_GAMES;
pub use page::{PAGE, Page};
pub use puzzle_file::{Filter, PUZZLES, Puzzle, read_puzzles};
pub use puzzles::solve_puzzles;
pub use suite::run_suite;
pub use suite_file::TESTS;

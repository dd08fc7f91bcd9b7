//! Solving a file of puzzles.

use std::{fmt, io::BufRead};

use serde::Serialize;

use super::{
    Analyst, Batch,
    puzzle_file::{Filter, Puzzle, Row, read_rows},
    rows::Splitter,
    tally::{Groups, Tally},
};
use crate::{
    chess::Game,
    notation::lines::{Line, LongLine},
    player::RunError,
    remote::Fault,
    sys::files::{FileError, InFile},
};

const RATING_BAND: u32 = 200;

#[derive(Debug, Default, Serialize)]
pub struct PuzzleReport {
    #[serde(flatten)]
    pub all: Tally,
    by_rating: Groups,
    by_theme: Groups,
}

/// Every move must be the solution's, except that any mate will do.
fn solves(analyst: &mut Analyst<'_>, puzzle: &Puzzle) -> Result<bool, Fault> {
    let mut game = Game::new(puzzle.start.clone());
    for &[opponents, solution] in puzzle.moves.as_chunks().0 {
        game.play_or_pass(Some(opponents));
        let chosen = analyst.best_line(&game)?.moves.first().copied();
        if chosen != Some(solution) {
            return Ok(chosen.is_some_and(|mv| game.position().after(mv).is_checkmate()));
        }
        game.play_or_pass(chosen);
    }
    Ok(true)
}

/// `keep` gets the header, and each row that was broken or not solved, as a line of CSV.
pub fn solve_puzzles(
    batch: &mut Batch<'_>,
    source: impl BufRead + Send,
    filter: &Filter,
    mut keep: impl FnMut(&[u8]) -> Result<(), FileError>,
) -> Result<PuzzleReport, RunError> {
    let (path, jobs) = (batch.path, read_rows(source, batch.path, filter));
    let work = |analyst: &mut Analyst<'_>, job: Result<(Row, Line), LongLine>| {
        let outcome = match &job {
            Ok((Row::Puzzle(Ok(puzzle)), _)) => analyst.reset().map(|()| solves(analyst, puzzle))?,
            _ => Ok(false),
        };
        Ok((job, outcome))
    };

    let (mut report, mut splitter) = (PuzzleReport::default(), Splitter::new(b','));
    batch.run(jobs, work, |(job, outcome)| {
        let (row, line) = match job {
            Ok(parsed) => parsed,
            Err(long) => return Ok(Some(long.to_string())),
        };
        if !matches!(row, Row::Title) && outcome != Ok(true) {
            keep(&splitter.as_text(&line.bytes).in_file(path)?)?;
        }
        Ok(match (row, outcome) {
            (Row::Puzzle(Err(cause)), _) => Some(format!("line {}: {cause}", line.number)),
            (_, Err(fault)) => Some(format!("line {}: the engine {fault}", line.number)),
            (Row::Puzzle(Ok(puzzle)), Ok(is_solved)) => {
                report.add(&puzzle, is_solved.into());
                None
            }
            (Row::Title | Row::Header, _) => None,
        })
    })?;
    Ok(report)
}

impl PuzzleReport {
    fn add(&mut self, puzzle: &Puzzle, solved: u64) {
        self.all.add(solved, 1);
        if let Some(low) = puzzle.rating.map(|rating| rating - rating % RATING_BAND) {
            self.by_rating.named(&format!("{low:04}-{:04}", low + RATING_BAND - 1)).add(solved, 1);
        }
        puzzle.themes.iter().for_each(|theme| self.by_theme.named(theme).add(solved, 1));
    }
}

impl fmt::Display for PuzzleReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.by_theme.write_table(out, "By theme")?;
        self.by_rating.write_table(out, "By rating")?;
        write!(out, "Solved {}", self.all)
    }
}

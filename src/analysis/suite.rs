//! Scoring a test suite.

use std::{fmt, io::BufRead};

use serde::Serialize;

use super::{
    Analyst, Batch,
    rows::{self, Splitter},
    suite_file::{self, Test},
    tally::{Groups, Tally},
};
use crate::{
    chess::{Game, Move},
    notation::{
        epd::{is_comment, looks_like_fen},
        lines::{Line, LongLine},
    },
    player::{PvLine, RunError},
    sys::files::{FileError, InFile},
};

#[derive(Debug, Default, Serialize)]
pub struct SuiteReport {
    #[serde(flatten)]
    pub all: Tally,
    points: u64,
    max_points: u64,
    /// Here `solved` and `total` are points. The group is the `id` without its number.
    points_by_group: Groups,
}

impl Test {
    fn max_points(&self) -> u32 {
        self.points.iter().map(|&(_, points)| points).max().unwrap_or(0)
    }

    fn points_for(&self, chosen: Option<Move>) -> u32 {
        self.points.iter().find(|&&(mv, _)| Some(mv) == chosen).map_or(0, |&(_, points)| points)
    }

    /// Every condition that the test has must hold.
    fn is_solved_by(&self, best: &PvLine) -> bool {
        let chosen = best.moves.first().copied();
        let is_among = |moves: &[Move]| chosen.is_some_and(|mv| moves.contains(&mv));
        let sees_mate = |wanted: i32| {
            best.score.moves_to_mate().is_some_and(|found| (found > 0) == (wanted > 0) && found.abs() <= wanted.abs())
        };
        let is_best =
            if self.best.is_empty() { self.points_for(chosen) == self.max_points() } else { is_among(&self.best) };
        is_best && !is_among(&self.avoid) && self.mate.is_none_or(sees_mate)
    }

    fn describe_miss(&self, best: &PvLine) -> String {
        let named = |opcode, moves: &[Move]| {
            moves.iter().map(|&mv| format!(" {opcode} {}", self.position.to_san(mv))).collect::<String>()
        };
        let mate = self.mate.map_or(String::new(), |moves| format!(" dm {moves}"));
        let chosen = best.moves.first().map_or("no move".to_owned(), |&mv| self.position.to_san(mv));
        let wanted = named("bm", &self.best) + &named("am", &self.avoid) + &mate;
        format!(
            "chose {chosen} ({}), for{}",
            best.score.to_eval(),
            if wanted.is_empty() { " fewer points" } else { &wanted }
        )
    }
}

/// `keep` gets the line of each row that was broken or missed, and for a miss what happened.
pub fn run_suite(
    batch: &mut Batch<'_>,
    source: impl BufRead + Send,
    mut keep: impl FnMut(&[u8], Option<&str>) -> Result<(), FileError>,
) -> Result<SuiteReport, RunError> {
    let is_title = |line: &Line| !looks_like_fen(&String::from_utf8_lossy(&line.bytes));
    let (rows, mut splitter) = (rows::read(source, batch.path), Splitter::new(b','));
    let rows = rows.filter(|read| !matches!(read, Ok((Ok(line), _)) if is_comment(&line.bytes)));
    let jobs = rows.skip_while(|read| matches!(read, Ok((Ok(line), _)) if is_title(line))).map(|read| {
        read.map(|(line, offset)| (line.map(|line| (suite_file::parse(&line.bytes, &mut splitter), line)), offset))
    });
    let work = |analyst: &mut Analyst<'_>, job: Result<(Result<Test, String>, Line), LongLine>| {
        analyst.reset()?;
        let mut search = |test: Test| match analyst.best_line(&Game::new(test.position.clone())) {
            Ok(best) => Ok((test, best)),
            Err(fault) => Err(format!("the engine {fault}")),
        };
        Ok(job.map(|(test, line)| (test.and_then(&mut search), line)))
    };

    let (mut report, mut quoter, path) = (SuiteReport::default(), Splitter::new(b','), batch.path);
    let mut keep = |row: &[u8], miss: Option<&str>| keep(&rows::epd_line(row, &mut quoter).in_file(path)?, miss);
    batch.run(jobs, work, |done| match done {
        Err(long) => Ok(Some(long.to_string())),
        Ok((Err(cause), line)) => keep(&line.bytes, None).map(|()| Some(format!("line {}: {cause}", line.number))),
        Ok((Ok((test, best)), line)) => {
            report.add(&test, &best);
            if !test.is_solved_by(&best) {
                let name = if test.id.is_empty() { format!("line {}", line.number) } else { test.id.clone() };
                keep(&line.bytes, Some(&format!("{name}: {}", test.describe_miss(&best))))?;
            }
            Ok(None)
        }
    })?;
    Ok(report)
}

impl SuiteReport {
    fn add(&mut self, test: &Test, best: &PvLine) {
        self.all.add(test.is_solved_by(best).into(), 1);
        let (points, max_points) =
            (u64::from(test.points_for(best.moves.first().copied())), u64::from(test.max_points()));
        (self.points, self.max_points) = (self.points + points, self.max_points + max_points);
        if let Some((group, _)) = test.id.rsplit_once('.').filter(|_| max_points > 0) {
            self.points_by_group.named(group).add(points, max_points);
        }
    }
}

impl fmt::Display for SuiteReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points_by_group.write_table(out, "Points by group")?;
        if self.max_points > 0 {
            writeln!(out, "Points {}", Tally { solved: self.points, total: self.max_points })?;
        }
        write!(out, "Solved {}", self.all)
    }
}

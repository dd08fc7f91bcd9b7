//! `puzzles` and `suite`.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use super::{
    arguments::{self, Switch},
    batch::{BatchOptions, Ending},
    console::{say, warn},
};
use crate::{
    analysis::{self, Filter},
    sys::output::{Kind, Output},
    uci::Context,
};

#[derive(Args)]
struct ReportOptions {
    /// Write the rows that were missed or broken to this file, which can be run again
    #[arg(long, value_name = "FILE", visible_alias = "out")]
    failures: Option<PathBuf>,
    /// Print one JSON object instead of the report
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1", require_equals = true)]
    json: Switch,
}

impl ReportOptions {
    fn claim(&self, kind: Kind, input: &Path) -> Result<Option<Output>> {
        Ok(self.failures.as_deref().map(|path| Output::claim(path, kind, &[input])).transpose()?)
    }

    fn finish(&self, report: &(impl Display + Serialize), failures: Option<Output>, ending: Ending) -> Result<()> {
        if let Some(path) = failures.map(|file| file.commit_if(ending.is_finished())).transpose()?
            && Some(&path) != self.failures.as_ref()
        {
            warn(format_args!("note: wrote {}", path.display()));
        }
        let mut object = serde_json::to_value(report)?;
        object["broken"] = ending.broken.into();
        if self.json.0 { say(object) } else { say(report) }?;
        ending.finish("rows")
    }
}

#[derive(Args)]
pub struct PuzzleChoice {
    /// Only puzzles of at least this rating
    #[arg(long, value_name = "RATING")]
    min_rating: Option<u32>,
    /// Only puzzles of at most this rating
    #[arg(long, value_name = "RATING")]
    max_rating: Option<u32>,
    /// Only puzzles with one of these themes, separated by commas
    #[arg(long, visible_alias = "themes", value_name = "THEMES", value_delimiter = ',')]
    theme: Vec<String>,
    /// Stop after this many puzzles
    #[arg(long, visible_alias = "limit", value_parser = arguments::count)]
    max: Option<u64>,
}

impl PuzzleChoice {
    pub fn get(self) -> Result<Filter> {
        let ratings = self
            .min_rating
            .or(self.max_rating)
            .map(|_| self.min_rating.unwrap_or(0)..=self.max_rating.unwrap_or(u32::MAX));
        ensure!(ratings.as_ref().is_none_or(|range| !range.is_empty()), "--min-rating is above --max-rating");
        let themes = self.theme.iter().flat_map(|list| list.split_whitespace()).map(str::to_owned).collect();
        Ok(Filter { ratings, themes, max_puzzles: self.max.unwrap_or(u64::MAX), solved: Default::default() })
    }
}

/// Solve the puzzles of a Lichess CSV file, and report by rating and theme
#[derive(Args)]
#[command(
    after_help = "Example:\n  vaquita puzzles lichess_db_puzzle.csv.zst --min-rating 2400 --theme fork,pin --max 500"
)]
pub struct Puzzles {
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    choice: PuzzleChoice,
    #[command(flatten)]
    report: ReportOptions,
}

impl Puzzles {
    pub fn run(self, context: &Context) -> Result<()> {
        let filter = self.choice.get()?;
        let wanted = if filter.ratings.is_some() || !filter.themes.is_empty() {
            "puzzle that passes the filters, which read the columns Rating and Themes"
        } else {
            "usable puzzle; expected CSV with a FEN and Moves"
        };
        let mut failures = self.report.claim(analysis::PUZZLES, self.batch.input_path(context)?)?;
        let (report, mut ending) = self.batch.run(context, |batch, text, _| {
            Ok(analysis::solve_puzzles(batch, text, &filter, |row| {
                failures.iter_mut().try_for_each(|file| file.write(row))
            })?)
        })?;
        ending.require_some(report.all.total, wanted)?;
        self.report.finish(&report, failures, ending)
    }
}

/// Score an EPD test suite by bm, am, dm and the points of the Strategic Test Suite
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita suite wac.epd --movetime 100")]
pub struct Suite {
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    report: ReportOptions,
}

impl Suite {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut failures = self.report.claim(analysis::TESTS, self.batch.input_path(context)?)?;
        let (report, mut ending) = self.batch.run(context, |batch, text, progress| {
            Ok(analysis::run_suite(batch, text, |row, miss| {
                miss.filter(|_| !self.report.json.0).inspect(|miss| progress.say(miss));
                failures.iter_mut().try_for_each(|file| file.write(row))
            })?)
        })?;
        ending.require_some(report.all.total, "usable test; expected EPD with `bm`, `am` or `dm`")?;
        self.report.finish(&report, failures, ending)
    }
}

//! What `analyse`, `puzzles` and `suite` share: the engine and its limits, the input, and how a run ends.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};

use super::{
    arguments::{self, EvaluationChoice, TablesChoice},
    console::{Progress, warn},
    stop::StopRequest,
};
use crate::{
    analysis::{Batch, EngineSettings, Event},
    engine::Limits,
    notation::excerpt,
    remote::EngineSpec,
    sys::{
        files::STANDARD_INPUT,
        input::{self, Text},
    },
    uci::Context,
};

pub const USUAL_NODES: u64 = 200_000;

/// The run reached its end, but passed over some games or rows.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PartlyBroken(String);

#[derive(Args)]
pub struct BatchOptions {
    /// The file to read, which may be packed (.gz, .bz2, .zst or .zip); `-` for standard input [default: standard input]
    #[arg(value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Nodes for each position [default: 200000, if no other limit is given]
    #[arg(long, value_parser = arguments::count)]
    nodes: Option<u64>,
    /// Depth for each position
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Milliseconds for each position
    #[arg(long, value_name = "MS", value_parser = arguments::count)]
    movetime: Option<u64>,
    /// Positions to search at once [default: all cores]
    #[arg(long, value_parser = arguments::thread_count())]
    pub threads: Option<usize>,
    /// Hash table size in MB, for each thread [default: to suit the limit]
    #[arg(long, value_parser = arguments::hash_size())]
    hash: Option<usize>,
    #[command(flatten)]
    evaluation: EvaluationChoice,
    #[command(flatten)]
    tables: TablesChoice,
    /// Run this UCI engine instead of Vaquita
    #[arg(long, value_name = "PATH", conflicts_with = "eval")]
    engine: Option<PathBuf>,
    /// Set a UCI option of that engine. May be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = option_setting)]
    option: Vec<(String, String)>,
    /// Seconds beyond --movetime after which that engine counts as hung
    #[arg(long, default_value_t = 300.0, value_parser = arguments::positive)]
    timeout: f64,
}

fn option_setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or_else(|| format!("`{}` is not NAME=VALUE", excerpt(text)))?;
    Ok((name.to_owned(), value.to_owned()))
}

/// How a run went.
pub struct Ending {
    path: PathBuf,
    pub broken: u64,
    /// Why it ended before the input did.
    cut_short: Option<anyhow::Error>,
}

impl BatchOptions {
    pub fn settings(&self, context: &Context, usual_nodes: u64) -> Result<EngineSettings> {
        let nodes = self.nodes.or((self.depth.is_none() && self.movetime.is_none()).then_some(usual_nodes));
        // The table is emptied for each position, so a larger one than the search can fill only costs time.
        let likely_nodes = [
            nodes,
            self.movetime.map(|millis| millis.saturating_mul(2000)),
            self.depth.map(|depth| 1 << (depth * 3 / 4 + 7).min(40)),
        ];
        let suitable_hash =
            likely_nodes.into_iter().flatten().min().map_or(1, |nodes| (nodes / 65_536).clamp(1, 256) as usize);
        Ok(EngineSettings {
            engine: self.engine.clone().map(|program| EngineSpec {
                program,
                options: self.option.clone(),
                ..EngineSpec::default()
            }),
            network: self.evaluation.get(context)?,
            limits: Limits {
                nodes,
                depth: self.depth,
                move_time: self.movetime.map(Duration::from_millis),
                ..Limits::default()
            },
            hash_megabytes: self.hash.unwrap_or(suitable_hash),
            threads: 1,
            tables: self.tables.get()?,
            table_folders: self.tables.syzygy.clone(),
            timeout: Duration::from_secs_f64(self.timeout),
        })
    }

    pub fn input_path(&self, context: &Context) -> Result<&Path> {
        let path = self.input.as_deref().unwrap_or(Path::new(STANDARD_INPUT));
        let is_unavailable = context.is_typed || self.input.is_none() && io::stdin().is_terminal();
        ensure!(path != STANDARD_INPUT || !is_unavailable, "name the file to read");
        Ok(path)
    }

    /// Opens the input, and shows progress and broken records while `work` goes through it.
    pub fn run<T>(
        &self,
        context: &Context,
        work: impl FnOnce(&mut Batch<'_>, Text, &Progress) -> Result<T>,
    ) -> Result<(T, Ending)> {
        let (path, settings, started) =
            (self.input_path(context)?, self.settings(context, USUAL_NODES)?, Instant::now());
        let (text, gauge) = input::open(path)?;
        let (stop, progress) = (StopRequest::listen(context), Progress::new());
        let is_stopped = || stop.flow().is_break();
        let watch = |event: Event<'_>| match event {
            Event::Warning(message) => progress.warn(format_args!("warning: {}: {message}", path.display())),
            Event::Progress { offset, searches } => {
                progress.show(gauge.share(offset), format_args!("{searches} positions"))
            }
        };
        let mut batch =
            Batch::new(&settings, self.threads.unwrap_or_else(arguments::all_cores), path, &is_stopped, &watch)?;
        let result = work(&mut batch, text, &progress)?;

        let (searching, passed) = (batch.search_time.as_secs_f64(), started.elapsed().as_secs_f64());
        let stopped = batch.was_stopped.then(|| anyhow::anyhow!("interrupted; what was finished is kept"));
        let (searches, broken, cut_short) =
            (batch.searches, batch.broken, batch.read_error.map(Into::into).or(stopped));
        drop(progress);
        if searches > 0 {
            warn(format_args!("note: {searches} positions, with {searching:.2} s of search in {passed:.2} s"));
        }
        Ok((result, Ending { path: path.to_owned(), broken, cut_short }))
    }
}

impl Ending {
    /// Whether it reached the end of the input.
    pub fn is_finished(&self) -> bool {
        self.cut_short.is_none()
    }

    /// With nothing to report, the run has failed, and must write no file.
    pub fn require_some(&mut self, count: u64, wanted: &str) -> Result<()> {
        match self.cut_short.take_if(|_| count == 0) {
            Some(cause) => Err(cause),
            None if count == 0 => bail!("{}: holds no {wanted}", self.path.display()),
            None => Ok(()),
        }
    }

    /// What the exit code should say. `records` is what the file holds.
    pub fn finish(self, records: &str) -> Result<()> {
        self.cut_short.map_or(Ok(()), Err)?;
        let message = format!("{}: {} of the {records} could not be used", self.path.display(), self.broken);
        if self.broken > 0 { Err(PartlyBroken(message).into()) } else { Ok(()) }
    }
}

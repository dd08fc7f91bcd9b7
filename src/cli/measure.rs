//! `bench` and `perft`.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};
use clap::{Args, value_parser};

use super::{
    arguments::{self, EvaluationChoice, PositionChoice, Switch},
    console::{Progress, say},
    stop,
};
use crate::{bench, chess::perft, engine::Engine, search::Purpose, sys, uci::Context};

fn per_second(count: u64, time: Duration) -> u128 {
    u128::from(count) * 1_000_000 / time.as_micros().max(1)
}

/// Search a fixed set of positions, and print the nodes and the speed
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita bench 12")]
pub struct Bench {
    /// The depth of each search [default: 16]
    #[arg(value_name = "DEPTH", value_parser = value_parser!(u32).range(1..=64))]
    plain_depth: Option<u32>,
    /// The same, as an option
    #[arg(long, conflicts_with = "plain_depth", value_parser = value_parser!(u32).range(1..=64))]
    depth: Option<u32>,
    /// With more than one, the node count varies from run to run
    #[arg(long, default_value_t = 1, value_parser = arguments::thread_count())]
    threads: usize,
    /// Hash table size in MB
    #[arg(long, default_value_t = bench::HASH_MB, value_parser = arguments::hash_size())]
    hash: usize,
    /// Search as self-play does, with the policy at every depth. The default depth is then 10
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1")]
    selfplay: Switch,
    #[command(flatten)]
    evaluation: EvaluationChoice,
}

impl Bench {
    pub fn run(self, context: &Context) -> Result<()> {
        let network = self.evaluation.get(context)?;
        let evaluation = network.as_ref().map_or("classical".to_owned(), ToString::to_string);
        let (purpose, usual_depth) = if self.selfplay.0 {
            (Purpose::QuickLabels, bench::SELF_PLAY_DEPTH)
        } else {
            (Purpose::Play, bench::DEFAULT_DEPTH)
        };
        let mut engine = Engine::for_purpose(purpose, network, self.hash)?;
        engine.set_threads(self.threads)?;
        say(format_args!("Evaluation: {evaluation}, {}", engine.settings().tier.name()))?;

        let (progress, mut done) = (Progress::new(), 0.0);
        let depth = self.depth.or(self.plain_depth).unwrap_or(usual_depth);
        let (nodes, time) = bench::run(&mut engine, depth, &context.control, |fen, nodes| {
            done += 1.0 / bench::position_count() as f64;
            progress.say(format_args!("{nodes:>10}  {fen}"));
            progress.show(done, "");
        })?;
        drop(progress);
        stop::fail_if_stopped(context)?;
        say(format_args!("{nodes} nodes {} nps", per_second(nodes, time)))
    }
}

/// Count the move sequences of a given length, for each first move and in all
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita perft 6 threads=2 fen='4k3/8/8/8/8/8/8/R3K2R w KQ -'")]
pub struct Perft {
    /// The length in plies, up to 64
    #[arg(value_name = "DEPTH", required_unless_present = "depth")]
    plain_depth: Option<String>,
    /// The same, as an option
    #[arg(long)]
    depth: Option<String>,
    #[command(flatten)]
    position: PositionChoice,
    /// [default: 1, or the Threads option in UCI mode]
    #[arg(long, value_parser = arguments::thread_count())]
    threads: Option<usize>,
}

impl Perft {
    pub fn run(mut self, context: &Context) -> Result<()> {
        // With the depth given as an option, the first plain word belongs to the FEN.
        let depth = self.depth.or_else(|| self.plain_depth.take()).context("the depth is missing")?;
        let depth = depth.parse().ok().filter(|&depth| depth <= perft::MAX_DEPTH);
        let depth: u32 =
            depth.ok_or_else(|| anyhow!("the depth must be a whole number from 0 to {}", perft::MAX_DEPTH))?;
        self.position.prepend(self.plain_depth);
        let position = self.position.get(context)?;

        let (pool, progress) = (sys::thread_pool(self.threads.unwrap_or(context.threads))?, Progress::new());
        let (is_stopped, started) = (|| context.control.is_stopped(), Instant::now());
        let counts = pool.install(|| perft::divide(&position, depth, &is_stopped, |done| progress.show(done, "")));
        let time = started.elapsed();
        drop(progress);
        stop::fail_if_stopped(context)?;

        let mut counts = Vec::from_iter(counts.iter().map(|&(mv, leaves)| (mv.to_uci(context.castling_style), leaves)));
        counts.sort();
        let total = if depth == 0 { 1 } else { counts.iter().map(|(_, leaves)| leaves).sum() };
        let lines: String = counts.iter().map(|(text, leaves)| format!("{text}: {leaves}\n")).collect();
        say(format_args!(
            "{lines}\nTime {} ms, {} leaves/s\nNodes searched: {total}",
            time.as_millis(),
            per_second(total, time)
        ))
    }
}

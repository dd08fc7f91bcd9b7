//! `evolve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{
    arguments::{self, Switch},
    console::{Progress, say, warn},
    stop::StopRequest,
};
use crate::{
    evolve::{self, Event, Generation, Settings},
    uci::Context,
};

/// Grow a stronger net: self-play, training and a gating match, over and over
#[derive(Args)]
#[command(
    after_help = "Stop or kill it at any moment; the same command carries on. DIR holds best.nnue, the two guides, generations.csv and elo.svg.\n\n\
    Example:\n  vaquita evolve my-net --hours 8"
)]
pub struct Evolve {
    /// A new or empty folder, or one from an earlier run
    #[arg(value_name = "DIR", required_unless_present = "dir")]
    folder: Option<PathBuf>,
    /// The same, as an option
    #[arg(long, conflicts_with = "folder")]
    dir: Option<PathBuf>,
    /// Start a new folder from this net instead of the embedded one
    #[arg(long, value_name = "FILE", conflicts_with = "from_scratch")]
    net: Option<PathBuf>,
    /// How long this run works. It counts CPU time on each thread, so a pause or a busy machine costs nothing
    #[arg(long, default_value_t = 1.0, value_parser = arguments::positive)]
    hours: f64,
    /// Start from the classical evaluation instead of the embedded net
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1", require_equals = true)]
    from_scratch: Switch,
    /// [default: all cores]
    #[arg(long, value_parser = arguments::thread_count())]
    threads: Option<usize>,
    /// Kept positions in the smallest generation
    #[arg(long, default_value_t = evolve::FIRST_POSITIONS, value_parser = arguments::count)]
    positions: u64,
    /// Soft nodes for each move of self-play [default: 400, rising to 1200 as the data grows]
    #[arg(long, value_parser = arguments::count)]
    softnodes: Option<u64>,
    /// Games in each gating match
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u64).range(2..=2000))]
    games: u64,
    /// Earlier self-play to train on as well, oldest first, separated by commas
    #[arg(long, value_name = "FILES", value_delimiter = ',', num_args = 1..)]
    data: Vec<PathBuf>,
    /// For a new folder [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

impl Evolve {
    pub fn run(self, context: &Context) -> Result<()> {
        let threads = self.threads.unwrap_or_else(arguments::all_cores);
        let mut settings = Settings {
            folder: self.folder.or(self.dir).unwrap_or_default(),
            start: self.net,
            cpu_seconds: self.hours * 3600.0 * threads.min(arguments::all_cores()) as f64,
            from_scratch: self.from_scratch.0,
            threads,
            positions: self.positions,
            soft_nodes: self.softnodes,
            gate_games: self.games.next_multiple_of(2),
            data: self.data,
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..)),
        };
        if let Some(net) = settings.start.take_if(|_| evolve::has_begun(&settings.folder)) {
            warn(format_args!("note: the folder carries on from its own nets, so {} is not read", net.display()));
        }
        let (stop, progress) = (StopRequest::listen(context), Progress::new());
        let mut announced = None;
        let best = evolve::run(&settings, &mut |event| {
            match event {
                Event::Working { generation, task, task_done, done } => {
                    if announced.replace((generation, task)) != Some((generation, task)) {
                        progress.say(format_args!("Generation {generation}: {task}"));
                    }
                    progress.show(done, format_args!("{task} {:.0}%", 100.0 * task_done));
                }
                Event::Finished(number, &Generation { positions, width, games, gain, gain_error, promoted, .. }) => {
                    let verdict = if promoted { "promoted" } else { "not promoted" };
                    let result = format!("{gain:+.0} +/- {gain_error:.0} Elo in {games} games");
                    progress.say(format_args!(
                        "Generation {number}: {positions} new positions, width {width}, {result}: {verdict}"
                    ));
                }
            }
            stop.flow()
        })?;
        drop(progress);
        match best {
            0 => say("No net has been promoted yet. The same command carries on."),
            _ => {
                say(format_args!("The best net is generation {best}: {}", settings.folder.join("best.nnue").display()))
            }
        }
    }
}

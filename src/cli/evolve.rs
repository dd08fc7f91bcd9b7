//! `evolve`.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::Args;

use super::{
    arguments::{self, Switch},
    console::{Progress, say, warn},
    stop::StopRequest,
};
use crate::{
    eval::{architecture::KingBuckets, nnue::Width},
    evolve::{self, Event, Forecast, Generation, Outcome, Rating, Settings},
    uci::Context,
};

/// Without a terminal for the progress bar, a line this often shows that the run is alive.
const PIPED_PROGRESS: Duration = Duration::from_secs(60);

/// Grow a stronger net: self-play, training and matches, over and over
#[derive(Args)]
#[command(
    after_help = "Stop or kill it at any moment; the same command carries on. DIR holds best.nnue, policy.nnue, length.nnue, generations.csv and elo.svg.\n\n\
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
    /// The positions that the first net has learnt from [default: what its file records, or else 100M]
    #[arg(long, value_parser = arguments::count, conflicts_with = "from_scratch")]
    learnt: Option<u64>,
    /// How long this run works. It counts CPU time on each thread, so a pause or a busy machine costs nothing
    #[arg(long, default_value_t = 1.0, value_parser = arguments::positive)]
    hours: f64,
    /// Start from the classical evaluation instead of the embedded net
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1", require_equals = true)]
    from_scratch: Switch,
    /// [default: all cores]
    #[arg(long, value_parser = arguments::thread_count())]
    threads: Option<usize>,
    /// Kept positions in each generation [default: a third of what the net has learnt from, within 45 minutes]
    #[arg(long, value_parser = arguments::count)]
    positions: Option<u64>,
    /// Soft nodes for each move of self-play
    #[arg(long, default_value_t = evolve::SOFT_NODES, value_parser = arguments::count)]
    softnodes: u64,
    /// Games in each match [default: as many as fit in a tenth of the time]
    #[arg(long, value_parser = clap::value_parser!(u64).range(2..=evolve::MAX_MATCH_GAMES))]
    games: Option<u64>,
    /// Widen the net to this many hidden neurons, a multiple of 16 up to 2048 [default: the best net's]
    #[arg(long, visible_alias = "hidden")]
    width: Option<Width>,
    /// Split the net into king buckets: 4, or a map of 32 numbers [default: the best net's]
    #[arg(long)]
    buckets: Option<KingBuckets>,
    /// Before each generation, delete the oldest games that the net has learnt from, until the folder is within this
    #[arg(long, value_name = "MB", value_parser = arguments::count)]
    max_size: Option<u64>,
    /// Self-play that the net has not learnt from yet, to train on as well, separated by commas
    #[arg(long, value_name = "FILES", value_delimiter = ',', num_args = 1..)]
    data: Vec<PathBuf>,
    /// For a new folder [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

impl Evolve {
    pub fn run(self, context: &Context) -> Result<()> {
        let threads = self.threads.unwrap_or_else(arguments::all_cores);
        let cores = threads.min(arguments::all_cores());
        let mut settings = Settings {
            folder: self.folder.or(self.dir).unwrap_or_default(),
            start: self.net,
            cpu_seconds: self.hours * 3600.0 * cores as f64,
            from_scratch: self.from_scratch.0,
            threads,
            positions: self.positions,
            soft_nodes: self.softnodes,
            cores,
            learnt: self.learnt,
            match_games: self.games.map(|games| games.next_multiple_of(2)),
            width: self.width,
            king_buckets: self.buckets,
            max_folder_bytes: self.max_size.map(|megabytes| megabytes.saturating_mul(1 << 20)),
            data: self.data,
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..)),
        };
        if let Some(net) = settings.start.take_if(|_| evolve::has_begun(&settings.folder)) {
            warn(format_args!("note: the folder carries on from its own nets, so {} is not read", net.display()));
        }
        let (stop, progress) = (StopRequest::listen(context), Progress::new());
        let (mut announced, mut last_line) = (None, Instant::now());
        let Outcome { best, rating } = evolve::run(&settings, &mut |event| {
            match event {
                Event::Started(forecast) => progress.say(expectation(forecast)),
                Event::FilesNotGiven(count) => progress.warn(format_args!(
                    "warning: --data lacks {count} of the files that it named earlier, which the net has not learnt yet; \
                    start again with them, or training leaves them out"
                )),
                Event::Working { generation, task, task_done, done } => {
                    let percent = 100.0 * task_done.min(1.0);
                    if announced.replace((generation, task)) != Some((generation, task)) {
                        progress.say(format_args!("Generation {generation}: {task}"));
                    } else if progress.is_hidden() && last_line.elapsed() >= PIPED_PROGRESS {
                        last_line = Instant::now();
                        progress.say(format_args!("  {task} {percent:.0}%, and {:.0}% of the time", 100.0 * done));
                    }
                    progress.show(done, format_args!("{task} {percent:.0}%"));
                }
                Event::ReportNotSaved(error) => progress.warn(format_args!("warning: {error}; the run goes on")),
                Event::Finished(number, generation) => {
                    progress.say(format_args!("Generation {number}: {}", summary(generation)))
                }
            }
            stop.flow()
        })?;
        drop(progress);
        if best == 0 {
            return say("No net has been promoted yet. The same command carries on.");
        }
        rating.map_or(Ok(()), |rating| say(format_args!("Against the folder's first net: {}", verdict(rating))))?;
        say(format_args!("The best net is generation {best}: {}", settings.folder.join("best.nnue").display()))
    }
}

fn expectation(forecast: Forecast) -> String {
    let [learnt, new] = [forecast.learnt, forecast.new].map(|positions| positions as f64 / 1e6);
    let gain = match forecast.elo() {
        None => "The first net needs about 1M to match the classical evaluation.".to_owned(),
        Some([_, most]) if most < 1.0 => format!("The net has learnt from {learnt:.1}M, so expect less than 1 Elo."),
        Some([least, most]) => format!("The net has learnt from {learnt:.1}M, so expect {least:.0} to {most:.0} Elo."),
    };
    format!("On typical cores, this run plays about {new:.1}M positions. {gain}")
}

fn summary(&Generation { positions, width, games, gain, gain_error, promoted, rating, .. }: &Generation) -> String {
    let gate = format!("{gain:+.0} +/- {gain_error:.0} Elo in {games} games");
    let decision = if promoted { "promoted" } else { "not promoted" };
    let total = rating.map_or(String::new(), |rating| format!("\n  against the first net: {}", verdict(rating)));
    format!("{positions} new positions, width {width}, {gate}: {decision}{total}")
}

fn verdict(Rating { elo, error }: Rating) -> String {
    let meaning = if elo > error {
        "a gain"
    } else if elo < -error {
        "a loss"
    } else {
        "no measurable gain"
    };
    format!("{elo:+.0} +/- {error:.0} Elo, {meaning}")
}

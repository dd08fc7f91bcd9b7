//! `datagen` and `genfens`.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;
use clap::{Args, value_parser};

use super::{
    arguments::{self, EvaluationChoice, PolicyChoice, Switch, TablesChoice},
    console::{Progress, say, warn},
    stop::{self, StopRequest},
};
use crate::{
    data,
    datagen::{self, Labeller, Openings, Settings, Tally},
    engine::Engine,
    notation::book::Book,
    search::Purpose,
    sys::random::derive_seed,
    uci::Context,
};

const DEFAULT_SOFT_NODES: u64 = 2000;
const DEFAULT_GAMES: u64 = 1000;
const GENFENS_VERIFY_NODES: u64 = 5000;

/// The search that gives each position its score.
#[derive(Args)]
pub struct LabellerOptions {
    /// Games to work on at once [default: all cores]
    #[arg(long, value_parser = arguments::thread_count())]
    threads: Option<usize>,
    /// A hard limit on the nodes of each move
    #[arg(long, value_parser = arguments::count, conflicts_with = "hardnodes")]
    nodes: Option<u64>,
    /// Start no further iteration after this many nodes [default: 2000, if no other limit is given]
    #[arg(long, value_parser = arguments::count)]
    softnodes: Option<u64>,
    /// The hard limit that goes with --softnodes [default: 20 times that]
    #[arg(long, value_parser = arguments::count)]
    hardnodes: Option<u64>,
    /// Hash table size in MB, for each thread
    #[arg(long, default_value_t = Labeller::USUAL_HASH_MB, value_parser = arguments::hash_size())]
    hash: usize,
    #[command(flatten)]
    evaluation: EvaluationChoice,
}

impl LabellerOptions {
    pub fn get(&self, context: &Context) -> Result<Labeller> {
        let hard = self.nodes.or(self.hardnodes);
        Ok(Labeller {
            threads: self.threads.unwrap_or_else(arguments::all_cores),
            limits: Labeller::node_limits(self.softnodes.or(hard.is_none().then_some(DEFAULT_SOFT_NODES)), hard),
            network: self.evaluation.get(context)?,
            hash_megabytes: self.hash,
        })
    }
}

#[derive(Args)]
struct OpeningOptions {
    /// Start positions, in EPD or PGN [default: the ordinary start]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// A second book, which supplies a third of the starts
    #[arg(long, value_name = "FILE")]
    book2: Option<PathBuf>,
    /// Random plies after the start [default: 8 or 9, and 3 or 4 after a book line]
    #[arg(long, value_parser = value_parser!(u32).range(..=100))]
    plies: Option<u32>,
    /// In random openings, pick a kind of piece first, pawns most often
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1")]
    weighted: Switch,
    /// Draw the opening moves from the policy instead: 1 follows its chances, and more evens them out
    #[arg(long, value_parser = arguments::positive)]
    temperature: Option<f64>,
    #[command(flatten)]
    policy: PolicyChoice,
    /// Nodes to check that an opening is balanced; 0 accepts all [default: the node limit]
    #[arg(long, value_parser = arguments::count_or_zero)]
    verify: Option<u64>,
    /// The centipawns from level that still count as balanced
    #[arg(long, default_value_t = Openings::USUAL.max_score)]
    balance: u16,
}

impl OpeningOptions {
    fn get(&self, context: &Context, usual_verify_nodes: u64) -> Result<Openings> {
        let policy = self.policy.get(context)?;
        Ok(Openings {
            book: read_book(self.book.as_deref())?,
            second_book: read_book(self.book2.as_deref())?,
            random_plies: self.plies,
            weighted: self.weighted.0,
            by_policy: self.temperature.map(|temperature| (policy, temperature)),
            verify_nodes: self.verify.unwrap_or(usual_verify_nodes),
            max_score: self.balance,
            chess960_share: 0.0,
            lopsided_share: 0.0,
        })
    }
}

/// OpenBench says `None` for no book.
fn read_book(path: Option<&Path>) -> Result<Book> {
    Ok(path.filter(|&path| path != "None").map_or(Ok(Book::EMPTY), Book::read)?)
}

/// Play games against itself and append them to a training file (viriformat)
#[derive(Args)]
#[command(after_help = "Ctrl+C finishes the games in progress.\n\n\
    Example:\n  vaquita datagen threads=2 nodes=5000 games=100 out=data/gen1.bin book=tools/openings8.epd")]
pub struct Datagen {
    /// The file to append to. Its folder is created if needed
    #[arg(long, value_name = "FILE", default_value = "data/selfplay.bin")]
    out: PathBuf,
    /// Stop after this many games [default: 1000, or no limit with --hours]
    #[arg(long, value_parser = arguments::count)]
    games: Option<u64>,
    /// Stop after this long
    #[arg(long, value_parser = arguments::positive)]
    hours: Option<f64>,
    #[command(flatten)]
    labeller: LabellerOptions,
    #[command(flatten)]
    openings: OpeningOptions,
    /// The share of double Chess960 starts
    #[arg(long, value_name = "SHARE", default_value_t = Openings::USUAL.chess960_share, value_parser = arguments::share)]
    dfrc: f64,
    /// The share of starts with material taken from one side
    #[arg(long, value_name = "SHARE", default_value_t = Openings::USUAL.lopsided_share, value_parser = arguments::share)]
    lopsided: f64,
    /// The share of games played to the end, without adjudication
    #[arg(long, value_name = "SHARE", default_value_t = Settings::USUAL_PLAYED_OUT_SHARE, value_parser = arguments::share)]
    playout: f64,
    #[command(flatten)]
    tables: TablesChoice,
    /// The same seed gives the same games in a new file [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

impl Datagen {
    pub fn run(self, context: &Context) -> Result<()> {
        let settings = self.settings(context)?;
        let (mut out, dropped_bytes) = data::open_for_append(&self.out)?;
        if dropped_bytes > 0 {
            warn(format_args!("{}: dropped an unfinished last game of {dropped_bytes} bytes", self.out.display()));
        }
        let (stop, progress, started) = (StopRequest::listen(context), Progress::new(), Instant::now());
        let evaluation = settings.labeller.network.as_ref().map_or("classical".to_owned(), ToString::to_string);
        progress.say(format_args!(
            "Self-play into {}, seed {}, evaluation {evaluation}",
            self.out.display(),
            settings.seed
        ));

        let tally = datagen::run(&settings, &mut out, |tally| {
            let time_done = self.hours.map_or(0.0, |hours| started.elapsed().as_secs_f64() / 3600.0 / hours);
            let games_done = settings.games.map_or(0.0, |games| tally.games as f64 / games as f64);
            progress
                .show(time_done.max(games_done), format_args!("{} games, {} kept positions", tally.games, tally.kept));
            Ok(if time_done >= 1.0 { ControlFlow::Break(()) } else { stop.flow() })
        })?;
        drop(progress);

        let Tally { games, positions, kept, nodes, results: [black, draws, white] } = tally;
        let seconds = started.elapsed().as_secs_f64();
        say(format_args!(
            "{games} games (+{white} ={draws} -{black}), {positions} positions, {kept} kept by the filter"
        ))?;
        say(format_args!("{seconds:.1} s, {:.0} kept/s, {:.0} nps", kept as f64 / seconds, nodes as f64 / seconds))
    }

    fn settings(&self, context: &Context) -> Result<Settings> {
        let labeller = self.labeller.get(context)?;
        let openings =
            self.openings.get(context, labeller.limits.soft_nodes.or(labeller.limits.nodes).unwrap_or_default())?;
        Ok(Settings {
            labeller,
            games: self.games.or(self.hours.is_none().then_some(DEFAULT_GAMES)),
            openings: Openings { chess960_share: self.dfrc, lopsided_share: self.lopsided, ..openings },
            tables: self.tables.get()?,
            played_out_share: self.playout,
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..)),
        })
    }
}

/// Print random balanced openings, as OpenBench asks for them
#[derive(Args)]
#[command(
    after_help = "Options may also be written as OpenBench does: `seed 7 book None`. The node limit is 5000.\n\n\
    Example:\n  vaquita 'genfens 100 seed 7 book None' quit"
)]
pub struct Genfens {
    /// How many
    count: u64,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    openings: OpeningOptions,
}

impl Genfens {
    pub fn run(self, context: &Context) -> Result<()> {
        let openings = self.openings.get(context, GENFENS_VERIFY_NODES)?;
        let mut engine = Engine::for_purpose(Purpose::Labels, context.evaluation(), Labeller::USUAL_HASH_MB)?;
        let mut random = fastrand::Rng::with_seed(derive_seed(self.seed, 0));
        (0..self.count).try_for_each(|_| {
            stop::fail_if_stopped(context)?;
            say(format_args!("info string genfens {}", openings.draw_balanced(&mut engine, &mut random)?.0))
        })
    }
}

//! The options that describe a match.

use std::{
    num::{NonZeroU32, NonZeroU64},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, value_parser};

use super::{
    arguments::{self, Switch, TablesChoice},
    pairs::Pairs,
};
use crate::{
    adjudication::{Adjudication, Streak},
    arena::{Contestant, EloModel, Format, Match, MoveLimits, Sprt},
    chess::TimeControl,
    notation::book::Book,
    player::Source,
    remote::EngineSpec,
};

/// The words of each `--engine`. Clap's derive would run them together.
pub struct Engines(pub Vec<Vec<String>>);

impl Args for Engines {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = "Two or more: cmd=PATH [name=NAME] [dir=FOLDER] [arg=ARGUMENT]... [option.NAME=VALUE]... \
            [tc=|nodes=|depth=|movetime=]";
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").help(help);
        command.arg(engine.required(true).num_args(1..).action(ArgAction::Append))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            matches.get_occurrences("engine").into_iter().flatten().map(|words| words.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

/// How the games are played, whoever plays them.
#[derive(Args)]
pub struct Conditions {
    /// The clock, as [moves/]seconds[+increment]
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Nodes for each move
    #[arg(long, value_parser = arguments::count)]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Games to play at once
    #[arg(long, default_value_t = 1, value_parser = arguments::thread_count())]
    concurrency: usize,
    /// Openings in EPD or PGN, Chess960 too [default: a built-in book]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Shuffle the openings with this seed [default: the file's order]
    #[arg(long)]
    seed: Option<u64>,
    /// Adjudicate a win when both engines agree [defaults: movecount=3 score=600 movenumber=0 twosided=true]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    resign: Option<Vec<String>>,
    /// Adjudicate a draw when both engines agree [defaults: movecount=8 score=10 movenumber=40]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    draw: Option<Vec<String>>,
    /// Adjudicate a draw after this many moves
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    maxmoves: Option<u32>,
    #[command(flatten)]
    tables: TablesChoice,
    /// Start fresh engine processes for each game
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1")]
    restart: Switch,
    /// Milliseconds by which a move may overstep the clock
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    timemargin: u64,
    /// Seconds after which an engine without a clock counts as hung
    #[arg(long, default_value_t = Match::DEFAULT_TIMEOUT.as_secs_f64(), value_parser = arguments::positive)]
    timeout: f64,
}

impl Conditions {
    /// An engine without limits of its own takes the common ones, or else those of the first engine that has some.
    pub fn build(&self, mut contestants: Vec<Contestant>, format: Format, games: u64) -> Result<Match> {
        let move_time = self.movetime.map(milliseconds);
        let common = MoveLimits { time: self.tc, nodes: self.nodes, depth: self.depth, move_time };
        let own = |it: &Contestant| Some(it.limits.or(common)).filter(|&limits| limits != MoveLimits::default());
        let first = contestants.iter().find_map(own).context("give a limit: --tc, --movetime, --nodes or --depth")?;
        contestants.iter_mut().for_each(|contestant| contestant.limits = own(contestant).unwrap_or(first));
        let mut resign = self.resign.as_ref().map(|words| Pairs::new("resign", words, &[])).transpose()?;
        let draw = self.draw.as_ref().map(|words| Pairs::new("draw", words, &[])).transpose()?;
        let is_two_sided = resign.as_mut().map_or(Ok(None), |pairs| pairs.take::<Switch>("twosided"))?;
        Ok(Match {
            concurrency: self.concurrency,
            adjudication: Adjudication {
                win: resign.map(|pairs| streak(pairs, Adjudication::USUAL_WIN)).transpose()?,
                is_one_sided: is_two_sided.is_some_and(|switch| !switch.0),
                draw: draw.map(|pairs| streak(pairs, Adjudication::USUAL_DRAW)).transpose()?,
                max_moves: self.maxmoves,
            },
            tables: self.tables.get()?,
            restart: self.restart.0,
            time_margin: Duration::from_millis(self.timemargin),
            timeout: Duration::from_secs_f64(self.timeout),
            ..Match::new(contestants, format, self.read_openings()?, games)
        })
    }

    fn read_openings(&self) -> Result<Book> {
        let mut openings = self.openings.as_deref().map_or_else(Book::built_in, Book::read)?;
        if let Some(index) = openings.first_finished {
            bail!("{}: opening {} ends in mate or stalemate", self.book_name(), index + 1);
        }
        if let Some(seed) = self.seed {
            openings.shuffle(seed);
        }
        Ok(openings)
    }

    pub fn book_name(&self) -> String {
        self.openings
            .as_deref()
            .and_then(|path| path.file_name())
            .map_or("built-in book".into(), |name| name.display().to_string())
    }
}

fn streak(mut pairs: Pairs, usual: Streak) -> Result<Streak> {
    let streak = Streak {
        first_move: pairs.take("movenumber")?.unwrap_or(usual.first_move),
        plies: pairs.take::<NonZeroU32>("movecount")?.map_or(usual.plies, |moves| 2 * moves.get() as usize),
        centipawns: pairs.take::<u16>("score")?.map_or(usual.centipawns, i32::from),
    };
    pairs.finish().map(|()| streak)
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

/// The engine's own words come after those for each engine, and so override them.
pub fn contestant(each: &[String], own: &[String]) -> Result<Contestant> {
    let mut pairs = Pairs::new("engine", each.iter().chain(own), &["cmd"])?;
    let spec = EngineSpec {
        program: pairs.take("cmd")?.context("--engine needs cmd=PATH")?,
        arguments: pairs.take_prefixed("arg").into_iter().map(|(_, argument)| argument).collect(),
        folder: pairs.take("dir")?,
        options: pairs.take_prefixed("option."),
        preferences: Vec::new(),
    };
    let (nodes, depth) = (pairs.take("nodes")?.map(NonZeroU64::get), pairs.take("depth")?.map(NonZeroU32::get));
    let move_time = pairs.take("movetime")?.map(NonZeroU32::get).map(milliseconds);
    let limits = MoveLimits { time: pairs.take("tc")?, nodes, depth, move_time };
    let name = pairs.take::<String>("name")?.unwrap_or_default().replace(char::is_control, " ");
    pairs.finish().map(|()| Contestant::new(name, Source::Process(spec), limits))
}

pub fn sprt(words: &[String]) -> Result<Sprt> {
    let words = words.iter().flat_map(|word| word.trim_matches(['[', ']']).split(',')).filter(|word| !word.is_empty());
    let mut pairs = Pairs::new("sprt", words, &["elo0", "elo1"])?;
    let elo = [pairs.take("elo0")?.unwrap_or(0.0), pairs.take("elo1")?.unwrap_or(5.0)];
    let (alpha, beta) = (pairs.take("alpha")?.unwrap_or(0.05), pairs.take("beta")?.unwrap_or(0.05));
    let model = match pairs.take::<String>("model")?.map(|name| name.to_ascii_lowercase()).as_deref() {
        None | Some("normalized" | "normalised") => EloModel::Normalised,
        Some("logistic") => EloModel::Logistic,
        Some(_) => bail!("--sprt: model must be normalized or logistic"),
    };
    ensure!(
        -200.0 <= elo[0] && elo[0] < elo[1] && elo[1] <= 200.0,
        "--sprt: elo0 must be below elo1, and both within ±200"
    );
    ensure!(
        [alpha, beta].iter().all(|&chance| chance > 0.0 && chance < 0.5),
        "--sprt: alpha and beta must lie between 0 and 0.5"
    );
    pairs.finish().map(|()| Sprt { elo, alpha, beta, model })
}

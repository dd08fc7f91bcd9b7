//! `play`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, ValueEnum, value_parser};

use super::{
    arguments::{self, EvaluationChoice, TablesChoice},
    solve::PuzzleChoice,
};
use crate::{
    chess::{Color, Position, TimeControl},
    engine::{Engine, Handicap, Limits},
    notation::pgn,
    tui::{self, App, Colors, Driver, Mode, Options, Record, Settings, Store, Theme},
    uci::Context,
};

/// What the menu offers first: a club player's strength.
const FIRST_ELO: u32 = 1500;
const WEAK_HASH_MB: usize = 8;

#[derive(Clone, Copy, ValueEnum)]
enum ModeName {
    /// You against the engine
    Engine,
    /// Two people at one board
    #[value(alias = "human")]
    Humans,
    /// The engine against itself
    Watch,
    /// Move both sides, with the engine's lines
    #[value(aliases = ["analyse", "analyze"])]
    Analysis,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideName {
    White,
    Black,
    Random,
}

#[derive(Clone, Copy, ValueEnum)]
enum ColorCount {
    #[value(name = "0", alias = "none")]
    None,
    #[value(name = "16")]
    Sixteen,
    #[value(name = "256")]
    Many,
}

/// Play, analyse or solve puzzles on a board in the terminal
#[derive(Args)]
#[command(after_help = "Without a choice of game it opens a menu. `?` lists the keys.\n\n\
    Example:\n  vaquita play --elo 1500 --side black --tc 5:00+3\n  vaquita play --puzzles lichess_db_puzzle.csv.zst")]
pub struct Play {
    #[command(flatten)]
    game: GameChoice,
    /// Go on with the unfinished game
    #[arg(long, conflicts_with_all = ["GameChoice", "puzzles"])]
    resume: bool,
    /// Solve the puzzles of a Lichess CSV file
    #[arg(long, value_name = "FILE", conflicts_with = "GameChoice")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    filter: PuzzleChoice,
    /// Offer the puzzles that you have solved before too
    #[arg(long)]
    again: bool,
    /// The PGN file that `save` adds games to
    #[arg(long, value_name = "FILE", default_value = "games.pgn", visible_alias = "save")]
    out: PathBuf,
    /// Milliseconds for each of the engine's moves [default: by the clock, or else 1000]
    #[arg(long, value_name = "MS", value_parser = arguments::count)]
    movetime: Option<u64>,
    /// The most nodes for each of its moves
    #[arg(long, value_parser = arguments::count)]
    nodes: Option<u64>,
    /// The most plies for each of its moves
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search threads
    #[arg(long, default_value_t = 1, value_parser = arguments::thread_count())]
    threads: usize,
    /// The hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = Engine::DEFAULT_HASH_MB, value_parser = arguments::hash_size())]
    hash: usize,
    #[command(flatten)]
    eval: EvaluationChoice,
    #[command(flatten)]
    tables: TablesChoice,
    /// Line by line, for pipes and screen readers [default: unless both input and output are a terminal]
    #[arg(long)]
    plain: bool,
    /// Draw with ASCII characters only
    #[arg(long)]
    ascii: bool,
    /// How many colours to use [default: by NO_COLOR, TERM and COLORTERM]
    #[arg(long, visible_alias = "colours")]
    colors: Option<ColorCount>,
}

#[derive(Args)]
struct GameChoice {
    /// Who plays [default: engine, or analysis for a game that has ended]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeName>,
    /// Your side [default: the one to move]
    #[arg(long, ignore_case = true, visible_aliases = ["color", "colour"])]
    side: Option<SideName>,
    /// The engine's strength [default: full]
    #[arg(long, value_parser = value_parser!(u32).range(i64::from(Handicap::MIN_ELO)..=i64::from(Handicap::MAX_ELO)))]
    elo: Option<u32>,
    /// Clocks, as [moves/]time[+increment] in seconds or minutes:seconds; 5:00+3 and 300+3 are the same
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Start from a FEN or `startpos`, and perhaps `moves ...`
    #[arg(long, num_args = 1.., conflicts_with_all = ["pgn", "chess960"])]
    fen: Vec<String>,
    /// Start from the end of a game in this file
    #[arg(long, value_name = "FILE", conflicts_with = "chess960")]
    pgn: Option<PathBuf>,
    /// Which of its games, from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "pgn", value_parser = arguments::count)]
    game: Option<u64>,
    /// Play Chess960, from the start with this number [default: a random one]
    #[arg(long, value_name = "0-959", num_args = 0..=1, value_parser = value_parser!(u16).range(..960))]
    chess960: Option<Option<u16>>,
}

impl GameChoice {
    /// `None` if no start is named.
    fn record(&self) -> Result<Option<Record>> {
        Ok(Some(match (&self.pgn, self.chess960) {
            (Some(path), _) => tui::read_game(path, self.game.unwrap_or(1) as usize)?,
            (_, Some(Some(number))) => Record::new(Position::chess960([number; 2])),
            (_, Some(None)) => Record::new(tui::random_chess960(&mut fastrand::Rng::new())),
            _ if self.fen.is_empty() => return Ok(None),
            _ => Record::of_game(&arguments::game(&self.fen.join(" "))?),
        }))
    }

    fn settings(&self, record: &Record) -> Settings {
        let mode = match self.mode {
            None if self.pgn.is_some() && record.ending().is_some() => Mode::Analysis,
            None | Some(ModeName::Engine) => Mode::Engine,
            Some(ModeName::Humans) => Mode::Humans,
            Some(ModeName::Watch) => Mode::Watch,
            Some(ModeName::Analysis) => Mode::Analysis,
        };
        let side = match self.side {
            None if mode == Mode::Engine => record.last().position.side_to_move(),
            None | Some(SideName::White) => Color::White,
            Some(SideName::Black) => Color::Black,
            Some(SideName::Random) => Color::BOTH[fastrand::usize(..2)],
        };
        Settings { mode, side, elo: self.elo, clock: self.tc }
    }

    fn begin(&self, app: &mut App) -> Result<()> {
        let named = self.record()?;
        let is_chosen = named.is_some() || self.mode.is_some() || self.side.is_some() || self.elo.is_some();
        let mut record = named.unwrap_or_else(|| Record::new(Position::default()));
        let settings = self.settings(&record);
        if !is_chosen && self.tc.is_none() && !app.options.is_plain {
            app.greet(Settings { elo: Some(FIRST_ELO), ..settings });
            return Ok(());
        }
        if settings.mode.is_game() {
            record = record.up_to(record.plies());
        }
        app.bottom = settings.side;
        app.start(settings, record);
        if let Some(TimeControl { base, .. }) = self.tc.filter(|clock| clock.base < Duration::from_secs(60)) {
            app.warn(format!("Each side has {base:?}. Minutes are written as in --tc 5:00+3."));
        }
        app.mention_unfinished();
        Ok(())
    }
}

impl Play {
    pub fn run(self, context: &Context) -> Result<()> {
        ensure!(!context.is_typed, "`play` needs the terminal to itself, so run it from the shell");
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_plain = self.plain || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal();
        let (move_time, nodes, depth) = (self.movetime.map(Duration::from_millis), self.nodes, self.depth);
        let limits = Limits { move_time, nodes, depth, ..Limits::default() };
        let app = App::new(Options { is_plain, limits, date: pgn::today(), seed: fastrand::u64(..) });

        let network = self.eval.get(context)?;
        let mut strong = Engine::with(network.clone(), self.hash)?;
        strong.set_threads(self.threads)?;
        strong.set_probing(self.tables.get()?);
        let files = tui::Files {
            save_file: self.out,
            open_file: self.game.pgn.clone(),
            filter: self.filter.get()?,
            repeats_solved: self.again,
        };
        let mut driver = Driver::new(app, strong, Engine::with(network, WEAK_HASH_MB)?, files, Store::of_user())?;
        match &self.puzzles {
            Some(path) => driver.begin_puzzles(path)?,
            None if self.resume => driver.app.resume().ok().context("there is no unfinished game to resume")?,
            None => self.game.begin(&mut driver.app)?,
        }

        if is_plain {
            return tui::plain::run(driver).context("cannot go on with the game");
        }
        let colors = match self.colors {
            None => tui::screen::usual_colors(),
            Some(ColorCount::None) => Colors::None,
            Some(ColorCount::Sixteen) => Colors::Sixteen,
            Some(ColorCount::Many) => Colors::Many,
        };
        tui::screen::run(driver, Theme { colors, is_ascii: self.ascii }).context("cannot use the terminal")
    }
}

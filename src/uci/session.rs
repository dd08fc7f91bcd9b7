//! The engine with its position and settings, performing one task after another.

use std::{error::Error, sync::Arc};

use super::{
    Context, Extension, StartError,
    go::Go,
    info::{self, Extras},
    input::{first_word, split_at_keyword},
    options::{self, Strength},
    own_book::OwnBook,
    reader::Task,
};
use crate::{
    chess::{Game, Position},
    engine::{Control, Engine, EngineError, Limits},
    eval::nnue::Network,
    notation::CastlingStyle,
};

pub struct Session {
    pub engine: Engine,
    pub network: Arc<Network>,
    pub use_network: bool,
    pub castling_style: CastlingStyle,
    pub threads: usize,
    pub lines: usize,
    pub extras: Extras,
    pub strength: Strength,
    pub book: OwnBook,
    pub table_folders: String,
    pub first_error: Option<String>,
    /// `None` after a refused `position`, so that `go` cannot answer for the one before.
    game: Option<Game>,
    has_named_evaluation: bool,
}

impl Session {
    /// The hash table starts at its smallest, so that this is quick.
    pub fn new() -> Result<Self, StartError> {
        let network = Network::embedded()?;
        Ok(Self {
            engine: Engine::with(Some(Arc::clone(&network)), 1)?,
            network,
            use_network: true,
            castling_style: CastlingStyle::Standard,
            threads: 1,
            lines: 1,
            extras: Extras::default(),
            strength: Strength::FULL,
            book: OwnBook::OFF,
            table_folders: String::new(),
            first_error: None,
            game: Some(Game::default()),
            has_named_evaluation: false,
        })
    }

    pub fn perform(&mut self, task: Task, extension: &mut Extension<'_>) {
        match task {
            Task::Search(go, control, replies) => {
                replies.settle();
                self.search(*go, control);
            }
            Task::Line(line, control) => {
                if let Err(error) = self.perform_line(&line, control, extension) {
                    info::error(&error);
                    self.first_error.get_or_insert(error.to_string());
                }
            }
            // It was most likely a position.
            Task::OverlongLine => self.game = None,
        }
    }

    fn perform_line(
        &mut self,
        line: &str,
        control: Arc<Control>,
        extension: &mut Extension<'_>,
    ) -> Result<(), Box<dyn Error>> {
        let (command, arguments) = first_word(line);
        match command.to_ascii_lowercase().as_str() {
            "uci" => self.identify(),
            "isready" => info::send("readyok"),
            "setoption" => options::set(self, arguments)?,
            "ucinewgame" => self.engine.new_game(),
            "position" => {
                self.game = None;
                self.game = Some(parse_position(arguments)?);
            }
            // The reader passes on no `go` but `go perft`, which is the `perft` command.
            "go" => extension(arguments, &self.context(control)).unwrap_or(Ok(()))?,
            _ => extension(line, &self.context(control)).unwrap_or(Ok(()))?,
        }
        Ok(())
    }

    fn identify(&mut self) {
        info::send(format_args!("id name {}\nid author the Vaquita developers", Engine::NAME));
        options::declarations().for_each(info::send);
        self.name_evaluation();
        info::send("uciok");
    }

    fn name_evaluation(&mut self) {
        self.has_named_evaluation = true;
        if self.use_network {
            info::note(format_args!("NNUE evaluation using {}, {}", self.network, self.engine.settings().tier.name()));
        } else {
            info::note("classical evaluation");
        }
    }

    pub fn set_evaluation(&mut self, network: Arc<Network>, use_network: bool) -> Result<(), EngineError> {
        // Clients send every option again before each game.
        if network.to_string() != self.network.to_string() || use_network != self.use_network {
            self.engine.set_network(use_network.then(|| Arc::clone(&network)))?;
            (self.network, self.use_network) = (network, use_network);
            self.name_evaluation();
        }
        Ok(())
    }

    fn context(&self, control: Arc<Control>) -> Context {
        Context {
            position: self.game.as_ref().map(|game| game.position().clone()),
            network: Arc::clone(&self.network),
            use_network: self.use_network,
            auxiliary_nets: self.engine.settings().auxiliary_nets.clone(),
            castling_style: self.castling_style,
            threads: self.threads,
            control,
            is_typed: true,
        }
    }

    pub fn search(&mut self, mut go: Go, control: Arc<Control>) {
        if !self.has_named_evaluation {
            self.name_evaluation();
        }
        let style = self.castling_style;
        let report = if let Some(game) = &self.game {
            let mut limits = Limits { lines: self.lines, ..go.limits(game.position()) };
            self.book.narrow(game.position(), &mut limits).unwrap_or_else(info::error);
            go.complaints.first().into_iter().for_each(info::error);
            let on_root_move = |depth, mv, number| info::root_move(depth, mv, number, style);
            let on_report = |report: &_| info::progress(report, style, self.extras);
            let report = self.engine.search_in_detail(game, &limits, &control, on_report, on_root_move);
            if let Some(moves) = limits.mate.filter(|_| report.has_no_mate) {
                info::note(format_args!("there is no mate in {moves}"));
            }
            if report.failed_helpers > 0 {
                info::error(format_args!("{} helper threads panicked, which is a bug", report.failed_helpers));
            }
            Some(report)
        } else {
            info::error("there is no position to search: the last one was refused");
            control.wait_for_release(false);
            None
        };
        drop(control);
        info::best_move(report.as_ref(), style);
    }
}

/// Reads what follows `position`.
pub fn parse_position(arguments: &str) -> Result<Game, Box<dyn Error>> {
    let (start, moves) = split_at_keyword(arguments, "moves");
    let (keyword, fen) = first_word(start);
    let mut game = Game::new(match keyword.to_ascii_lowercase().as_str() {
        "startpos" if fen.is_empty() => Position::default(),
        "fen" => fen.trim_matches('"').parse()?,
        _ => return Err("position needs `startpos` or `fen <FEN>`, and then at most `moves ...`".into()),
    });
    for text in moves.unwrap_or_default().split_whitespace() {
        // Analysis boards let the user pass.
        if text == "0000" && !game.position().in_check() {
            game = Game::new(game.position().after_move_or_pass(None));
        } else {
            game.play(game.position().parse_uci_move(text)?)?;
        }
    }
    Ok(game)
}

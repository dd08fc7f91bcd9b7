//! The two kinds of engine that can play: another process, or a Vaquita inside this one.

use std::{
    fmt::Write,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{ArenaError, Pace, pace::GameClock};
use crate::{
    chess::{Color, Game, Move, Position},
    engine::{Engine, Limits, normalise},
    eval::{Score, nnue::Network},
    notation::CastlingStyle,
    remote::{EngineSpec, Fault, RemoteEngine},
};

const BUILT_IN_HASH_MB: usize = 2;
/// After its flag has fallen, an engine gets this long to show that it was only slow.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub enum Source {
    Process(EngineSpec),
    /// Plays to a node or depth limit. Without a net, it uses the classical evaluation.
    BuiltIn(Option<Arc<Network>>),
}

#[derive(Clone)]
pub struct Contestant {
    pub name: String,
    pub source: Source,
    pub pace: Pace,
}

/// What an engine is told when it is to move.
pub struct Turn<'a> {
    pub start: &'a Position,
    /// The moves since the start in UCI notation, each after a space.
    pub moves: &'a str,
    pub game: &'a Game,
    pub pace: Pace,
    /// White's and Black's.
    pub clocks: [Option<GameClock>; 2],
    /// How long a move without a clock may take.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub mv: Move,
    pub score: Option<Score>,
    pub depth: u32,
    pub time: Duration,
}

pub enum Player {
    Process(RemoteEngine),
    BuiltIn(Box<Engine>),
}

impl Player {
    pub fn start(source: &Source, style: CastlingStyle) -> Result<Self, ArenaError> {
        Ok(match source {
            Source::Process(spec) => {
                let mut spec = spec.clone();
                spec.options.extend((style == CastlingStyle::Chess960).then(|| ("UCI_Chess960".into(), "true".into())));
                Self::Process(RemoteEngine::start(&spec)?)
            }
            Source::BuiltIn(network) => Self::BuiltIn(Box::new(Engine::with(network.clone(), BUILT_IN_HASH_MB)?)),
        })
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        match self {
            Self::Process(engine) => engine.new_game()?,
            Self::BuiltIn(engine) => engine.new_game(),
        }
        Ok(())
    }

    pub fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        match self {
            Self::Process(engine) => ask(engine, turn),
            Self::BuiltIn(engine) => {
                let limits = Limits { nodes: turn.pace.nodes, depth: turn.pace.depth, ..Limits::default() };
                let started = Instant::now();
                let (line, _) = engine.search_quietly(turn.game, &limits);
                let score = Some(normalise::shown(line.score, turn.game.position()));
                Ok(Reply { mv: line.moves[0], score, depth: line.depth, time: started.elapsed() })
            }
        }
    }
}

fn ask(engine: &RemoteEngine, turn: &Turn<'_>) -> Result<Reply, Fault> {
    let position = turn.game.position();
    let own_clock = turn.clocks[position.side_to_move()];
    let mut go = "go".to_owned();
    if let Some(own_clock) = own_clock {
        for (side, letter) in Color::BOTH.into_iter().zip(['w', 'b']) {
            let clock = turn.clocks[side].unwrap_or(own_clock);
            let (time, increment) = (clock.remaining.as_millis().max(1), clock.control.increment.as_millis());
            let _ = write!(go, " {letter}time {time} {letter}inc {increment}");
        }
        go.extend(own_clock.moves_to_go().map(|moves| format!(" movestogo {moves}")));
    }
    go.extend(turn.pace.nodes.map(|nodes| format!(" nodes {nodes}")));
    go.extend(turn.pace.depth.map(|depth| format!(" depth {depth}")));

    let start = if *turn.start == Position::default() { "startpos".to_owned() } else { format!("fen {}", turn.start) };
    let command = format!("position {start}{}{}", if turn.moves.is_empty() { "" } else { " moves" }, turn.moves);
    let answer = engine.search(&command, &go, own_clock.map_or(turn.timeout, |clock| clock.remaining + GRACE))?;
    let mv = position.parse_uci_move(&answer.best_move).map_err(|_| Fault::IllegalMove(answer.best_move))?;
    let line = answer.lines.first();
    Ok(Reply { mv, score: line.map(|line| line.score), depth: line.map_or(0, |line| line.depth), time: answer.time })
}

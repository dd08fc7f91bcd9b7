//! An engine to put questions to: a Vaquita inside this process, or another program.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    chess::{Color, Game, Move, Position},
    engine::{Clock, Control, Engine, EngineError, Limits, Score},
    eval::nnue::Network,
    notation::CastlingStyle,
    remote::{EngineSpec, Fault, RemoteEngine, ReportedLine, StartError},
    sys::{files::FileError, pool},
};

#[derive(Clone)]
pub enum Source {
    Process(EngineSpec),
    /// Without a net, it uses the classical evaluation.
    BuiltIn(Option<Arc<Network>>),
}

/// What ends a run of players as a whole. A [`Fault`] costs only one game or position.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Thread(#[from] pool::SpawnError),
}

/// A principal variation.
#[derive(Clone, Debug)]
pub struct PvLine {
    /// As users see it, for the side to move.
    pub score: Score,
    pub depth: u32,
    /// Legal moves. Empty only if there is none.
    pub moves: Vec<Move>,
}

pub struct Question<'a> {
    /// It has a legal move.
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub opponents_clock: Option<Clock>,
    pub castling_style: CastlingStyle,
    /// After this, another program counts as hung.
    pub patience: Duration,
    /// Vaquita then ends with its iteration.
    pub is_stopped: &'a dyn Fn() -> bool,
}

pub struct Answer {
    pub best: Move,
    /// The first starts with the best move. Another program may give none.
    pub lines: Vec<PvLine>,
    pub time: Duration,
}

pub enum Player {
    /// With the style that it was last told.
    Process(RemoteEngine, CastlingStyle),
    BuiltIn(Box<Engine>),
}

impl Player {
    /// Another program's hash table is among its options.
    pub fn start(source: &Source, built_in_hash_megabytes: usize) -> Result<Self, RunError> {
        Ok(match source {
            Source::Process(spec) => Self::Process(RemoteEngine::start(spec)?, CastlingStyle::Standard),
            Source::BuiltIn(net) => Self::BuiltIn(Box::new(Engine::with(net.clone(), built_in_hash_megabytes)?)),
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Process(engine, _) => &engine.name,
            Self::BuiltIn(_) => Engine::NAME,
        }
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        match self {
            Self::Process(engine, _) => engine.new_game()?,
            Self::BuiltIn(engine) => engine.new_game(),
        }
        Ok(())
    }

    pub fn answer(&mut self, question: &Question<'_>) -> Result<Answer, Fault> {
        match self {
            Self::BuiltIn(engine) => Ok(search(engine, question)),
            Self::Process(engine, style) => {
                if std::mem::replace(style, question.castling_style) != *style {
                    engine.set_option("UCI_Chess960", &(*style == CastlingStyle::Chess960).to_string());
                }
                ask(engine, question)
            }
        }
    }
}

fn search(engine: &mut Engine, question: &Question<'_>) -> Answer {
    let (control, mut lines, started) = (Control::default(), Vec::new(), Instant::now());
    let best = engine.search(question.game, question.limits, &control, |report| {
        lines.truncate(report.rank - 1);
        lines.push(PvLine { score: report.score, depth: report.depth, moves: report.line.clone() });
        if (question.is_stopped)() {
            control.stop();
        }
    });
    Answer { best: best.line[0], lines, time: started.elapsed() }
}

fn ask(engine: &RemoteEngine, question: &Question<'_>) -> Result<Answer, Fault> {
    let (position, game) = (question.game.position(), question.game.to_uci(question.castling_style));
    let reply = engine.search(&format!("position {game}"), &go_command(question), question.patience)?;
    let best = position.parse_uci_move(&reply.best_move).map_err(|_| Fault::IllegalMove(reply.best_move.clone()))?;
    let mut lines: Vec<PvLine> = reply.lines.iter().map(|line| legal_start(position, line)).collect();
    if let Some(first) = lines.first_mut().filter(|first| first.moves.first() != Some(&best)) {
        first.moves = vec![best];
    }
    Ok(Answer { best, lines, time: reply.time })
}

fn go_command(&Question { game, limits, opponents_clock, castling_style, .. }: &Question<'_>) -> String {
    let mut words = vec!["go".to_owned()];
    if let Some(own) = limits.clock {
        for (side, letter) in Color::BOTH.into_iter().zip(['w', 'b']) {
            let clock = opponents_clock.filter(|_| side != game.position().side_to_move()).unwrap_or(own);
            let (time, increment) = (clock.remaining.as_millis().max(1), clock.increment.as_millis());
            words.push(format!("{letter}time {time} {letter}inc {increment}"));
        }
        words.extend(own.moves_to_go.map(|moves| format!("movestogo {moves}")));
    }
    words.extend(fixed_limits(limits));
    words.extend((!limits.search_moves.is_empty()).then(|| "searchmoves".to_owned()));
    words.extend(limits.search_moves.iter().map(|mv| mv.to_uci(castling_style)));
    words.join(" ")
}

/// The limits that need no clock, each as UCI's `go` takes it.
pub fn fixed_limits(limits: &Limits) -> Vec<String> {
    let named = [
        ("nodes", limits.nodes.map(u128::from)),
        ("depth", limits.depth.map(u128::from)),
        ("movetime", limits.move_time.map(|time| time.as_millis().max(1))),
    ];
    named.iter().filter_map(|(name, limit)| Some(format!("{name} {}", (*limit)?))).collect()
}

/// As much of another engine's line as can be played.
fn legal_start(position: &Position, line: &ReportedLine) -> PvLine {
    let mut position = position.clone();
    let play = |text| position.parse_uci_move(text).ok().inspect(|&mv| position.play_unchecked(mv));
    PvLine { score: line.score, depth: line.depth, moves: line.moves.split_whitespace().map_while(play).collect() }
}

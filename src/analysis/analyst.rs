//! The engine that does the thinking: Vaquita in this process, or another program.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{AnalysisError, History};
use crate::{
    chess::{Move, Position},
    engine::{Control, Engine, Limits, Score},
    eval::nnue::Network,
    notation::CastlingStyle,
    remote::{EngineSpec, Fault, RemoteEngine},
};

pub struct Setup {
    /// `None` for Vaquita.
    pub engine: Option<EngineSpec>,
    /// `None` for the classical evaluation.
    pub network: Option<Arc<Network>>,
    /// Nodes, depth, time and lines.
    pub limits: Limits,
    pub hash_megabytes: usize,
    /// That search one position together.
    pub threads: usize,
    /// How long another engine may take beyond its time.
    pub timeout: Duration,
}

/// One line of analysis.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// For the side to move.
    pub score: Score,
    pub depth: u32,
    /// Legal moves. Empty only if there is none.
    pub moves: Vec<Move>,
}

enum Mind {
    BuiltIn(Box<Engine>),
    Remote(RemoteEngine, CastlingStyle),
}

pub struct Analyst<'a> {
    setup: &'a Setup,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
    mind: Mind,
    has_failed: bool,
    /// The searches and their time, since the caller last took them.
    pub effort: (u64, Duration),
}

impl Setup {
    /// The limits as UCI's `go` takes them.
    pub fn describe_limits(&self) -> String {
        let Limits { nodes, depth, move_time, .. } = self.limits;
        let limits = [
            ("nodes", nodes.map(u128::from)),
            ("depth", depth.map(u128::from)),
            ("movetime", move_time.map(|time| time.as_millis())),
        ];
        limits.iter().filter_map(|(name, limit)| Some(format!("{name} {}", (*limit)?))).collect::<Vec<_>>().join(" ")
    }

    fn start(&self) -> Result<Mind, AnalysisError> {
        let Some(spec) = &self.engine else {
            let mut engine = Engine::with(self.network.clone(), self.hash_megabytes)?;
            engine.set_threads(self.threads)?;
            engine.set_move_overhead(Duration::ZERO);
            return Ok(Mind::BuiltIn(Box::new(engine)));
        };
        let usual = [("Hash", self.hash_megabytes), ("Threads", self.threads), ("MultiPV", self.limits.lines.max(1))];
        let preferences = usual.map(|(name, value)| (name.to_owned(), value.to_string())).into();
        Ok(Mind::Remote(RemoteEngine::start(&EngineSpec { preferences, ..spec.clone() })?, CastlingStyle::Standard))
    }
}

impl<'a> Analyst<'a> {
    /// Once `is_stopped`, Vaquita's searches end with their iteration.
    pub fn start(setup: &'a Setup, is_stopped: &'a (dyn Fn() -> bool + Sync)) -> Result<Self, AnalysisError> {
        Ok(Self { setup, is_stopped, mind: setup.start()?, has_failed: false, effort: Default::default() })
    }

    pub fn name(&self) -> &str {
        match &self.mind {
            Mind::BuiltIn(_) => Engine::NAME,
            Mind::Remote(engine, _) => &engine.name,
        }
    }

    /// Forgets earlier searches, so that a result does not depend on which thread got which work. Restarts after a fault.
    pub fn reset(&mut self) -> Result<(), AnalysisError> {
        match &mut self.mind {
            Mind::BuiltIn(engine) => engine.new_game(),
            Mind::Remote(engine, _) if !self.has_failed && engine.new_game().is_ok() => {}
            Mind::Remote(..) => (self.mind, self.has_failed) = (self.setup.start()?, false),
        }
        Ok(())
    }

    pub fn best_line(&mut self, history: &History) -> Result<Opinion, Fault> {
        self.lines(history).map(|mut lines| lines.swap_remove(0))
    }

    /// At least one, best first.
    pub fn lines(&mut self, history: &History) -> Result<Vec<Opinion>, Fault> {
        let position = history.position();
        if position.count_moves() == 0 {
            let score = if position.in_check() { Score::mated_at(0) } else { Score::DRAW };
            return Ok(vec![Opinion { score, depth: 0, moves: Vec::new() }]);
        }
        let started = Instant::now();
        let lines = match &mut self.mind {
            Mind::BuiltIn(engine) => Ok(search(engine, history, &self.setup.limits, self.is_stopped)),
            Mind::Remote(engine, style) => {
                if std::mem::replace(style, history.castling_style()) != *style {
                    engine.set_option("UCI_Chess960", &(*style == CastlingStyle::Chess960).to_string());
                }
                ask(engine, history, self.setup)
            }
        };
        self.effort = (self.effort.0 + 1, self.effort.1 + started.elapsed());
        self.has_failed |= lines.is_err();
        lines
    }
}

fn search(engine: &mut Engine, history: &History, limits: &Limits, is_stopped: &dyn Fn() -> bool) -> Vec<Opinion> {
    let (control, mut lines) = (Control::default(), Vec::new());
    engine.search(history.game(), limits, &control, |report| {
        lines.truncate(report.rank - 1);
        lines.push(Opinion { score: report.score, depth: report.depth, moves: report.line.clone() });
        if is_stopped() {
            control.stop();
        }
    });
    lines
}

fn ask(engine: &RemoteEngine, history: &History, setup: &Setup) -> Result<Vec<Opinion>, Fault> {
    let (go, patience) =
        (format!("go {}", setup.describe_limits()), setup.limits.move_time.unwrap_or_default() + setup.timeout);
    let answer = engine.search(&history.uci_command(), &go, patience)?;
    let position = history.position();
    let best = position.parse_uci_move(&answer.best_move).map_err(|_| Fault::IllegalMove(answer.best_move.clone()))?;
    let mut lines: Vec<Opinion> = answer
        .lines
        .iter()
        .map(|line| Opinion { score: line.score, depth: line.depth, moves: legal_start(position, &line.moves) })
        .collect();
    let first = lines.first_mut().ok_or(Fault::NoScore)?;
    if first.moves.first() != Some(&best) {
        first.moves = vec![best];
    }
    Ok(lines)
}

/// As much of another engine's line as can be played.
fn legal_start(position: &Position, moves: &str) -> Vec<Move> {
    let mut position = position.clone();
    let play = |text| position.parse_uci_move(text).ok().inspect(|&mv| position.play_unchecked(mv));
    moves.split_whitespace().map_while(play).collect()
}

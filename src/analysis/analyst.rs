//! The engine that does the thinking, with its settings, and what it has cost.

use std::{sync::Arc, time::Duration};

use crate::{
    chess::Game,
    engine::{Limits, Score},
    eval::nnue::Network,
    notation::CastlingStyle,
    player::{Player, PvLine, Question, RunError, Source},
    remote::{EngineSpec, Fault},
    tablebase::Probing,
};

pub struct EngineSettings {
    /// `None` for Vaquita.
    pub engine: Option<EngineSpec>,
    /// `None` for the classical evaluation.
    pub network: Option<Arc<Network>>,
    /// Nodes, depth, time and lines.
    pub limits: Limits,
    pub hash_megabytes: usize,
    /// That search one position together.
    pub threads: usize,
    pub tables: Probing,
    /// The same, for another engine.
    pub table_folders: Option<String>,
    /// How long another engine may take beyond its time.
    pub timeout: Duration,
}

pub struct Analyst<'a> {
    pub(super) settings: &'a EngineSettings,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
    pub(super) player: Player,
    has_failed: bool,
    /// The positions and their time, since the caller last took them.
    pub effort: (u64, Duration),
}

impl EngineSettings {
    fn start(&self) -> Result<Player, RunError> {
        let counts = [("Hash", self.hash_megabytes), ("Threads", self.threads), ("MultiPV", self.limits.lines.max(1))];
        let mut preferences = Vec::from(counts.map(|(name, count)| (name.to_owned(), count.to_string())));
        preferences.extend(self.table_folders.clone().map(|folders| ("SyzygyPath".to_owned(), folders)));
        let process = self.engine.clone().map(|spec| Source::Process(EngineSpec { preferences, ..spec }));
        let mut player = Player::start(&process.unwrap_or(Source::BuiltIn(self.network.clone())), self.hash_megabytes)?;
        if let Player::BuiltIn(engine) = &mut player {
            engine.set_threads(self.threads)?;
            engine.set_move_overhead(Duration::ZERO);
            engine.set_probing(self.tables);
        }
        Ok(player)
    }
}

impl<'a> Analyst<'a> {
    /// Once `is_stopped`, Vaquita's searches end with their iteration.
    pub fn start(settings: &'a EngineSettings, is_stopped: &'a (dyn Fn() -> bool + Sync)) -> Result<Self, RunError> {
        Ok(Self { settings, is_stopped, player: settings.start()?, has_failed: false, effort: Default::default() })
    }

    /// Forgets earlier searches, so that a result does not depend on which thread got which work. Restarts after a fault.
    pub fn reset(&mut self) -> Result<(), RunError> {
        if self.has_failed || self.player.new_game().is_err() {
            (self.player, self.has_failed) = (self.settings.start()?, false);
        }
        Ok(())
    }

    pub fn best_line(&mut self, game: &Game) -> Result<PvLine, Fault> {
        self.lines(game).map(|mut lines| lines.swap_remove(0))
    }

    /// At least one, best first.
    pub fn lines(&mut self, game: &Game) -> Result<Vec<PvLine>, Fault> {
        if game.position().count_moves() == 0 {
            let score = if game.position().in_check() { Score::mated_at(0) } else { Score::DRAW };
            return Ok(vec![PvLine { score, depth: 0, moves: Vec::new() }]);
        }
        self.effort.0 += 1;
        Some(self.search(game, &self.settings.limits)?).filter(|lines| !lines.is_empty()).ok_or(Fault::NoScore)
    }

    /// The game must have a legal move. Another engine may give no line.
    pub(super) fn search(&mut self, game: &Game, limits: &Limits) -> Result<Vec<PvLine>, Fault> {
        let answer = self.player.answer(&Question {
            game,
            limits,
            opponents_clock: None,
            castling_style: CastlingStyle::for_start(game.start()),
            patience: limits.move_time.unwrap_or_default() + self.settings.timeout,
            is_stopped: self.is_stopped,
        });
        let answer = answer.inspect_err(|_| self.has_failed = true)?;
        self.effort.1 += answer.time;
        Ok(answer.lines)
    }
}

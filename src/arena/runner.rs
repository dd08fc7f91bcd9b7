//! Playing the games of a match, several at once.

use std::{ops::ControlFlow, time::Duration};

use super::{Adjudication, Contestant, PlayedGame, Source, Standings, game, player::Player};
use crate::{
    engine::EngineError,
    notation::{CastlingStyle, book::Opening},
    remote::StartError,
    sys::{files::FileError, pool},
    tablebase::Probing,
};

#[derive(Clone)]
pub struct Match {
    pub contestants: [Contestant; 2],
    /// Not empty. Each pair takes the next, and after the last comes the first again.
    pub openings: Vec<Opening>,
    pub castling_style: CastlingStyle,
    /// An even number.
    pub games: u64,
    pub concurrency: usize,
    pub adjudication: Adjudication,
    /// For adjudication.
    pub tables: Probing,
    /// Start fresh processes for each game.
    pub restart: bool,
    /// By how much a move may overstep the clock.
    pub time_margin: Duration,
    /// How long a move without a clock may take.
    pub timeout: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Thread(#[from] pool::SpawnError),
}

impl Match {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

    /// One game at a time, without adjudication.
    pub fn new(contestants: [Contestant; 2], openings: Vec<Opening>, games: u64) -> Self {
        let needs_chess960 = openings.iter().any(|opening| opening.start.needs_chess960());
        Self {
            contestants,
            openings,
            castling_style: if needs_chess960 { CastlingStyle::Chess960 } else { CastlingStyle::Standard },
            games,
            concurrency: 1,
            adjudication: Adjudication::default(),
            tables: Probing::NO_TABLES,
            restart: false,
            time_margin: Duration::ZERO,
            timeout: Self::DEFAULT_TIMEOUT,
        }
    }

    /// The games after which a deterministic engine repeats itself; `None` if a clock makes every game differ.
    pub fn distinct_games(&self) -> Option<u64> {
        self.contestants
            .iter()
            .all(|contestant| contestant.pace.time.is_none())
            .then_some(2 * self.openings.len() as u64)
    }

    pub(super) fn opening(&self, game: u64) -> &Opening {
        &self.openings[(game / 2 % self.openings.len() as u64) as usize]
    }

    /// Starts both engines once, so that a bad command or option fails before any game. Unnamed ones get their own name.
    pub fn check_engines(&mut self) -> Result<(), ArenaError> {
        for contestant in &mut self.contestants {
            if let Player::Process(engine) = Player::start(&contestant.source, self.castling_style)?
                && contestant.name.is_empty()
            {
                contestant.name.clone_from(&engine.name);
            }
        }
        if self.contestants[0].name == self.contestants[1].name {
            self.contestants[1].name.push_str(" (2)");
        }
        Ok(())
    }

    /// Plays the games that `standings` lacks, until `watch` breaks. The games in progress are finished either way.
    pub fn play(
        &self,
        standings: &mut Standings,
        mut watch: impl FnMut(&PlayedGame, &Standings) -> Result<ControlFlow<()>, ArenaError>,
    ) -> Result<(), ArenaError> {
        let before = standings.clone();
        let new_table = || {
            let mut players = [None, None];
            Ok(move |index| self.play_game(index, &mut players, &Default::default()))
        };
        pool::run(self.concurrency, (0..self.games).filter(|&index| !before.has_game(index)), new_table, |game| {
            standings.add(game.index, game.result(), game.forfeit().map(|(contestant, _)| contestant));
            watch(&game, standings)
        })
    }

    /// Empty seats are filled first. `options` are set for this game, by contestant.
    pub(super) fn play_game(
        &self,
        index: u64,
        seats: &mut [Option<Player>; 2],
        options: &[Vec<(String, String)>; 2],
    ) -> Result<PlayedGame, ArenaError> {
        let mut seated = |seat: usize| {
            let source: &Source = &self.contestants[seat].source;
            seats[seat].take().map_or_else(|| Player::start(source, self.castling_style), Ok)
        };
        let mut players = [seated(0)?, seated(1)?];
        for (player, options) in players.iter().zip(options) {
            if let Player::Process(engine) = player {
                options.iter().for_each(|(name, value)| engine.set_option(name, value));
            }
        }
        let game = game::play(self, index, players.each_mut());
        for (seat, player) in players.into_iter().enumerate() {
            let has_forfeited = game.forfeit().is_some_and(|(contestant, _)| contestant == seat);
            seats[seat] = (!self.restart && !has_forfeited).then_some(player);
        }
        Ok(game)
    }
}

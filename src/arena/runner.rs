//! Starting the engines, and playing the games, several at once.

use std::{collections::BTreeMap, ops::ControlFlow};

use super::{
    Crosstable, Match, Sprt,
    game::{self, PlayedGame},
};
use crate::{
    notation::CastlingStyle,
    player::{Player, RunError, Source},
    sys::pool,
};

const BUILT_IN_HASH_MB: usize = 2;

/// The engines that one thread keeps running between games, by contestant.
pub type Seated = BTreeMap<usize, Player>;

impl Match {
    fn start(&self, contestant: usize) -> Result<Player, RunError> {
        let mut source = self.contestants[contestant].source.clone();
        // Asked for by name, the option is an error for an engine that lacks it.
        if let (Source::Process(spec), CastlingStyle::Chess960) = (&mut source, self.castling_style) {
            spec.options.push(("UCI_Chess960".into(), "true".into()));
        }
        Player::start(&source, BUILT_IN_HASH_MB)
    }

    /// Starts each engine once, so that a bad command or option fails before any game. Each gets a name of its own.
    pub fn check_engines(&mut self) -> Result<(), RunError> {
        for number in 0..self.contestants.len() {
            let player = self.start(number)?;
            let (earlier, [contestant, ..]) = self.contestants.split_at_mut(number) else { continue };
            let given = if contestant.name.is_empty() { player.name() } else { &contestant.name }.to_owned();
            let mut names = [given.clone()].into_iter().chain((2..).map(|count| format!("{given} ({count})")));
            contestant.name = names.find(|name| earlier.iter().all(|other| other.name != *name)).unwrap_or_default();
            if let (Player::Process(engine, _), Source::Process(spec)) = (&player, &contestant.source) {
                contestant.resources = ["Threads", "Hash"].map(|option| {
                    let set = spec.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(option));
                    set.or(engine.declared(option)).map(|(_, value)| value.clone())
                });
            }
        }
        Ok(())
    }

    /// Plays the games that `table` lacks, until `watch` breaks or the SPRT has a verdict.
    ///
    /// The games in progress are finished either way. A verdict stands at the game that reached it, so then they do
    /// not count.
    pub fn play(
        &self,
        table: &mut Crosstable,
        sprt: Option<Sprt>,
        mut watch: impl FnMut(&PlayedGame, &Crosstable) -> Result<ControlFlow<()>, RunError>,
    ) -> Result<(), RunError> {
        let before = table.clone();
        let missing = (0..self.games).take_while(|_| !before.is_decided(sprt)).filter(|&index| !before.has_game(index));
        let new_board = || {
            let mut seated = Seated::new();
            Ok(move |index| self.play_game(index, &mut seated, &[]))
        };
        pool::run(self.concurrency, missing, new_board, |game| {
            if table.is_decided(sprt) {
                return Ok(ControlFlow::Break(()));
            }
            table.add(game.index, game.result(), game.forfeited_by());
            let flow = watch(&game, table)?;
            Ok(if table.is_decided(sprt) { ControlFlow::Break(()) } else { flow })
        })
    }

    /// Only this game's engines stay running. `options` are set for this game, by contestant.
    pub(super) fn play_game(
        &self,
        index: u64,
        seated: &mut Seated,
        options: &[Vec<(String, String)>],
    ) -> Result<PlayedGame, RunError> {
        let seats = self.seats(index);
        seated.retain(|contestant, _| seats.contains(contestant));
        let mut seat = |contestant: usize| -> Result<Player, RunError> {
            let player = seated.remove(&contestant).map_or_else(|| self.start(contestant), Ok)?;
            if let (Player::Process(engine, _), Some(options)) = (&player, options.get(contestant)) {
                options.iter().for_each(|(name, value)| engine.set_option(name, value));
            }
            Ok(player)
        };
        let mut players = [seat(seats[0])?, seat(seats[1])?];
        let game = game::play(self, index, self.opening(index)?, &mut players);
        let at_fault = game.fault().map(|(side, _)| seats[side]);
        seated.extend(seats.into_iter().zip(players).filter(|&(seat, _)| !self.restart && Some(seat) != at_fault));
        Ok(game)
    }
}

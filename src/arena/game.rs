//! Refereeing one game.

use std::fmt::Write;

use super::{
    Match,
    pace::GameClock,
    player::{Player, Reply, Turn},
};
use crate::{
    chess::{Color, Game, Move, Outcome},
    data::GameResult,
    notation::book::Opening,
    remote::Fault,
};

#[derive(Clone, Debug)]
pub enum Ending {
    Rules(Outcome),
    Adjudicated(GameResult),
    Forfeit(Color, Fault),
}

#[derive(Clone, Debug)]
pub struct PlayedGame {
    /// Games 0 and 1 are the first pair. The first contestant has White in the even ones.
    pub index: u64,
    pub opening: Opening,
    pub replies: Vec<Reply>,
    pub ending: Ending,
}

/// Which contestant plays `side` in a game.
pub fn contestant_of(index: u64, side: Color) -> usize {
    (index % 2) as usize ^ side as usize
}

impl PlayedGame {
    pub fn result(&self) -> GameResult {
        match self.ending {
            Ending::Rules(outcome) => outcome.into(),
            Ending::Adjudicated(result) => result,
            Ending::Forfeit(loser, _) => GameResult::won_by(!loser),
        }
    }

    /// The contestant that forfeited, and why.
    pub fn forfeit(&self) -> Option<(usize, &Fault)> {
        match &self.ending {
            Ending::Forfeit(loser, fault) => Some((contestant_of(self.index, *loser), fault)),
            _ => None,
        }
    }
}

/// The game with its moves as the engines are told them.
struct Board<'a> {
    rules: &'a Match,
    game: Game,
    moves: String,
}

impl Board<'_> {
    fn play(&mut self, mv: Move) -> Result<(), Fault> {
        let text = mv.to_uci(self.rules.castling_style);
        let _ = write!(self.moves, " {text}");
        self.game.play(mv).map_err(|_| Fault::IllegalMove(text))
    }
}

/// `players` are in the order of the contestants.
pub fn play(rules: &Match, index: u64, mut players: [&mut Player; 2]) -> PlayedGame {
    let opening = rules.opening(index).clone();
    players.swap(0, contestant_of(index, Color::White));
    let mut replies = Vec::new();
    let ending = referee(rules, index, &opening, players, &mut replies)
        .unwrap_or_else(|(side, fault)| Ending::Forfeit(side, fault));
    PlayedGame { index, opening, replies, ending }
}

fn referee(
    rules: &Match,
    index: u64,
    opening: &Opening,
    mut players: [&mut Player; 2],
    replies: &mut Vec<Reply>,
) -> Result<Ending, (Color, Fault)> {
    let mut board = Board { rules, game: Game::new(opening.start.clone()), moves: String::new() };
    for &mv in &opening.moves {
        board.play(mv).map_err(|fault| (board.game.position().side_to_move(), fault))?;
    }
    for side in Color::BOTH {
        players[side].new_game().map_err(|fault| (side, fault))?;
    }
    let paces = Color::BOTH.map(|side| rules.contestants[contestant_of(index, side)].pace);
    let mut clocks = paces.map(|pace| pace.time.map(GameClock::new));
    let mut white_scores = Vec::new();
    loop {
        if let Some(outcome) = board.game.outcome() {
            return Ok(Ending::Rules(outcome));
        }
        let by_scores = || rules.adjudication.verdict(&white_scores, board.game.position().fullmove_number());
        if let Some(result) = GameResult::by_tables(&rules.tables, board.game.position()).or_else(by_scores) {
            return Ok(Ending::Adjudicated(result));
        }
        let side = board.game.position().side_to_move();
        let turn = Turn {
            start: &opening.start,
            moves: &board.moves,
            game: &board.game,
            pace: paces[side],
            clocks,
            timeout: rules.timeout,
        };
        let reply = players[side].reply(&turn).map_err(|fault| (side, fault))?;
        if clocks[side].as_mut().is_some_and(|clock| !clock.charge(reply.time, rules.time_margin)) {
            return Err((side, Fault::Flagged));
        }
        board.play(reply.mv).map_err(|fault| (side, fault))?;
        white_scores.push(reply.score.map(|score| score.flipped_for(side)));
        replies.push(reply);
    }
}

//! A position with the moves that an engine needs to see its repetitions.

use crate::{
    chess::{Game, Move, Position},
    notation::CastlingStyle,
};

#[derive(Clone, Debug)]
pub struct History {
    /// After the last capture, pawn move or null move.
    start: Position,
    moves: Vec<Move>,
    game: Game,
}

impl History {
    pub fn new(start: Position) -> Self {
        Self { game: Game::new(start.clone()), start, moves: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Plays a legal move, or passes the turn.
    pub fn play(&mut self, mv: Option<Move>) {
        match mv {
            Some(mv) if self.game.play(mv).is_ok() && self.position().halfmove_clock() > 0 => self.moves.push(mv),
            Some(_) => *self = Self::new(self.position().clone()),
            None => *self = Self::new(self.position().after_move_or_pass(None)),
        }
    }

    pub fn castling_style(&self) -> CastlingStyle {
        if self.start.needs_chess960() { CastlingStyle::Chess960 } else { CastlingStyle::Standard }
    }

    pub fn uci_command(&self) -> String {
        let moves: String = self.moves.iter().map(|mv| format!(" {}", mv.to_uci(self.castling_style()))).collect();
        format!("position fen {}{}{moves}", self.start, if moves.is_empty() { "" } else { " moves" })
    }
}

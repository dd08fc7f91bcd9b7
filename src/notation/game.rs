//! A game as UCI's `position` writes it: `startpos` or a FEN, and perhaps `moves ...`.

use super::{CastlingStyle, FenError, MoveError, words::split_at_keyword};
use crate::chess::{Game, Position};

#[derive(Debug, thiserror::Error)]
pub enum GameTextError {
    #[error(transparent)]
    Start(#[from] FenError),
    #[error(transparent)]
    Move(#[from] MoveError),
}

impl Game {
    /// The moves may be in SAN too, and `0000` passes the turn, as analysis boards allow.
    pub(crate) fn parse(text: &str, parse_fen: fn(&str) -> Result<Position, FenError>) -> Result<Self, GameTextError> {
        let (start, moves) = split_at_keyword(text, "moves");
        let start = split_at_keyword(start, "fen").1.filter(|fen| fen.contains('/')).unwrap_or(start);
        let is_usual = start.eq_ignore_ascii_case("startpos");
        let mut game = Self::new(if is_usual { Position::default() } else { parse_fen(start.trim_matches('"'))? });
        for word in moves.unwrap_or_default().split_whitespace() {
            let position = game.position();
            let parse = || position.parse_uci_move(word).or_else(|_| position.parse_san(word));
            game.play_or_pass((word != "0000" || position.in_check()).then(parse).transpose()?);
        }
        Ok(game)
    }

    pub(crate) fn to_uci(&self, style: CastlingStyle) -> String {
        let is_usual = *self.start() == Position::default();
        let start = if is_usual { "startpos".to_owned() } else { format!("fen {}", self.start()) };
        let keyword = (!self.moves().is_empty()).then(|| "moves".to_owned());
        let words = [start].into_iter().chain(keyword).chain(self.moves().iter().map(|mv| mv.to_uci(style)));
        words.collect::<Vec<_>>().join(" ")
    }
}

//! Moves as UCI writes them: `e2e4`, `e7e8q`.

use super::excerpt;
use crate::chess::{Move, MoveKind, PieceKind, Position, Square};

/// How castling is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CastlingStyle {
    /// The king moves two squares: `e1g1`. Castling that only Chess960 allows is still written as the other style.
    #[default]
    Standard,
    /// The king takes its own rook: `e1h1`.
    Chess960,
}

impl CastlingStyle {
    pub(crate) fn for_start(position: &Position) -> Self {
        if position.needs_chess960() { Self::Chess960 } else { Self::Standard }
    }
}

/// The text is not a legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not {expected}")]
pub struct MoveError {
    text: String,
    expected: String,
}

impl MoveError {
    pub(super) fn new(text: &str, expected: String) -> Self {
        Self { text: excerpt(text), expected }
    }
}

impl Move {
    /// The move in UCI notation.
    pub fn to_uci(self, style: CastlingStyle) -> String {
        let mut text = format!("{}{}", self.from(), self.written_target(style));
        text.extend(self.promotion().map(PieceKind::letter));
        text
    }

    fn written_target(self, style: CastlingStyle) -> Square {
        let is_ordinary_castling =
            self.kind() == MoveKind::Castling && self.from().file() == 4 && matches!(self.to().file(), 0 | 7);
        if is_ordinary_castling && style == CastlingStyle::Standard { self.castling_targets().0 } else { self.to() }
    }
}

impl Position {
    /// Reads a legal move in UCI notation. Both styles of castling are understood.
    pub fn parse_uci_move(&self, text: &str) -> Result<Move, MoveError> {
        let error = |expected: String| MoveError::new(text, expected);
        let (from, to, promotion) = split(text.as_bytes()).ok_or_else(|| error("a move such as e2e4".to_owned()))?;
        let matches = |mv: &Move| {
            let same_target = mv.to() == to || mv.written_target(CastlingStyle::Standard) == to;
            mv.from() == from && same_target && mv.promotion() == promotion
        };
        self.move_list().into_iter().find(matches).ok_or_else(|| error(format!("a legal move in {self}")))
    }
}

fn split(text: &[u8]) -> Option<(Square, Square, Option<PieceKind>)> {
    let promotion = match text.get(4..)? {
        [] => None,
        &[letter] => Some(PieceKind::from_letter(char::from(letter))?),
        _ => return None,
    };
    Some((Square::from_name(&text[..2])?, Square::from_name(&text[2..4])?, promotion))
}

//! A position drawn in plain text.

use std::fmt;

use crate::chess::{Piece, Position, Square};

/// Displays the board from White's side, followed by the FEN, the key and the checking pieces.
pub struct Diagram<'a>(pub &'a Position);

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RULE: &str = " +---+---+---+---+---+---+---+---+";
        let position = self.0;
        for rank in (0..8).rev() {
            writeln!(out, "{RULE}")?;
            for file in 0..8 {
                write!(out, " | {}", position.piece_on(Square::new(file, rank)).map_or(' ', Piece::letter))?;
            }
            writeln!(out, " | {}", rank + 1)?;
        }
        writeln!(out, "{RULE}\n   a   b   c   d   e   f   g   h\n")?;
        write!(out, "Fen: {position}\nKey: {:016X}\nCheckers:", position.key().0)?;
        position.checkers().into_iter().try_for_each(|square| write!(out, " {square}"))
    }
}

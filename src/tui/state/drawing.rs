//! Arrows and marked squares, and their form in PGN comments.

use crate::chess::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Green,
    Red,
    Blue,
    Yellow,
}

const INK_LETTERS: [(Ink, char); 4] = [(Ink::Green, 'G'), (Ink::Red, 'R'), (Ink::Blue, 'B'), (Ink::Yellow, 'Y')];

/// An arrow, or a marked square if both ends are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub ink: Ink,
    pub from: Square,
    pub to: Square,
}

impl Drawing {
    pub fn is_mark(&self) -> bool {
        self.from == self.to
    }

    /// Reads `Ge2e4` or `Rd5`.
    pub fn parse(text: &str) -> Option<Self> {
        let (letter, squares) = text.trim().as_bytes().split_first()?;
        let (ink, _) = INK_LETTERS.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(&char::from(*letter)))?;
        let (from, to) = squares.split_at_checked(2)?;
        let to = if to.is_empty() { from } else { to };
        Some(Self { ink, from: Square::from_name(from)?, to: Square::from_name(to)? })
    }

    pub fn to_pgn(self) -> String {
        let (letter, from) = (INK_LETTERS[self.ink as usize].1, self.from);
        if self.is_mark() { format!("{letter}{from}") } else { format!("{letter}{from}{}", self.to) }
    }

    /// Drawing the same again erases it, and another ink replaces it.
    pub fn toggle_in(self, drawings: &mut Vec<Self>) {
        let was_there = drawings.contains(&self);
        drawings.retain(|other| (other.from, other.to) != (self.from, self.to));
        drawings.extend((!was_there).then_some(self));
    }
}

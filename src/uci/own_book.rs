//! When a move comes from the book.

use crate::{book::Book, chess::Position, engine::Limits, sys::files::FileError};

/// A short search of the book move gives the score and the reply that clients expect.
const BOOK_MOVE_DEPTH: u32 = 6;

pub struct OwnBook {
    pub is_enabled: bool,
    pub file: Option<Book>,
    pub last_move: usize,
}

impl OwnBook {
    pub const DEFAULT_LAST_MOVE: usize = 20;
    pub const OFF: Self = Self { is_enabled: false, file: None, last_move: Self::DEFAULT_LAST_MOVE };

    /// Narrows a search for a move to play down to the book's. Analysis is left alone.
    pub fn narrow(&self, position: &Position, limits: &mut Limits) -> Result<(), FileError> {
        let is_analysis =
            limits.infinite || limits.mate.is_some() || limits.lines > 1 || !limits.search_moves.is_empty();
        let applies = self.is_enabled && !is_analysis && usize::from(position.fullmove_number()) <= self.last_move;
        if let Some(book) = self.file.as_ref().filter(|_| applies && !position.needs_chess960())
            && let Some(mv) = book.choose(position, &mut fastrand::Rng::new())?
        {
            limits.search_moves.push(mv);
            limits.depth = Some(limits.depth.map_or(BOOK_MOVE_DEPTH, |depth| depth.min(BOOK_MOVE_DEPTH)));
        }
        Ok(())
    }
}

//! The rules of chess and Chess960.

/// Lets a fieldless enum index arrays of its own size, without a bounds check.
macro_rules! index_arrays_by {
    ($key:ty, $len:expr) => {
        impl<T> std::ops::Index<$key> for [T; $len] {
            type Output = T;

            #[inline(always)]
            fn index(&self, key: $key) -> &T {
                &self[key as usize]
            }
        }

        impl<T> std::ops::IndexMut<$key> for [T; $len] {
            #[inline(always)]
            fn index_mut(&mut self, key: $key) -> &mut T {
                &mut self[key as usize]
            }
        }
    };
}

pub mod attacks;
mod bitboard;
mod clock;
mod game;
mod legality;
mod movegen;
mod moves;
pub mod perft;
mod piece;
mod position;
mod result;
mod see;
mod setup;
mod square;
#[cfg(test)]
mod tests;
mod zobrist;

pub use bitboard::Bitboard;
pub use clock::{GameClock, TimeControl};
pub use game::{FIFTY_MOVE_PLIES, Game, IllegalMove, Outcome};
pub use legality::Threats;
pub use movegen::{MAX_MOVES, MoveList, Noisy};
pub use moves::{Move, MoveKind};
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use result::GameResult;
pub use setup::{Setup, SetupError};
pub use square::Square;
pub use zobrist::Key;

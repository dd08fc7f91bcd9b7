//! Text to chess values and back.

pub mod book;
mod diagram;
pub mod epd;
mod fen;
#[cfg(fuzzing)]
pub mod fuzz;
mod game;
pub mod lines;
pub mod pgn;
mod san;
mod score;
#[cfg(test)]
mod tests;
mod uci_move;
pub mod words;

pub use diagram::Diagram;
pub use fen::FenError;
pub use uci_move::{CastlingStyle, MoveError};

/// Past this, a line or game that is too long is taken for a foreign file, and reading does not go on behind it.
const MAX_SKIPPED_BYTES: u64 = 64 << 20;

/// The start of a piece of input, short and printable enough to quote in a one-line message.
pub fn excerpt(text: &str) -> String {
    const LIMIT: usize = 100;
    let shown = text.chars().take(LIMIT).map(|letter| if letter.is_control() { '?' } else { letter });
    shown.chain(text.chars().nth(LIMIT).map(|_| '…')).collect()
}

/// The same for the bytes of a name in a user's file.
pub fn decoded_excerpt(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> String {
    excerpt(&encoding.decode_without_bom_handling(bytes).0)
}

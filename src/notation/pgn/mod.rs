//! Portable Game Notation. Names and comments stay bytes, so that any encoding survives.

mod game;
mod reader;
mod writer;

pub use game::{GameError, MainLine, PgnGame, Ply, Token, TokenKind};
pub use reader::{NO_BREAK_SPACE, PgnReader};
pub use writer::{PgnWriter, tag_pair, today};

//! Portable Game Notation. Names and comments stay bytes, so that any encoding survives.

mod appender;
pub mod comments;
mod game;
mod reader;
mod tree;
mod words;
mod writer;

pub use appender::{GAMES, append, tail_of};
pub use game::{GameError, MainLine, PgnGame, Ply, Token};
pub use reader::{Detail, NO_BREAK_SPACE, PgnError, PgnReader};
pub use tree::Tree;
pub use words::TokenKind;
pub use writer::{PgnWriter, tag_pair, today};

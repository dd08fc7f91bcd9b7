//! Portable Game Notation. Names and comments stay bytes, so that any encoding survives.

mod game;
mod reader;
mod writer;

pub use game::{GameError, PgnGame};
pub use reader::PgnReader;
pub use writer::PgnWriter;

//! Files of openings, in EPD or PGN.

use std::{io::BufRead, path::Path};

use super::{epd, pgn::PgnReader};
use crate::{
    chess::{Move, Position},
    sys::files::{self, FileError, InFile},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub start: Position,
    /// Legal moves from the start.
    pub moves: Vec<Move>,
}

impl Opening {
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start.clone(), |position, &mv| position.after(mv))
    }
}

/// Never empty. A file is PGN if it is named so or starts with a tag.
pub fn read(path: &Path) -> Result<Vec<Opening>, FileError> {
    read_from(files::open_text(path)?, path)
}

/// Balanced positions of our own making, eight plies into the game.
pub fn built_in() -> Result<Vec<Opening>, FileError> {
    read_from(&include_bytes!("../../tools/openings8.epd")[..], Path::new("the built-in book"))
}

fn read_from(mut source: impl BufRead, path: &Path) -> Result<Vec<Opening>, FileError> {
    let mut openings = Vec::new();
    let starts_with_tag = source.fill_buf().in_file(path)?.trim_ascii_start().starts_with(b"[");
    if starts_with_tag || files::has_extension(path, "pgn") {
        let mut reader = PgnReader::new(source);
        while let Some(game) = reader.next_game().in_file(path)? {
            let line = game.main_line().in_file(path)?;
            openings.push(Opening { moves: line.real_moves().map(|(mv, _)| mv).collect(), start: line.start });
        }
    } else {
        let mut rows = epd::Rows::new(source);
        while let Some((number, row)) = rows.next_row().in_file(path)? {
            let start = epd::parse_position(&row).map_err(|error| format!("line {number}: {error}")).in_file(path)?;
            openings.push(Opening { start, moves: Vec::new() });
        }
    }
    if openings.is_empty() {
        return Err(FileError::new(path, "holds no opening; expected PGN games, or one FEN or EPD a line"));
    }
    Ok(openings)
}

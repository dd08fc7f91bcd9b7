//! Files of openings, in EPD or PGN.

use std::{
    fmt::Display,
    io::BufRead,
    ops::Range,
    path::{Path, PathBuf},
};

use super::{
    epd,
    pgn::{Detail, PgnReader},
};
use crate::{
    chess::{Move, Position},
    sys::{
        files::{self, FileError, InFile},
        input, packing,
    },
};

const MAX_OPENINGS: usize = 20_000_000;
const MAX_BYTES: usize = 2048 << 20;
/// These first ones are parsed as they are read, so that a wrong file fails at once. All would take too long.
const CHECKED_OPENINGS: usize = 10_000;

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

/// Keeps the text of its openings, and parses each when it is asked for.
pub struct Book {
    path: PathBuf,
    is_pgn: bool,
    text: Vec<u8>,
    entries: Vec<Entry>,
    /// These two tell of the openings that were checked.
    pub needs_chess960: bool,
    /// The first that ends in mate or stalemate.
    pub first_finished: Option<usize>,
}

struct Entry {
    span: Range<u32>,
    line: u32,
}

impl Book {
    pub const EMPTY: Self = Self {
        path: PathBuf::new(),
        is_pgn: false,
        text: Vec::new(),
        entries: Vec::new(),
        needs_chess960: false,
        first_finished: None,
    };

    /// Never empty. A file is PGN if it is named so or starts with a tag.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::read_from(input::open_file(path)?.0, path)
    }

    /// Balanced positions of our own making, eight plies into the game.
    pub fn built_in() -> Result<Self, FileError> {
        Self::read_from(&include_bytes!("../../tools/openings8.epd")[..], Path::new("the built-in book"))
    }

    fn read_from(mut source: impl BufRead, path: &Path) -> Result<Self, FileError> {
        let starts_with_tag = source.fill_buf().in_file(path)?.trim_ascii_start().starts_with(b"[");
        let is_pgn = starts_with_tag || files::has_extension(&packing::unpacked_name(path), "pgn");
        let mut book = Self { path: path.to_owned(), is_pgn, ..Self::EMPTY };
        if is_pgn {
            let mut reader = PgnReader::with_detail(source, Detail::Tags);
            while let Some(game) = reader.next_game().in_file(path)? {
                book.add(game.line, game.text.trim_ascii_start())?;
            }
        } else {
            let mut rows = epd::Rows::new(source);
            while let Some((line, row)) = rows.next_row().in_file(path)? {
                book.add(line, row.as_bytes())?;
            }
        }
        if book.is_empty() {
            return Err(FileError::new(path, "holds no opening; expected PGN games, or one FEN or EPD a line"));
        }
        Ok(book)
    }

    fn add(&mut self, line: u64, text: &[u8]) -> Result<(), FileError> {
        let (index, start) = (self.len(), self.text.len());
        if index == MAX_OPENINGS || start + text.len() > MAX_BYTES {
            let cause = format!("has more than {MAX_OPENINGS} openings or {} MB of them", MAX_BYTES >> 20);
            return Err(FileError::new(&self.path, cause));
        }
        self.text.extend(text);
        self.entries.push(Entry { span: start as u32..self.text.len() as u32, line: line as u32 });
        if index < CHECKED_OPENINGS {
            let opening = self.get(index)?;
            self.needs_chess960 |= opening.start.needs_chess960();
            self.first_finished = self.first_finished.or((opening.end().count_moves() == 0).then_some(index));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn shuffle(&mut self, seed: u64) {
        fastrand::Rng::with_seed(seed).shuffle(&mut self.entries);
    }

    pub fn get(&self, index: usize) -> Result<Opening, FileError> {
        let Entry { span, line } = &self.entries[index];
        let text = &self.text[span.start as usize..span.end as usize];
        if !self.is_pgn {
            let start =
                epd::parse_position(&String::from_utf8_lossy(text)).map_err(|error| self.fault(index, error))?;
            return Ok(Opening { start, moves: Vec::new() });
        }
        let game = PgnReader::with_detail(text, Detail::MainLine).starting_at((*line).into()).next_game();
        let line = game.in_file(&self.path)?.unwrap_or_default().main_line().in_file(&self.path)?;
        Ok(Opening { moves: line.real_moves().map(|(mv, _)| mv).collect(), start: line.start })
    }

    /// An error that names the opening's place.
    pub fn fault(&self, index: usize, cause: impl Display) -> FileError {
        FileError::new(&self.path, format!("line {}: {cause}", self.entries[index].line))
    }
}

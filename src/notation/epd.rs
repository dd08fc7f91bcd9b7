//! Files with one position a line: EPD, plain FEN, or FEN with further columns.

use std::io::{self, BufRead};

use super::{FenError, lines::Lines};
use crate::chess::Position;

const SEPARATORS: [char; 4] = [';', ',', '|', '"'];

fn is_boundary(letter: char) -> bool {
    letter.is_whitespace() || SEPARATORS.contains(&letter)
}

/// The position in a row. Operations, comments and other columns are ignored.
pub fn parse_position(row: &str) -> Result<Position, FenError> {
    split_position(row).map(|(position, _)| position)
}

/// The position in a row, and all that follows it.
pub fn split_position(row: &str) -> Result<(Position, &str), FenError> {
    let board = row.split(is_boundary).find(|word| looks_like_fen(word));
    let mut rest = &row[board.and_then(|board| row.find(board)).unwrap_or(0)..];
    let mut fields = Vec::new();
    while let Some(word) = rest.trim_start().split(is_boundary).next().filter(|word| !word.is_empty())
        && (fields.len() < 4 || fields.len() < 6 && word.bytes().all(|letter| letter.is_ascii_digit()))
    {
        fields.push(word);
        rest = &rest.trim_start()[word.len()..];
    }
    Ok((fields.join(" ").parse()?, rest))
}

/// Generous, so that a damaged FEN is reported and not taken for a title.
pub fn looks_like_fen(text: &str) -> bool {
    // Nearly all cells of a table end here.
    if !text.contains('/') {
        return false;
    }
    let words: Vec<&str> = text.split(is_boundary).filter(|word| !word.contains("://")).collect();
    let starts_fen = |[board, side, castling]: [&str; 3]| {
        board.contains('/') && ["w", "b"].contains(&side) && castling.starts_with(['-', 'K', 'Q', 'k', 'q'])
    };
    words.iter().flat_map(|word| word.matches('/')).count() >= 5 || words.array_windows().copied().any(starts_fen)
}

/// The rows that should hold a position. Empty rows, `#` comments, and titles above the first position are skipped.
pub struct Rows<R> {
    lines: Lines<R>,
    found_any: bool,
}

impl<R: BufRead> Rows<R> {
    pub fn new(source: R) -> Self {
        Self { lines: Lines::new(source), found_any: false }
    }

    /// The row with its line number.
    pub fn next_row(&mut self) -> io::Result<Option<(u64, String)>> {
        while let Some(line) = self.lines.next_line()?.transpose().map_err(io::Error::other)? {
            let row = String::from_utf8_lossy(&line.bytes).trim().to_owned();
            if !line.is_blank() && (self.found_any || looks_like_fen(&row)) {
                self.found_any = true;
                return Ok(Some((line.number, row)));
            }
        }
        Ok(None)
    }
}

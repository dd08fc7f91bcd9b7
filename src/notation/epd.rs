//! Files with one position a line: EPD, plain FEN, or FEN with further columns.

use std::io::{self, BufRead};

use super::{FenError, lines::Lines};
use crate::chess::Position;

/// Between the cells of a row.
pub const SEPARATORS: [u8; 4] = *b",;\t|";

fn is_boundary(letter: char) -> bool {
    letter.is_whitespace() || letter == '"' || u8::try_from(letter).is_ok_and(|byte| SEPARATORS.contains(&byte))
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
    if fields.len() == 4 {
        fields.extend([operand(rest, "hmvc").unwrap_or("0"), operand(rest, "fmvn").unwrap_or("1")]);
    }
    Ok((fields.join(" ").parse()?, rest))
}

/// The number after an EPD opcode, outside the quoted strings.
fn operand<'a>(operations: &'a str, opcode: &str) -> Option<&'a str> {
    let words = operations.split('"').step_by(2).flat_map(|part| part.split(is_boundary));
    let mut from_opcode = words.filter(|word| !word.is_empty()).skip_while(|word| !word.eq_ignore_ascii_case(opcode));
    from_opcode.nth(1).filter(|word| word.bytes().all(|letter| letter.is_ascii_digit()))
}

/// The one beside the position, since a FEN holds none. A row without a position has its most frequent one.
pub fn separator_of(row: &[u8]) -> u8 {
    let mut offset = 0;
    for part in row.split_inclusive(|byte| SEPARATORS.contains(byte)) {
        offset += part.len();
        if looks_like_fen(&String::from_utf8_lossy(part)) {
            return row[..offset].iter().copied().rfind(|byte| SEPARATORS.contains(byte)).unwrap_or(b',');
        }
    }
    let count = |separator: &u8| row.iter().filter(|&byte| byte == separator).count();
    SEPARATORS.into_iter().rev().max_by_key(count).unwrap_or(b',')
}

/// A row that starts with `#`, unless that is a cell of its own before the position, as in a numbered table.
pub fn is_comment(row: &[u8]) -> bool {
    let has_position = |cell: &[u8]| looks_like_fen(&String::from_utf8_lossy(cell));
    row.trim_ascii_start().starts_with(b"#")
        && row.split(|byte| SEPARATORS.contains(byte)).position(has_position).is_none_or(|column| column == 0)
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

    /// The bytes read so far.
    pub fn offset(&self) -> u64 {
        self.lines.offset()
    }

    /// The row with its line number.
    pub fn next_row(&mut self) -> io::Result<Option<(u64, String)>> {
        while let Some(line) = self.lines.next_line()?.transpose().map_err(io::Error::other)? {
            if line.is_blank() || is_comment(&line.bytes) {
                continue;
            }
            let row = String::from_utf8(line.bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
            if self.found_any || looks_like_fen(&row) {
                self.found_any = true;
                return Ok(Some((line.number, row)));
            }
        }
        Ok(None)
    }
}

//! Files with one position a line: EPD, plain FEN, or FEN with further columns.

use std::io::{self, BufRead};

use super::FenError;
use crate::chess::Position;

pub const MAX_LINE_BYTES: usize = 1 << 16;

/// The cells of a row, whichever of the usual separators it has.
fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.split([';', ',', '|', '"']).map(str::trim).filter(|cell| !cell.is_empty())
}

/// The position in a row. Operations, comments and other columns are ignored.
pub fn parse_position(row: &str) -> Result<Position, FenError> {
    let cell = cells(row).find(|cell| looks_like_fen(cell)).unwrap_or(row);
    let mut words = cell.split_whitespace();
    let mut fields: Vec<&str> = words.by_ref().take(4).collect();
    fields.extend(words.take(2).take_while(|word| word.bytes().all(|letter| letter.is_ascii_digit())));
    fields.join(" ").parse()
}

/// Generous, so that a damaged FEN is reported and not taken for a title.
pub fn looks_like_fen(text: &str) -> bool {
    text.matches('/').count() >= 5
}

/// The rows that should hold a position. Empty rows, `#` comments, and titles above the first position are skipped.
pub struct Rows<R> {
    source: R,
    line: u64,
    after_carriage_return: bool,
    found_any: bool,
}

impl<R: BufRead> Rows<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: 0, after_carriage_return: false, found_any: false }
    }

    /// The row with its line number.
    pub fn next_row(&mut self) -> io::Result<Option<(u64, String)>> {
        while let Some(bytes) = self.next_line()? {
            let row = String::from_utf8_lossy(&bytes).trim().to_owned();
            let is_blank = !row.contains(char::is_alphanumeric) || row.starts_with('#');
            if !is_blank && (self.found_any || looks_like_fen(&row)) {
                self.found_any = true;
                return Ok(Some((self.line, row)));
            }
        }
        Ok(None)
    }

    /// A line ends in LF, CRLF or, from some spreadsheets, a lone CR.
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        if std::mem::take(&mut self.after_carriage_return) && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        self.line += 1;
        let mut line = Vec::new();
        while line.len() <= MAX_LINE_BYTES {
            let available = self.source.fill_buf()?;
            if available.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            line.extend(&available[..end.unwrap_or(available.len())]);
            self.after_carriage_return = end.is_some_and(|end| available[end] == b'\r');
            let used = end.map_or(available.len(), |end| end + 1);
            self.source.consume(used);
            if end.is_some() {
                return Ok(Some(line));
            }
        }
        Err(io::Error::other(format!("line {} is longer than {MAX_LINE_BYTES} bytes", self.line)))
    }
}

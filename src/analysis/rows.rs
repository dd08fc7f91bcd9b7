//! The rows of a table as spreadsheets save it: one a line, with any of the usual separators.

use std::{io::BufRead, iter, path::Path};

use crate::{
    notation::{
        epd::looks_like_fen,
        lines::{Line, Lines, LongLine},
    },
    sys::files::{FileError, InFile},
};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The lines that are not blank, each with the offset of its end.
pub fn read(
    source: impl BufRead + Send,
    path: &Path,
) -> impl Iterator<Item = Result<(Result<Line, LongLine>, u64), FileError>> + Send {
    let mut lines = Lines::new(source);
    iter::from_fn(move || lines.next_line().in_file(path).transpose().map(|line| Ok((line?, lines.offset()))))
        .filter(|read| !matches!(read, Ok((Ok(line), _)) if line.is_blank()))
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
    SEPARATORS
        .into_iter()
        .rev()
        .max_by_key(|separator| row.iter().filter(|&byte| byte == separator).count())
        .unwrap_or(b',')
}

/// Splits rows at one separator. Making one is slow, so it is kept from row to row.
pub struct Splitter {
    separator: u8,
    reader: csv_core::Reader,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        Self { separator, reader: csv_core::ReaderBuilder::new().delimiter(separator).build() }
    }

    pub fn cells(&mut self, row: &[u8]) -> Vec<Vec<u8>> {
        if separator_of(row) != self.separator {
            *self = Self::new(separator_of(row));
        }
        let (mut bytes, mut ends) = (vec![0; row.len() + 1], vec![0; row.len() + 2]);
        self.reader.reset();
        let (_, _, written, closed) = self.reader.read_record(row, &mut bytes, &mut ends[1..]);
        ends[closed + 1] = written;
        ends[..closed + 2].windows(2).map(|pair| bytes[pair[0]..pair[1]].to_vec()).collect()
    }

    /// The row as a line of CSV in which no cell can act as a formula.
    pub fn as_text(&mut self, row: &[u8]) -> csv::Result<Vec<u8>> {
        let cells = self.cells(row).into_iter().map(|cell| {
            let is_number = str::from_utf8(&cell).is_ok_and(|text| text.trim().parse::<f64>().is_ok());
            let is_formula = cell.trim_ascii_start().first().is_some_and(|first| b"=+-@".contains(first));
            if is_formula && !is_number { [b"'", &cell[..]].concat() } else { cell }
        });
        let mut text = Vec::new();
        csv::WriterBuilder::new().delimiter(self.separator).from_writer(&mut text).write_record(cells)?;
        Ok(text)
    }
}

//! The rows of a table as spreadsheets save it: with any of the usual separators, and with line breaks in cells.

use std::{io::BufRead, iter, path::Path};

use crate::{
    notation::{
        epd::{SEPARATORS, looks_like_fen, separator_of},
        lines::{Line, Lines, LongLine, MAX_LINE_BYTES},
    },
    sys::files::{FileError, InFile},
};

/// Within the cells of one row.
const MAX_LINE_BREAKS: usize = 100;

/// A row, with the offset of its end. Reading can go on after one that is too long.
pub type Read<T> = Result<(Result<T, LongLine>, u64), FileError>;

/// The rows that are not blank.
pub fn read(source: impl BufRead + Send, path: &Path) -> impl Iterator<Item = Read<Line>> + Send {
    let mut lines = Lines::new(source);
    let next_line = move || lines.next_line().in_file(path).transpose().map(|line| Ok((line?, lines.offset())));
    let (mut lines, mut splitter) = (iter::from_fn(next_line).peekable(), Splitter::new(b','));
    iter::from_fn(move || {
        let mut read = lines.find(|read| !matches!(read, Ok((Ok(line), _)) if line.is_blank()))?;
        if let Ok((Ok(row), end)) = &mut read {
            for _ in 0..MAX_LINE_BREAKS {
                let belongs = |next: &Read<Line>| matches!(next, Ok((Ok(line), _)) if may_continue(row, line));
                if !splitter.ends_within_quotes(&row.bytes) {
                    break;
                }
                let Some(Ok((Ok(line), line_end))) = lines.next_if(belongs) else { break };
                row.bytes.push(b'\n');
                row.bytes.extend(line.bytes);
                *end = line_end;
            }
        }
        Some(read)
    })
}

/// A row has one position, so a quotation mark that is never closed cannot swallow the next.
fn may_continue(row: &Line, next: &Line) -> bool {
    let has_position = |line: &Line| looks_like_fen(&String::from_utf8_lossy(&line.bytes));
    row.bytes.len() + next.bytes.len() < MAX_LINE_BYTES && !(has_position(row) && has_position(next))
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

    /// Makes the reader ready for `row`, and returns room for its cells and their ends.
    fn begin(&mut self, row: &[u8]) -> (Vec<u8>, Vec<usize>) {
        if separator_of(row) != self.separator {
            *self = Self::new(separator_of(row));
        }
        self.reader.reset();
        (vec![0; row.len() + 1], vec![0; row.len() + 2])
    }

    fn ends_within_quotes(&mut self, row: &[u8]) -> bool {
        row.contains(&b'"') && {
            let line = [row, b"\n"].concat();
            let (mut bytes, mut ends) = self.begin(&line);
            self.reader.read_record(&line, &mut bytes, &mut ends).0 == csv_core::ReadRecordResult::InputEmpty
        }
    }

    pub fn cells(&mut self, row: &[u8]) -> Vec<Vec<u8>> {
        let (mut bytes, mut ends) = self.begin(row);
        let (_, _, written, closed) = self.reader.read_record(row, &mut bytes, &mut ends[1..]);
        ends[closed + 1] = written;
        ends[..closed + 2].windows(2).map(|pair| bytes[pair[0]..pair[1]].to_vec()).collect()
    }

    /// The row as a line of CSV in which no cell can act as a formula.
    pub fn as_text(&mut self, row: &[u8]) -> csv::Result<Vec<u8>> {
        let cells = self.cells(row);
        csv_line(cells.iter().map(Vec::as_slice), self.separator)
    }
}

fn is_formula(cell: &[u8]) -> bool {
    let is_number = str::from_utf8(cell).is_ok_and(|text| text.trim().parse::<f64>().is_ok());
    cell.trim_ascii_start().first().is_some_and(|first| b"=+-@".contains(first)) && !is_number
}

fn defused(cell: &[u8]) -> Vec<u8> {
    [if is_formula(cell) { &b"'"[..] } else { b"" }, cell].concat()
}

/// A line of CSV in which no cell can act as a formula.
pub fn csv_line<'a>(cells: impl IntoIterator<Item = &'a [u8]>, separator: u8) -> csv::Result<Vec<u8>> {
    let mut text = Vec::new();
    csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(&mut text)
        .write_record(cells.into_iter().map(defused))?;
    Ok(text)
}

/// A line of EPD as it is or, if a spreadsheet could find a formula in it with any separator, as one quoted cell.
pub fn epd_line(row: &[u8], splitter: &mut Splitter) -> csv::Result<Vec<u8>> {
    let unquoted = |cell: &[u8]| is_formula(cell.strip_prefix(b"\"").unwrap_or(cell));
    let mut text = Vec::new();
    if row.split(|byte| SEPARATORS.contains(byte)).any(unquoted) {
        let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(&mut text);
        writer.write_record([defused(&unwrapped(row, splitter))])?;
    } else {
        text.extend(row.iter().chain(b"\n"));
    }
    Ok(text)
}

/// A spreadsheet puts a row of EPD in quotes if it has any, and may have split it into cells.
pub fn unwrapped(row: &[u8], splitter: &mut Splitter) -> Vec<u8> {
    let is_wrapped = row.trim_ascii_start().starts_with(b"\"") || row.windows(3).any(|bytes| bytes == b"\"\"\"");
    if is_wrapped { splitter.cells(row).join(&b';') } else { row.to_vec() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<(u64, String)> {
        let text = text.replace("FEN", "7k/8/6K1/8/8/8/8/R7 w");
        let lines = read(text.as_bytes(), Path::new("")).map(|read| read.unwrap().0.unwrap());
        lines
            .map(|line| (line.number, String::from_utf8(line.bytes).unwrap().replace("7k/8/6K1/8/8/8/8/R7 w", "FEN")))
            .collect()
    }

    #[test]
    fn a_line_break_in_a_quoted_cell_stays_in_its_row() {
        for row in ["FEN,\"one\n\n# two\"", "\"one\ntwo\";FEN", "\"a\nb\"\tFEN\t\"say \"\"c\"\"\nd\""] {
            let next = 2 + row.matches('\n').count() as u64;
            assert_eq!(rows(&format!("{row}\r\nFEN\r\n")), [(1, row.to_owned()), (next, "FEN".to_owned())]);
        }
    }

    #[test]
    fn a_stray_quotation_mark_takes_no_other_row() {
        for text in ["FEN,\"open\nFEN,x", "A 5\" board\nFEN,x", "FEN bm Ra8; id \"a\nFEN bm Ra8;"] {
            assert_eq!(rows(text).len(), 2, "{text}");
        }
    }
}

//! The lines of a text file, in bounded memory.

use std::io::{self, BufRead};

use super::MAX_SKIPPED_BYTES;

pub const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("line {0} is longer than {MAX_LINE_BYTES} bytes")]
pub struct LongLine(u64);

pub struct Line {
    /// From 1.
    pub number: u64,
    pub bytes: Vec<u8>,
}

pub struct Lines<R> {
    source: R,
    number: u64,
    offset: u64,
    after_carriage_return: bool,
}

impl Line {
    /// An empty row, or one of separators alone.
    pub fn is_blank(&self) -> bool {
        !self.bytes.iter().any(u8::is_ascii_alphanumeric)
    }
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, number: 0, offset: 0, after_carriage_return: false }
    }

    /// The bytes read so far.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// A line ends in LF, CRLF or, from some spreadsheets, a lone CR. Reading can go on after one that is too long.
    pub fn next_line(&mut self) -> io::Result<Option<Result<Line, LongLine>>> {
        if std::mem::take(&mut self.after_carriage_return) && self.source.fill_buf()?.starts_with(b"\n") {
            self.consume(1);
        }
        self.number += 1;
        let (mut bytes, start) = (Vec::new(), self.offset);
        loop {
            let available = self.source.fill_buf()?;
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            if bytes.len() <= MAX_LINE_BYTES {
                bytes.extend(&available[..end.unwrap_or(available.len())]);
            }
            self.after_carriage_return = end.is_some_and(|end| available[end] == b'\r');
            let used = end.map_or(available.len(), |end| end + 1);
            self.consume(used);
            if self.offset - start > MAX_SKIPPED_BYTES {
                return Err(io::Error::other(LongLine(self.number)));
            } else if self.offset == start {
                return Ok(None);
            } else if end.is_some() || used == 0 {
                let fits = bytes.len() <= MAX_LINE_BYTES;
                return Ok(Some(fits.then_some(Line { number: self.number, bytes }).ok_or(LongLine(self.number))));
            }
        }
    }

    fn consume(&mut self, bytes: usize) {
        self.source.consume(bytes);
        self.offset += bytes as u64;
    }
}

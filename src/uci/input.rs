//! Lines of input, which need not be UTF-8.

use std::io::{self, BufRead, Read};

/// A game of over a million plies fits.
pub const MAX_LINE_BYTES: u64 = 8 << 20;

pub enum Input {
    Line(String),
    TooLong,
    End,
}

pub fn read_line(source: &mut impl BufRead) -> io::Result<Input> {
    let mut bytes = Vec::new();
    let length = source.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes)? as u64;
    Ok(if length == 0 {
        Input::End
    } else if length > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        source.skip_until(b'\n')?;
        Input::TooLong
    } else {
        // PowerShell starts what it pipes with a byte-order mark.
        Input::Line(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned())
    })
}

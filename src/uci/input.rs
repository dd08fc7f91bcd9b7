//! Lines and words of input, which need not be UTF-8.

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

/// The first word, and the rest without the space around it.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before and after the first word that is `keyword`, in any letter case.
pub fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let text = text.trim();
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim_end(), Some(after));
        }
        rest = after;
    }
    (text, None)
}

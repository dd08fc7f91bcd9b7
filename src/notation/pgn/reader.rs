//! Splits a stream into games, and each game into tags and tokens.

use std::io::{self, BufRead};

use super::game::{PgnGame, Token};

/// The longest annotated games have a few hundred kilobytes.
pub const MAX_GAME_BYTES: u64 = 8 << 20;
const MAX_TAGS: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum PgnError {
    #[error("line {0}: the game has more than {MAX_GAME_BYTES} bytes or {MAX_TAGS} tags, or a comment is not closed")]
    TooLarge(u64),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct PgnReader<R> {
    source: R,
    offset: u64,
    line: u64,
    previous_byte: u8,
    game_offset: u64,
    game_line: u64,
}

pub(super) fn result_named(word: &[u8]) -> Option<&'static str> {
    match word {
        b"1-0" => Some("1-0"),
        b"0-1" => Some("0-1"),
        b"1/2-1/2" | b"1/2" | b"\xBD-\xBD" | b"\xC2\xBD-\xC2\xBD" => Some("1/2-1/2"),
        b"*" => Some("*"),
        _ => None,
    }
}

impl<R: BufRead> PgnReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, offset: 0, line: 1, previous_byte: b'\n', game_offset: 0, game_line: 1 }
    }

    /// The bytes read so far, which end with the last game returned.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Text between games is skipped.
    pub fn next_game(&mut self) -> Result<Option<PgnGame>, PgnError> {
        loop {
            self.game_offset = self.offset;
            self.take_while(|byte| byte.is_ascii_whitespace())?;
            if self.peek()?.is_none() {
                return Ok(None);
            }
            self.game_line = self.line;
            let game = self.read_game()?;
            if !game.is_stray_text() {
                return Ok(Some(game));
            }
        }
    }

    fn read_game(&mut self) -> Result<PgnGame, PgnError> {
        let mut game = PgnGame { line: self.line, ..PgnGame::default() };
        let mut nesting = 0_u32;
        while let Some(byte) = self.peek()? {
            let starts_line = matches!(self.previous_byte, b'\n' | b'\r');
            match byte {
                b'[' if !game.tokens.is_empty() => break,
                b'[' => {
                    self.read_tag(&mut game)?;
                    // A game without moves ends where the tags of the next begin.
                    let line = self.line;
                    self.take_while(|byte| byte.is_ascii_whitespace())?;
                    if self.line > line + 1
                        && game.tag("Result").is_some()
                        && self.source.fill_buf()?.starts_with(b"[Event ")
                    {
                        break;
                    }
                }
                b'{' => {
                    self.advance()?;
                    game.tokens.push(Token::Comment(self.take_while(|byte| byte != b'}')?));
                    self.advance()?;
                }
                b';' | b'%' if byte == b';' || starts_line => {
                    drop(self.take_while(|byte| !matches!(byte, b'\n' | b'\r'))?)
                }
                b'(' | b')' => {
                    self.advance()?;
                    nesting = nesting.saturating_add_signed(if byte == b'(' { 1 } else { -1 });
                    game.tokens.push(if byte == b'(' { Token::VariationStart } else { Token::VariationEnd });
                }
                _ if byte.is_ascii_whitespace() => self.advance()?,
                _ => {
                    let word = self.take_while(|byte| !byte.is_ascii_whitespace() && !b"{()[;".contains(&byte))?;
                    match result_named(&word) {
                        Some(result) if nesting == 0 => return Ok(PgnGame { terminator: Some(result), ..game }),
                        Some(_) => {}
                        None => game.tokens.extend(move_in(&word).map(|text| Token::Move(text, self.line))),
                    }
                }
            }
        }
        Ok(game)
    }

    fn read_tag(&mut self, game: &mut PgnGame) -> Result<(), PgnError> {
        if game.tags.len() >= MAX_TAGS {
            return Err(PgnError::TooLarge(self.game_line));
        }
        self.advance()?;
        let name = self.take_while(|byte| !b"\"]\r\n".contains(&byte))?;
        // Quotes inside a value are often not escaped, so only a quote and then a bracket end it.
        let (mut quotes, mut is_escaped, mut after_quote) = (0, false, false);
        let quoted = self.take_while(|byte| {
            let ends = matches!(byte, b'\n' | b'\r') || byte == b']' && (quotes == 0 || quotes > 1 && after_quote);
            let is_quote = byte == b'"' && !is_escaped;
            quotes += u32::from(is_quote);
            after_quote = is_quote || after_quote && byte == b' ';
            is_escaped = byte == b'\\' && !is_escaped;
            !ends
        })?;
        self.advance()?;
        let quoted = quoted.trim_ascii();
        let inner = quoted.strip_prefix(b"\"").unwrap_or(quoted);
        let value = unescape(inner.strip_suffix(b"\"").unwrap_or(inner));
        game.tags.push((String::from_utf8_lossy(name.trim_ascii()).into_owned(), value));
        Ok(())
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.source.fill_buf()?.first().copied())
    }

    fn advance(&mut self) -> Result<(), PgnError> {
        if let Some(byte) = self.peek()? {
            self.source.consume(1);
            self.offset += 1;
            self.line += u64::from(byte == b'\r' || byte == b'\n' && self.previous_byte != b'\r');
            self.previous_byte = byte;
        }
        if self.offset - self.game_offset > MAX_GAME_BYTES { Err(PgnError::TooLarge(self.game_line)) } else { Ok(()) }
    }

    fn take_while(&mut self, mut wanted: impl FnMut(u8) -> bool) -> Result<Vec<u8>, PgnError> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.peek()?.filter(|&byte| wanted(byte)) {
            bytes.push(byte);
            self.advance()?;
        }
        Ok(bytes)
    }
}

fn unescape(mut rest: &[u8]) -> Vec<u8> {
    let mut value = Vec::new();
    while let [b'\\', byte @ (b'"' | b'\\'), after @ ..] | [byte, after @ ..] = rest {
        value.push(*byte);
        rest = after;
    }
    value
}

/// The move in a word such as `12...Nf6$1`, if it has one: move numbers and glyphs have no square or castling.
fn move_in(word: &[u8]) -> Option<String> {
    let word = String::from_utf8_lossy(word);
    let word = word.split('$').next()?;
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = after_digits.starts_with(['.', '…']) || after_digits.is_empty() && word != "0000";
    let text = if is_numbered { after_digits.trim_start_matches(['.', '…']) } else { word };
    let is_move =
        text == "--" || text.contains(|letter: char| letter.is_ascii_alphanumeric()) && !["e.p.", "N"].contains(&text);
    is_move.then(|| text.to_owned())
}

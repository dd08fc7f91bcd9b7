//! Splits a stream into games, and each game into tags and tokens. No byte is left out.

use std::io::{self, BufRead};

use super::{
    game::{Flaw, GameError, MAX_GAME_BYTES, MAX_NESTING, MAX_PLIES, MAX_TAGS, PgnGame, Tag, Token},
    words::{TokenKind, bare_command_length, classify, opens_game, result_named, starts_first_move, starts_tag},
};
use crate::notation::MAX_SKIPPED_BYTES;

/// At the start of a line, this starts a game, whatever was left open before it.
const FIRST_TAG: &[u8] = b"[Event \"";
/// Moves that are copied from a web page may stand apart by this.
pub const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
/// How far to look for what a `[` or a `1.` starts.
const LOOKAHEAD: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum PgnError {
    #[error(transparent)]
    TooLarge(#[from] GameError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Which tokens a reader keeps. Fewer cost less time and memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    All,
    /// Its moves, each with its first two comments.
    MainLine,
    /// None: only the tags and the result are of use.
    Tags,
}

pub struct PgnReader<R> {
    source: R,
    detail: Detail,
    /// Starts with the current chunk, of which `cursor` bytes have been read.
    buffer: Vec<u8>,
    cursor: usize,
    offset: u64,
    line: u64,
    previous_byte: u8,
    /// The line and the offset of a game that was too large, while the rest of it is passed over.
    oversized: Option<(u64, u64)>,
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<R: BufRead> PgnReader<R> {
    pub fn new(source: R) -> Self {
        Self::with_detail(source, Detail::All)
    }

    pub fn with_detail(source: R, detail: Detail) -> Self {
        Self {
            source,
            detail,
            buffer: Vec::new(),
            cursor: 0,
            offset: 0,
            line: 1,
            previous_byte: b'\n',
            oversized: None,
        }
    }

    /// For a source that starts in the middle of its file.
    pub fn starting_at(self, line: u64) -> Self {
        Self { line, ..self }
    }

    /// The bytes read so far, which end with the last game returned.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Skips the text between games, and fails at a game that is too large.
    pub fn next_game(&mut self) -> Result<Option<PgnGame>, PgnError> {
        while let Some(chunk) = self.next_chunk()? {
            match chunk.flaw {
                Some((line, Flaw::TooLarge)) => return Err(GameError(line, Flaw::TooLarge).into()),
                _ if chunk.is_stray_text() => {}
                _ => return Ok(Some(chunk)),
            }
        }
        Ok(None)
    }

    /// A game, sound or not, or text between games. The texts of all chunks together are the input.
    pub fn next_chunk(&mut self) -> Result<Option<PgnGame>, PgnError> {
        let mut chunk = PgnGame::default();
        if let Some((line, offset)) = self.oversized {
            if self.offset - offset > MAX_SKIPPED_BYTES {
                return Err(GameError(line, Flaw::TooLarge).into());
            }
            self.skip_until_or_next_game(|_| false)?;
            self.oversized = self.oversized.filter(|_| self.cursor > MAX_GAME_BYTES);
        }
        if self.cursor == 0 {
            self.skip_while(|byte| byte.is_ascii_whitespace())?;
            chunk.line = self.line;
            self.read_game(&mut chunk)?;
            if self.cursor > MAX_GAME_BYTES || chunk.tags.len() > MAX_TAGS {
                (chunk.flaw, self.oversized) = (Some((chunk.line, Flaw::TooLarge)), Some((chunk.line, self.offset)));
            }
        }
        let rest = self.buffer.split_off(std::mem::take(&mut self.cursor));
        chunk.text = std::mem::replace(&mut self.buffer, rest);
        self.offset += chunk.text.len() as u64;
        Ok(Some(chunk).filter(|chunk| !chunk.text.is_empty()))
    }

    fn read_game(&mut self, game: &mut PgnGame) -> io::Result<()> {
        let (mut nesting, mut variation_line, mut has_movetext, mut has_move) = (0_u32, 0, false, false);
        while let Some(byte) = self.peek()?.filter(|_| game.tags.len() <= MAX_TAGS) {
            let (start, line, starts_line) = (self.cursor, self.line, is_line_end(self.previous_byte));
            let kind = match byte {
                b'[' if let Some(length) = bare_command_length(self.line_ahead()?) => {
                    (0..length).for_each(|_| self.advance());
                    TokenKind::Glyph
                }
                b'[' if has_movetext && !game.is_stray_text() && !starts_tag(self.line_ahead()?) => {
                    self.advance();
                    game.flaw.get_or_insert((line, Flaw::Bracket));
                    continue;
                }
                b'[' if has_movetext || self.starts_game_after_tags(game)? => break,
                b'1' if starts_line && self.starts_game_without_tags(game, has_move && nesting == 0)? => break,
                b'[' => {
                    game.tags.push(self.read_tag()?);
                    continue;
                }
                _ if byte.is_ascii_whitespace() => {
                    self.advance();
                    continue;
                }
                _ if self.is_ahead(NO_BREAK_SPACE)? => {
                    NO_BREAK_SPACE.iter().for_each(|_| self.advance());
                    continue;
                }
                b'{' => {
                    self.skip_until_or_next_game(|byte| byte == b'}')?;
                    if self.peek()? != Some(b'}') {
                        game.flaw = Some((line, Flaw::OpenComment));
                        return Ok(());
                    }
                    self.advance();
                    TokenKind::Comment
                }
                b';' | b'%' if byte == b';' || starts_line => {
                    self.skip_while(|byte| !is_line_end(byte))?;
                    TokenKind::LineComment
                }
                b'(' => {
                    self.advance();
                    variation_line = if nesting == 0 { line } else { variation_line };
                    nesting += 1;
                    game.flaw = game.flaw.take().or((nesting > MAX_NESTING).then_some((line, Flaw::TooDeep)));
                    TokenKind::VariationStart
                }
                b')' => {
                    self.advance();
                    nesting = nesting.saturating_sub(1);
                    TokenKind::VariationEnd
                }
                _ => {
                    self.skip_word()?;
                    let word = &self.buffer[start..self.cursor];
                    match result_named(word) {
                        Some(result) if nesting == 0 => {
                            game.terminator = Some(result);
                            break;
                        }
                        Some(_) => TokenKind::Glyph,
                        None if self.detail == Detail::Tags && !game.tags.is_empty() => TokenKind::MoveNumber,
                        None => classify(word, line),
                    }
                }
            };
            game.opens_with_move = game.opens_with_move.or_else(|| opens_game(&kind, &self.buffer[start..self.cursor]));
            has_movetext |= !matches!(kind, TokenKind::LineComment | TokenKind::Glyph);
            has_move |= nesting == 0 && matches!(kind, TokenKind::Move(..));
            // A broken game is only passed on, so its tokens would be a waste of memory.
            if game.flaw.is_none() && self.keeps(&kind, nesting, &game.tokens) {
                game.tokens.push(Token { kind, span: start..self.cursor });
            }
        }
        game.flaw = game.flaw.take().or((nesting > 0).then_some((variation_line, Flaw::OpenVariation)));
        Ok(())
    }

    fn keeps(&self, kind: &TokenKind, nesting: u32, earlier: &[Token]) -> bool {
        let is_wanted = || match kind {
            TokenKind::Comment => earlier.iter().rev().take(2).filter(|token| token.kind == *kind).count() < 2,
            _ => matches!(kind, TokenKind::Move(..)),
        };
        match self.detail {
            Detail::All => true,
            Detail::MainLine => nesting == 0 && earlier.len() < 4 * MAX_PLIES && is_wanted(),
            Detail::Tags => false,
        }
    }

    /// A game without moves ends where the tags of the next begin.
    fn starts_game_after_tags(&mut self, game: &PgnGame) -> io::Result<bool> {
        let Some(first) = game.tags.first() else { return Ok(false) };
        let name = self.line_ahead()?[1..].split(|&byte| byte == b'"').next().unwrap_or_default().trim_ascii();
        Ok(name == first.name.as_bytes() && game.tags.len() > 1
            || self.is_ahead(FIRST_TAG)? && game.tag("Event").is_some())
    }

    /// Move 1 at the start of a line ends a title, and also the line before in a list of openings without results.
    fn starts_game_without_tags(&mut self, game: &PgnGame, is_in_main_line: bool) -> io::Result<bool> {
        let (line, is_title) = (self.line_ahead()?, game.opens_with_move.is_some() && game.is_stray_text());
        Ok(is_title && line.starts_with(b"1.") || game.tags.is_empty() && is_in_main_line && starts_first_move(line))
    }

    fn read_tag(&mut self) -> io::Result<Tag> {
        let start = self.cursor;
        self.skip_while(|byte| !b"\"]\r\n".contains(&byte))?;
        // Text copied from a web page has no-break spaces, in whatever encoding.
        let is_space = |letter: char| !letter.is_ascii_graphic();
        let name = String::from_utf8_lossy(&self.buffer[start + 1..self.cursor]).trim_matches(is_space).to_owned();
        // Quotes inside a value are often not escaped, so only a quote and then a bracket end it.
        let (value_start, mut quotes, mut is_escaped, mut after_quote) = (self.cursor, 0, false, false);
        self.skip_while(|byte| {
            let ends = is_line_end(byte) || byte == b']' && (quotes == 0 || quotes > 1 && after_quote);
            let is_quote = byte == b'"' && !is_escaped;
            quotes += u32::from(is_quote);
            after_quote = is_quote || after_quote && byte == b' ';
            is_escaped = byte == b'\\' && !is_escaped;
            !ends
        })?;
        let quoted = self.buffer[value_start..self.cursor].trim_ascii();
        let inner = quoted.strip_prefix(b"\"").unwrap_or(quoted);
        let value = unescape(inner.strip_suffix(b"\"").unwrap_or(inner));
        if self.peek()? == Some(b']') {
            self.advance();
        }
        Ok(Tag { name, value, span: start..self.cursor })
    }

    /// Up to `wanted` bytes from the cursor.
    fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.buffer.len() < self.cursor + wanted {
            let available = self.source.fill_buf()?;
            let taken = available.len().min(4096);
            if taken == 0 {
                break;
            }
            self.buffer.extend(&available[..taken]);
            self.source.consume(taken);
        }
        Ok(&self.buffer[self.cursor..])
    }

    fn line_ahead(&mut self) -> io::Result<&[u8]> {
        let ahead = self.ahead(LOOKAHEAD)?;
        Ok(&ahead[..ahead.iter().take(LOOKAHEAD).take_while(|&&byte| !is_line_end(byte)).count()])
    }

    fn is_ahead(&mut self, text: &[u8]) -> io::Result<bool> {
        Ok(self.ahead(text.len())?.starts_with(text))
    }

    /// `None` at the end of the input, and once the chunk has grown too large.
    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(if self.cursor > MAX_GAME_BYTES { None } else { self.ahead(1)?.first().copied() })
    }

    /// Passes the byte that `peek` gave.
    fn advance(&mut self) {
        let byte = self.buffer[self.cursor];
        self.line += u64::from(byte == b'\r' || byte == b'\n' && self.previous_byte != b'\r');
        (self.previous_byte, self.cursor) = (byte, self.cursor + 1);
    }

    fn skip_while(&mut self, mut wanted: impl FnMut(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&mut wanted) {
            self.advance();
        }
        Ok(())
    }

    fn skip_word(&mut self) -> io::Result<()> {
        while self.peek()?.is_some_and(|byte| !byte.is_ascii_whitespace() && !b"{()[;".contains(&byte))
            && !(self.buffer[self.cursor] == NO_BREAK_SPACE[0] && self.is_ahead(NO_BREAK_SPACE)?)
        {
            self.advance();
        }
        // Old programs write a promotion as `e8(Q)`.
        if b"18".contains(&self.previous_byte) && matches!(self.ahead(3)?, [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..])
        {
            (0..3).for_each(|_| self.advance());
        }
        Ok(())
    }

    fn skip_until_or_next_game(&mut self, is_end: impl Fn(u8) -> bool) -> io::Result<()> {
        while let Some(byte) = self.peek()?
            && !is_end(byte)
            && !(byte == b'[' && is_line_end(self.previous_byte) && self.is_ahead(FIRST_TAG)?)
        {
            self.advance();
        }
        Ok(())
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

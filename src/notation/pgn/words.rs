//! What a word of movetext is, and what a line starts.

use crate::chess::Position;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// With the line that it stands on. The span takes in a number or glyph that is written as part of the word.
    Move(String, u64),
    MoveNumber,
    /// `$1`, `!?`, `+-`, `[#]` and the like.
    Glyph,
    Comment,
    /// From `;` or `%` to the end of the line.
    LineComment,
    VariationStart,
    VariationEnd,
}

/// What annotators put among the moves, in lower case and without full stops.
const MARKS: &str = "ep n tn d rr zz zugzwang ch check dbl dis mate mates checkmate stalemate resigns resign resigned \
    white black draw drawn";

pub fn result_named(word: &[u8]) -> Option<&'static str> {
    // Nearly all words end here.
    if word.ends_with(b".") || word.iter().any(u8::is_ascii_alphabetic) {
        return None;
    }
    match &*String::from_utf8_lossy(word)
        .replace(['–', '—', ':'], "-")
        .replace(['½', '\u{fffd}'], "1/2")
        .replace("0.5", "1/2")
    {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" => Some("1/2-1/2"),
        "1/2" if word.is_ascii() => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// A word such as `12...Nf6$1` is a move if it has a square or castling, which numbers and glyphs lack.
pub fn classify(word: &[u8], line: u64) -> TokenKind {
    let word = String::from_utf8_lossy(word);
    let word = word.split('$').next().unwrap_or_default();
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = after_digits.starts_with(['.', '…']) || after_digits.is_empty() && !["", "0000"].contains(&word);
    let text = if is_numbered { after_digits.trim_start_matches(['.', '…']) } else { word };
    let text = text.trim_end_matches(['!', '?']);
    let has_letters = text.contains(|letter: char| letter.is_ascii_alphanumeric());
    if ["--", "@@@@"].contains(&text) || has_letters && !is_mark(text) {
        TokenKind::Move(text.to_owned(), line)
    } else if is_numbered {
        TokenKind::MoveNumber
    } else {
        TokenKind::Glyph
    }
}

fn is_mark(text: &str) -> bool {
    let letters = || text.replace(|letter: char| !letter.is_ascii_alphabetic(), "").to_ascii_lowercase();
    !text.contains(|letter: char| letter.is_ascii_digit()) && MARKS.split(' ').any(|mark| mark == letters())
}

/// Of ChessBase's diagram mark `[#]`, or of a command such as `[%clk 0:05:00]` that has lost its braces.
pub fn bare_command_length(line: &[u8]) -> Option<usize> {
    let length = line.iter().position(|&byte| byte == b']')? + 1;
    (line.starts_with(b"[#]") || line.starts_with(b"[%")).then_some(length)
}

/// A name and then a quote follow the bracket, though a game's first tag is known without the quote.
pub fn starts_tag(line: &[u8]) -> bool {
    line.starts_with(b"[Event ")
        || line[1..].iter().find(|&&byte| byte.is_ascii_punctuation() && byte != b'_') == Some(&b'"')
}

/// `1. e4`, but not Black's `1... e5`.
pub fn starts_first_move(line: &[u8]) -> bool {
    line.strip_prefix(b"1.").and_then(|rest| rest.trim_ascii_start().first()).is_some_and(u8::is_ascii_alphabetic)
}

/// Tells the first word of a game from that of a title. `None` for what is no word.
pub fn opens_game(kind: &TokenKind, word: &[u8]) -> Option<bool> {
    let is_move_one = word == b"1" || word.starts_with(b"1.");
    match kind {
        TokenKind::MoveNumber => Some(is_move_one),
        TokenKind::Move(text, _) => Some(is_move_one || Position::default().parse_san(text).is_ok()),
        _ => None,
    }
}

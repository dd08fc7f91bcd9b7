//! Adding games to a PGN file that may hold others.

use std::io::Read;

use super::{Detail, PgnGame, PgnReader, words::result_named};
use crate::sys::{
    append::AppendFile,
    files::{self, FileError, InFile},
    output::Kind,
};

pub const GAMES: Kind = Kind::new("PGN games in 8-bit text", |start| {
    // A crash may have left only the start of the first tag.
    let is_blank_or_torn = b"[Event \"".starts_with(start.trim_ascii());
    let first_game = || PgnReader::with_detail(files::decode_text(start), Detail::MainLine).next_game().ok().flatten();
    files::is_text(start) && (is_blank_or_torn || first_game().is_some_and(is_surely_chess))
});

/// The reader takes any `[word]` for a tag.
fn is_surely_chess(game: PgnGame) -> bool {
    ["Event", "White", "FEN"].iter().any(|name| game.tag(name).is_some_and(|value| !value.is_empty()))
        || game.playable_line().is_ok_and(|line| !line.plies.is_empty())
}

/// The last `length` bytes of a file, or all that it has.
pub fn tail_of(file: &AppendFile, length: usize) -> Result<Vec<u8>, FileError> {
    let mut tail = Vec::new();
    file.read_from(file.length().saturating_sub(length as u64))?.read_to_end(&mut tail).in_file(&file.path)?;
    Ok(tail)
}

/// Adds a game after an empty line, and changes nothing before it.
pub fn append(file: &mut AppendFile, game: &str) -> Result<(), FileError> {
    let tail = tail_of(file, 4096)?;
    let has_ended = tail.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next().and_then(result_named).is_some();
    // Somebody else's game may be cut off in a comment, which would swallow ours.
    let is_in_comment = !has_ended && tail.iter().rfind(|byte| b"{}".contains(byte)) == Some(&b'{');
    let gap = match () {
        _ if is_in_comment => "}\n\n",
        _ if tail.is_empty() || tail.ends_with(b"\n\n") => "",
        _ => "\n\n",
    };
    file.append(format!("{gap}{game}").as_bytes())
}

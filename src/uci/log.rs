//! A copy of the conversation, for finding out what a GUI really sends.

use std::{
    fmt::Display,
    fs::{File, OpenOptions},
    io::Write,
    path::Path,
    sync::{Mutex, PoisonError},
};

use crate::{
    notation::{epd, pgn},
    sys::{
        files::{self, FileError, InFile},
        output::{self, Kind},
    },
};

/// A GUI's own log, or that of another engine, may take ours too.
const KIND: Kind = Kind::new("a log", |start| {
    let is_data = || {
        let is_markup = start.starts_with(b"{")
            || start.starts_with(b"<")
            || start.starts_with(b"epoch,")
            || start.starts_with(b"PuzzleId");
        let has_position = |line: &str| epd::looks_like_fen(line) && !line.contains("position fen");
        is_markup || (pgn::GAMES.recognises)(start) || String::from_utf8_lossy(start).lines().take(5).any(has_position)
    };
    files::is_text(start) && (start.starts_with(b">> ") || start.starts_with(b"<< ") || !is_data())
});

static LOG: Mutex<Option<File>> = Mutex::new(None);

/// Appends to `path` from now on, or stops without one.
pub fn switch_to(path: Option<&Path>) -> Result<(), FileError> {
    let open = |path| {
        // It is not held, since the engines of a match may share one.
        OpenOptions::new().create(true).append(true).open(output::check(path, KIND, &[])?).in_file(path)
    };
    let file = path.map(open).transpose()?;
    *LOG.lock().unwrap_or_else(PoisonError::into_inner) = file;
    Ok(())
}

/// A log that cannot be written must not cost the game.
pub fn record(direction: &str, text: &impl Display) {
    if let Ok(Some(file)) = LOG.lock().as_deref_mut() {
        let lines: String = text.to_string().lines().map(|line| format!("{direction} {line}\n")).collect();
        let _ = file.write_all(lines.as_bytes());
    }
}

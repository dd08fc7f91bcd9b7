//! A copy of the conversation, for finding out what a GUI really sends.

use std::{
    fmt::Display,
    fs::{File, OpenOptions},
    io::Write,
    path::Path,
    sync::{Mutex, PoisonError},
};

use crate::sys::files::{self, FileError, InFile};

static LOG: Mutex<Option<File>> = Mutex::new(None);

/// Appends to `path` from now on, or stops without one.
pub fn switch_to(path: Option<&Path>) -> Result<(), FileError> {
    let open = |path| {
        files::require_regular_or_missing(path)?;
        OpenOptions::new().create(true).append(true).open(path).in_file(path)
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

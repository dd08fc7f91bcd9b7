//! Opening a training file to add games to it.

use std::{io::BufRead, path::Path};

use super::{Format, ReadError, Reader};
use crate::sys::{
    append::AppendFile,
    files::{FileError, InFile},
};

/// Claims the file, and drops a last game that a crash cut short. Any other damage is an error, and cuts nothing.
///
/// Also returns the number of bytes dropped.
pub fn open_for_append(path: &Path) -> Result<(AppendFile, u64), FileError> {
    let mut file = AppendFile::claim(path, Format::Viri.kind(), &[])?;
    let length = whole_games_length(file.read_from(0)?).in_file(path)?;
    let dropped = file.length().saturating_sub(length);
    file.cut_to(length)?;
    Ok((file, dropped))
}

fn whole_games_length(source: impl BufRead) -> Result<u64, ReadError> {
    let mut reader = Reader::new(source, 0);
    loop {
        match reader.next_game() {
            Ok(Some(_)) => {}
            Ok(None) | Err(ReadError::Torn { .. }) => return Ok(reader.offset()),
            Err(error) => return Err(error),
        }
    }
}

/// Reads through the locked handle, since on Windows the lock keeps out every other.
pub fn kept_positions_in(file: &AppendFile) -> Result<u64, FileError> {
    let path = &file.path;
    let (mut reader, mut kept) = (Reader::new(file.read_from(0)?, 0), 0);
    while let Some(game) = reader.next_game().in_file(path)? {
        game.replay(|sample| kept += u64::from(sample.is_kept())).in_file(path)?;
    }
    Ok(kept)
}

//! Going through the games of several files.

use std::{fs, path::PathBuf};

use super::{GameRecord, ReadError, Reader};
use crate::sys::files::{FileError, InFile};

/// Every game of the files in order, with all of its moves checked. It ends after the first error.
pub struct Games<'a> {
    paths: &'a [PathBuf],
    reader: Option<Reader<std::io::BufReader<fs::File>>>,
    bytes_done: u64,
    bytes_total: u64,
    /// With a list, files that end in part of a game are noted here instead of being an error.
    pub torn_files: Option<Vec<FileError>>,
}

/// A game, and the share of all bytes that has been read with it.
pub type Progressed = (GameRecord, f64);

impl<'a> Games<'a> {
    /// Fails at once if a file is missing.
    pub fn strict(paths: &'a [PathBuf]) -> Result<Self, FileError> {
        let sizes = paths.iter().map(|path| fs::metadata(path).map(|metadata| metadata.len()).in_file(path));
        Ok(Self { paths, reader: None, bytes_done: 0, bytes_total: sizes.sum::<Result<_, _>>()?, torn_files: None })
    }

    /// Leaves out an unfinished last game, which a file has after a crash and while it is being written.
    pub fn tolerant(paths: &'a [PathBuf]) -> Result<Self, FileError> {
        Ok(Self { torn_files: Some(Vec::new()), ..Self::strict(paths)? })
    }

    fn read(&mut self) -> Result<Option<Progressed>, FileError> {
        while let Some(path) = self.paths.first() {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                none => none.insert(Reader::open(path)?),
            };
            let game = reader.next_game().and_then(|game| game.map(|game| game.decode()).transpose());
            match (game, &mut self.torn_files) {
                (Ok(Some(game)), _) => {
                    return Ok(Some((game, (self.bytes_done + reader.offset()) as f64 / self.bytes_total as f64)));
                }
                (Ok(None), _) => {}
                (Err(torn @ ReadError::Torn { .. }), Some(torn_files)) => torn_files.push(FileError::new(path, torn)),
                (Err(error), _) => return Err(FileError::new(path, error)),
            }
            self.bytes_done += reader.offset();
            (self.reader, self.paths) = (None, &self.paths[1..]);
        }
        Ok(None)
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Progressed, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.paths = &[]).transpose()
    }
}

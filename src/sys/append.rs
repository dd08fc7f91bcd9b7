//! A file that only grows, by whole records, and that one process at a time may write.

use std::{
    fs::{File, OpenOptions},
    io::{BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::{
    files::{FileError, InFile},
    output::{self, Kind},
};

pub struct AppendFile {
    file: File,
    pub path: PathBuf,
    length: u64,
}

impl AppendFile {
    /// Claims the file as any output, and creates it if needed.
    pub fn claim(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Self, FileError> {
        let target = output::check(path, kind, inputs)?;
        let opened = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&target);
        let file = opened.and_then(|file| output::hold(file, &target)).in_file(path)?;
        output::require_free(&output::draft_of(&target)).in_file(path)?;
        Ok(Self { length: file.metadata().in_file(path)?.len(), file, path: path.to_owned() })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Only one such reader may be in use at a time.
    pub fn read_from(&self, offset: u64) -> Result<BufReader<&File>, FileError> {
        (&self.file).seek(SeekFrom::Start(offset)).in_file(&self.path)?;
        Ok(BufReader::with_capacity(1 << 16, &self.file))
    }

    pub fn cut_to(&mut self, length: u64) -> Result<(), FileError> {
        self.length = length;
        self.file.set_len(length).in_file(&self.path)
    }

    /// If the record does not fit on the disk, none of it stays.
    pub fn append(&mut self, record: &[u8]) -> Result<(), FileError> {
        if let Err(cause) = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| self.file.write_all(record)) {
            self.cut_to(self.length)?;
            return Err(FileError::new(&self.path, cause));
        }
        self.length += record.len() as u64;
        Ok(())
    }

    pub fn flush_to_disk(&self) -> Result<(), FileError> {
        self.file.sync_data().in_file(&self.path)
    }

    pub fn free_disk_bytes(&self) -> Result<u64, FileError> {
        fs4::available_space(&self.path).in_file(&self.path)
    }
}

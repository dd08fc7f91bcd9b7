//! A file that only grows, by whole records, and that one process at a time may write.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io::{BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::files::{self, FileError, InFile};

pub struct AppendFile {
    file: File,
    path: PathBuf,
    length: u64,
}

impl AppendFile {
    /// Creates the file and its folder if needed. The lock lasts until this is dropped or the process dies.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        files::create_folder_of(path).in_file(path)?;
        files::require_regular_or_missing(path)?;
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path).in_file(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(FileError::new(path, "another process is writing to it")),
            other => other.in_file(path)?,
        }
        Ok(Self { length: file.metadata().in_file(path)?.len(), file, path: path.to_owned() })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Only one such reader may be in use at a time.
    pub fn read_from(&self, offset: u64) -> Result<BufReader<&File>, FileError> {
        (&self.file).seek(SeekFrom::Start(offset)).in_file(&self.path)?;
        Ok(BufReader::with_capacity(1 << 20, &self.file))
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

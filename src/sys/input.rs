//! The one way in for text: it streams from a file, a packed file or standard input.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use same_file::Handle;

use super::{
    files::{self, FileError, InFile, STANDARD_INPUT},
    packing,
};

pub type Text = Box<dyn BufRead + Send>;

/// Tells how much of an input has been read.
pub struct Gauge {
    /// A second handle, which shares its place with the reader's.
    file: Option<File>,
    size: u64,
    is_compressed: bool,
}

pub fn open(path: &Path) -> Result<(Text, Gauge), FileError> {
    let open = || -> io::Result<(Text, Gauge)> {
        let file = (path != STANDARD_INPUT).then(|| File::open(path)).transpose()?;
        let raw: Box<dyn Read + Send> = match &file {
            Some(file) => Box::new(file.try_clone()?),
            None => Box::new(io::stdin()),
        };
        let handle = file.as_ref().map_or_else(Handle::stdin, |file| Handle::from_file(file.try_clone()?)).ok();
        let regular = handle.as_ref().and_then(|it| it.as_file().metadata().ok()).filter(|metadata| metadata.is_file());
        if regular.is_some() && handle == Handle::stdout().ok() {
            return Err(io::Error::other("is also the standard output, so it would feed on itself"));
        }
        let file = handle.filter(|_| regular.is_some()).map(|handle| handle.as_file().try_clone()).transpose()?;
        let (bytes, is_compressed) = packing::unpack(with_start_buffered(raw)?, file.as_ref())?;
        let mut text = with_start_buffered(files::decode_text(bytes))?;
        let start = text.fill_buf()?;
        let verb = if is_compressed { "holds" } else { "is" };
        if let Some(format) = packing::format_of(start) {
            return Err(io::Error::other(format!("{verb} a file of the type {format}; unpack it or save it as text")));
        } else if start.iter().take(64).any(|&byte| byte == 0) {
            return Err(io::Error::other(format!("{verb} no text, but binary data")));
        }
        Ok((Box::new(text), Gauge { file, size: regular.map_or(0, |metadata| metadata.len()), is_compressed }))
    };
    open().in_file(path)
}

/// A pipe or a decoder may give only a few bytes at first, which are too few to tell a format by.
fn with_start_buffered<R: Read>(mut source: R) -> io::Result<impl BufRead + use<R>> {
    let mut start = Vec::new();
    source.by_ref().take(1024).read_to_end(&mut start)?;
    Ok(BufReader::with_capacity(1 << 16, io::Cursor::new(start).chain(source)))
}

/// For a command that has its own use for standard input.
pub fn open_file(path: &Path) -> Result<(Text, Gauge), FileError> {
    if path == STANDARD_INPUT {
        return Err(FileError::new(path, "standard input is needed for commands and moves, so name a file"));
    }
    open(path)
}

impl Gauge {
    /// From 0 to 1, once `text_bytes` are dealt with. It stays 0 for a pipe.
    pub fn share(&self, text_bytes: u64) -> f64 {
        let compressed_bytes = || self.file.as_ref().and_then(|mut file| file.stream_position().ok()).unwrap_or(0);
        let done = if self.is_compressed { compressed_bytes() } else { text_bytes };
        if self.size == 0 { 0.0 } else { done as f64 / self.size as f64 }
    }
}

//! Text that streams from a file, a compressed file or standard input.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use super::files::{self, FileError, InFile, STANDARD_INPUT};

/// Of a frame, and of the index with which `pzstd` starts.
const ZSTD_MAGICS: [[u8; 4]; 2] = [[0x28, 0xb5, 0x2f, 0xfd], [0x50, 0x2a, 0x4d, 0x18]];
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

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
        let mut raw = BufReader::new(raw);
        let start = raw.fill_buf()?;
        if start.starts_with(&GZIP_MAGIC) {
            return Err(io::Error::other("is compressed with gzip; unpack it first"));
        }
        let is_compressed =
            ZSTD_MAGICS.iter().any(|magic| start.starts_with(magic)) || files::has_extension(path, "zst");
        let bytes: Box<dyn Read + Send> =
            if is_compressed { Box::new(zstd::Decoder::with_buffer(raw)?) } else { Box::new(raw) };
        let size = file.as_ref().map(File::metadata).transpose()?.map_or(0, |metadata| metadata.len());
        Ok((Box::new(files::decode_text(bytes)), Gauge { file, size, is_compressed }))
    };
    open().in_file(path)
}

/// For a command that has its own use for standard input.
pub fn open_file(path: &Path) -> Result<(Text, Gauge), FileError> {
    if path == STANDARD_INPUT {
        return Err(FileError::new(path, "standard input is needed for the moves, so name a file"));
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

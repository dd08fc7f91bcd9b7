//! Reading text and replacing files safely.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;

pub const STANDARD_INPUT: &str = "-";

/// A failed file operation, with the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: Box<dyn std::error::Error + Send + Sync>,
}

impl FileError {
    pub fn new(path: &Path, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }
}

/// Names the file that an error is about.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Into<Box<dyn std::error::Error + Send + Sync>>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError::new(path, cause))
    }
}

/// A byte-order mark decides the encoding, and without one the bytes pass through.
pub fn decode_text(bytes: impl Read) -> impl BufRead {
    BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

pub fn open_text(path: &Path) -> Result<impl BufRead + use<>, FileError> {
    File::open(path).map(decode_text).in_file(path)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Reads a whole file, and refuses one that is longer than `limit` bytes.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).in_file(path)?;
    if bytes.len() as u64 > limit {
        return Err(FileError::new(path, format!("is larger than the limit of {} MB", limit >> 20)));
    }
    Ok(bytes)
}

/// Enough of an output's first bytes to tell what it holds now, and none if it does not exist.
pub fn first_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(64).read_to_end(&mut bytes)).in_file(path)?;
    }
    Ok(bytes)
}

/// Lets an output replace only an earlier one, which `is_such` knows by its first bytes and `what` names.
pub fn require_empty_or(path: &Path, what: &str, is_such: impl FnOnce(&[u8]) -> bool) -> Result<(), FileError> {
    let old = first_bytes(path)?;
    if old.is_empty() || is_such(&old) {
        return Ok(());
    }
    Err(FileError::new(path, format!("holds something other than {what}, which would be lost")))
}

/// Creates the folder that `path` lies in, and returns it.
pub fn create_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    Ok(folder)
}

/// Keeps output away from folders and devices.
pub fn require_regular_or_missing(path: &Path) -> Result<(), FileError> {
    let cannot_be_file = path == STANDARD_INPUT || path.to_string_lossy().ends_with(std::path::is_separator);
    if cannot_be_file || path.exists() && !path.is_file() {
        Err(FileError::new(path, "is not a regular file"))
    } else {
        Ok(())
    }
}

/// Keeps an output from replacing what it is made from.
pub fn require_distinct(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<(), FileError> {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let is_redirected =
        || output.is_file() && Handle::stdin().ok().zip(Handle::from_path(output).ok()).is_some_and(|(a, b)| a == b);
    let is_output =
        |input: &Path| if input == STANDARD_INPUT { is_redirected() } else { resolve(input) == resolve(output) };
    let is_input = inputs.iter().any(|input| is_output(input.as_ref()));
    if is_input { Err(FileError::new(output, "is also an input, and would be lost")) } else { Ok(()) }
}

/// A file that takes the place of `path` only once it is complete. A link is followed, and permissions stay.
pub struct Replacement {
    draft: BufWriter<tempfile::NamedTempFile>,
    path: PathBuf,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self, FileError> {
        require_regular_or_missing(path)?;
        let path =
            &if path.is_symlink() && path.exists() { path.canonicalize().in_file(path)? } else { path.to_owned() };
        let builder = &mut tempfile::Builder::new();
        // A kill leaves the draft behind, so its name says what it is.
        builder.prefix("vaquita-draft-");
        // A temporary file is private by default, but the finished one should follow the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = create_folder_of(path).and_then(|folder| builder.tempfile_in(folder)).in_file(path)?;
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to set.
            let _ = draft.as_file().set_permissions(old.permissions());
        }
        Ok(Self { draft: BufWriter::with_capacity(1 << 16, draft), path: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.draft.write_all(bytes).in_file(&self.path)
    }

    /// Spares the old file by adding an extension to the new one's name, which it returns.
    pub fn commit_beside(mut self, extension: &str) -> Result<PathBuf, FileError> {
        self.path.add_extension(extension);
        let path = self.path.clone();
        self.commit().map(|()| path)
    }

    pub fn commit(self) -> Result<(), FileError> {
        let path = &self.path;
        let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error).in_file(path)?;
        draft.as_file().sync_all().in_file(path)?;
        draft.persist(path).map(drop).map_err(|failure| failure.error).in_file(path)
    }
}

/// Writes a whole file, so that a crash leaves either the old contents or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let mut replacement = Replacement::begin(path)?;
    replacement.write(bytes)?;
    replacement.commit()
}

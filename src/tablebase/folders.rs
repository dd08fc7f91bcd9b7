//! Checking folders of tables before Fathom sees them, since it ends the process on some bad files.

use std::{
    ffi::CString,
    fs::{self, File},
    io::Read,
    path::Path,
};

use super::fathom;
use crate::sys::files::{self, FileError, InFile};

const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
const MAGICS: [(&str, u32); 2] = [("rtbw", 0x5d23_e871), ("rtbz", 0xa50c_66d7)];

#[derive(Default)]
pub struct Loaded {
    pub files: usize,
    /// The most pieces that the tables cover; zero without any.
    pub largest: u32,
    /// One for each folder that was left out.
    pub faults: Vec<FileError>,
}

/// Replaces the process's tables with those in a list of folders, separated as in `PATH`.
pub fn load(list: &str) -> Loaded {
    let (mut loaded, mut folders) = (Loaded::default(), Vec::new());
    for folder in list.split(SEPARATOR).map(str::trim).filter(|folder| !folder.is_empty()) {
        match count_tables(Path::new(folder)) {
            Ok(count) => {
                loaded.files += count;
                folders.push(folder);
            }
            Err(fault) => loaded.faults.push(fault),
        }
    }
    // A folder that could be read has no zero byte in its name.
    loaded.largest = fathom::init(&CString::new(folders.join(SEPARATOR)).unwrap_or_default());
    if loaded.files > 0 && loaded.largest == 0 {
        let hint = if cfg!(windows) && !list.is_ascii() { "; this Windows needs a path in ASCII" } else { "" };
        loaded.faults.push(FileError::new(list.as_ref(), format!("none of its .rtbw tables could be opened{hint}")));
    }
    loaded
}

fn count_tables(folder: &Path) -> Result<usize, FileError> {
    let mut count = 0;
    for entry in fs::read_dir(folder).in_file(folder)? {
        let path = entry.in_file(folder)?.path();
        // On a foreign disk, macOS leaves a hidden `._KQvK.rtbw` beside each file.
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let format = MAGICS.into_iter().find(|(extension, _)| files::has_extension(&path, extension));
        let Some((_, magic)) = format.filter(|_| !is_hidden) else {
            continue;
        };
        let mut start = [0; 4];
        let has_size = fs::metadata(&path).in_file(&path)?.len() % 64 == 16;
        if !has_size
            || File::open(&path).and_then(|mut file| file.read_exact(&mut start)).in_file(&path).map(|()| start)?
                != magic.to_le_bytes()
        {
            return Err(FileError::new(&path, "is damaged or is no Syzygy table, so its folder is left out"));
        }
        count += 1;
    }
    Ok(count)
}

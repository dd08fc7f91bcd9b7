//! Packed files, as Lichess, TWIC and the opening books ship. The first bytes tell the format.

use std::{
    fs::File,
    io::{self, BufRead, PipeReader, Read, Write},
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use zip::ZipArchive;

use super::files;

pub const EXTENSIONS: [&str; 4] = ["gz", "bz2", "zst", "zip"];
/// In an archive of several files, the first of these that it has are read, and a README is not.
const CHESS_EXTENSIONS: [&str; 5] = ["pgn", "epd", "fen", "csv", "tsv"];

/// The usual extension of a file that starts so, if that is known and it is no text.
pub fn format_of(start: &[u8]) -> Option<&'static str> {
    let is_packed = |extension: &&str| EXTENSIONS.contains(extension) || !files::is_text(start);
    // `pzstd` starts with an index.
    let by_index = start.starts_with(&[0x50, 0x2a, 0x4d, 0x18]).then_some("zst");
    by_index.or(infer::get(start).map(|format| format.extension())).filter(is_packed)
}

/// The contents, and whether they were packed. `file` is where `raw` comes from, unless that is a pipe.
pub fn unpack(mut raw: impl BufRead + Send + 'static, file: Option<&File>) -> io::Result<(Box<dyn Read + Send>, bool)> {
    let contents: Box<dyn Read + Send> = match (format_of(raw.fill_buf()?), file) {
        (Some("gz"), _) => Box::new(flate2::bufread::MultiGzDecoder::new(raw)),
        (Some("bz2"), _) => Box::new(bzip2::bufread::MultiBzDecoder::new(raw)),
        (Some("zst"), _) => Box::new(zstd::Decoder::with_buffer(raw)?),
        (Some("zip"), Some(file)) => Box::new(Unzipped::start(file.try_clone()?)?),
        (Some("zip"), None) => return Err(io::Error::other("a zip archive cannot come through a pipe; name its file")),
        _ => return Ok((Box::new(raw), false)),
    };
    Ok((contents, true))
}

/// The name that the contents would have if they were unpacked.
pub fn unpacked_name(path: &Path) -> PathBuf {
    let member = || Some(members(&ZipArchive::new(File::open(path).ok()?).ok()?).ok()?.swap_remove(0).1);
    let is_packed = EXTENSIONS.iter().any(|extension| files::has_extension(path, extension));
    let in_archive = (files::has_extension(path, "zip") && path.is_file()).then(member).flatten();
    in_archive.unwrap_or_else(|| if is_packed { path.with_extension("") } else { path.to_owned() })
}

/// The numbers and names of the files to read, which are one or more.
fn members(archive: &ZipArchive<File>) -> io::Result<Vec<(usize, PathBuf)>> {
    // Folders end in a slash, and macOS adds hidden files.
    let is_real = |name: &str| name.rsplit('/').next().is_some_and(|last| !last.is_empty() && !last.starts_with('.'));
    let names = archive.file_names().enumerate().filter_map(|(number, name)| Some((number, name.ok()?)));
    let mut members = Vec::from_iter(names.filter(|it| is_real(&it.1)).map(|it| (it.0, PathBuf::from(&*it.1))));
    let has = |extension: &&str| members.iter().any(|(_, name)| files::has_extension(name, extension));
    match CHESS_EXTENSIONS.into_iter().find(has) {
        Some(extension) => members.retain(|(_, name)| files::has_extension(name, extension)),
        None if members.len() == 1 => {}
        None => {
            let cause = format!("is a zip archive of {} files, none of them PGN, EPD or CSV", members.len());
            return Err(io::Error::other(cause));
        }
    }
    Ok(members)
}

/// A member borrows its archive, so a thread owns both and passes the text on.
struct Unzipped {
    pipe: PipeReader,
    worker: Option<JoinHandle<io::Result<()>>>,
}

impl Unzipped {
    fn start(file: File) -> io::Result<Self> {
        let mut archive = ZipArchive::new(file)?;
        let (members, (pipe, mut writer)) = (members(&archive)?, io::pipe()?);
        let copy_all = move || {
            members.iter().enumerate().try_for_each(|(place, &(number, _))| {
                writer.write_all(if place == 0 { b"" } else { b"\n\n" })?;
                io::copy(&mut files::decode_text(archive.by_index(number)?), &mut writer).map(drop)
            })
        };
        Ok(Self { pipe, worker: Some(thread::Builder::new().spawn(copy_all)?) })
    }
}

impl Read for Unzipped {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.read(buffer)?;
        let finished = self.worker.take_if(|_| count == 0 && !buffer.is_empty());
        finished.map_or(Ok(()), |worker| worker.join().unwrap_or(Err(io::ErrorKind::InvalidData.into())))?;
        Ok(count)
    }
}

//! The one rule for outputs: claim a file before the work starts, and replace it only when the work is whole.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use same_file::Handle;

use super::{
    files::{self, FileError, InFile, STANDARD_INPUT},
    packing,
};

/// Enough of a file to tell what it holds.
const START_BYTES: u64 = 128 << 10;
const MAX_LINKS: usize = 40;

/// What an output holds. It takes the place of nothing else.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    /// Knows an earlier such file by its start.
    pub recognises: fn(&[u8]) -> bool,
    /// For a kind whose files users add their own work to: whether all of one is such.
    pub recognises_whole: fn(File) -> bool,
    /// Extensions that promise something else.
    pub misleading: &'static [&'static str],
}

impl Kind {
    /// For the files in a folder of our own.
    pub const ANY: Self = Self::new("anything", |_| true);

    pub const fn new(name: &'static str, recognises: fn(&[u8]) -> bool) -> Self {
        Self { name, recognises, recognises_whole: |_| true, misleading: &[] }
    }
}

/// Whether two paths lead to one file, be it by a link or by a redirection of standard input.
pub fn is_same_file(output: &Path, input: &Path) -> bool {
    // Opening a pipe to compare it would wait for its writer.
    let handle = |path: &Path| match path == STANDARD_INPUT {
        true => Handle::stdin().ok(),
        false => path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
    };
    std::path::absolute(output).ok() == std::path::absolute(input).ok()
        || handle(output).is_some_and(|output| Some(output) == handle(input))
}

/// Fails if writing to `path` would lose anything but an earlier output of this kind. Returns where its links lead.
pub fn check(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<PathBuf, FileError> {
    let refuse = |cause: &str| Err(FileError::new(path, cause));
    let cannot_be_file = path == STANDARD_INPUT || path.to_string_lossy().ends_with(std::path::is_separator);
    if cannot_be_file || path.file_name().is_none() || path.exists() && !path.is_file() {
        return refuse("is not a regular file");
    }
    if inputs.iter().any(|input| is_same_file(path, input)) {
        return refuse("is also an input, and would be lost");
    }
    let target = follow_links(path).in_file(path)?;
    [&target, &draft_of(&target)].into_iter().try_for_each(|file| require_free(file)).in_file(path)?;
    if let Ok(metadata) = target.metadata() {
        let mut start = Vec::new();
        File::open(&target).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).in_file(path)?;
        let is_such = || (kind.recognises)(&start) && File::open(&target).is_ok_and(kind.recognises_whole);
        if metadata.permissions().readonly() {
            return refuse("is read-only");
        } else if !start.is_empty() && !is_such() {
            return refuse(&format!("holds something other than {}, which would be lost", kind.name));
        }
    }
    match kind.misleading.iter().chain(&packing::EXTENSIONS).find(|it| files::has_extension(path, it)) {
        Some(extension) => refuse(&format!("would hold {}, so it cannot be named .{extension}", kind.name)),
        None => fs::create_dir_all(target.parent().unwrap_or(path)).in_file(path).map(|()| target),
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let target = std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last();
    target.filter(|target| !target.is_symlink()).ok_or_else(|| io::Error::other("is a link that leads in a circle"))
}

pub(super) fn draft_of(target: &Path) -> PathBuf {
    target.with_added_extension("vaquita-draft")
}

fn held() -> io::Error {
    io::Error::other("another process is writing to it")
}

/// Fails if another run holds the file, be it an output that grows or a draft.
pub(super) fn require_free(path: &Path) -> io::Result<()> {
    match path.is_file().then(|| File::open(path).map(|file| file.try_lock_shared())) {
        Some(Ok(Err(TryLockError::WouldBlock))) => Err(held()),
        _ => Ok(()),
    }
}

/// Holds the file until it is closed or the process dies. A file system without locks lets all runs through.
pub(super) fn hold(file: File, path: &Path) -> io::Result<File> {
    let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    // Its last holder may have removed it in the meantime.
    let is_there = Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?);
    if is_held || !is_there { Err(held()) } else { Ok(file) }
}

/// A file that is written beside its target, and holds the claim on it. It is removed unless it takes its place.
struct Draft {
    file: BufWriter<File>,
    path: Option<PathBuf>,
}

impl Draft {
    fn begin(target: &Path) -> io::Result<Self> {
        let path = draft_of(target);
        // A kill leaves one behind. It is never written through, since it could be a link.
        if let Some(Ok(left)) = path.is_file().then(|| File::open(&path)) {
            let _left = hold(left, &path)?;
            fs::remove_file(&path)?;
        }
        let file = match File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => return Err(held()),
            file => hold(file?, &path)?,
        };
        if let Ok(old) = target.metadata() {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), path: Some(path) })
    }

    fn rename_to(&mut self, target: &Path) -> io::Result<()> {
        self.file.flush()?;
        self.file.get_ref().sync_all()?;
        self.path.iter().try_for_each(|path| fs::rename(path, target))?;
        self.path = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

/// A claim on a file that is replaced as a whole, so that a crash leaves the old contents or the new.
pub struct Output {
    /// As the user named it.
    pub path: PathBuf,
    target: PathBuf,
    kind: Kind,
    draft: Draft,
    /// Of the target, when it was claimed.
    stamp: Option<(u64, SystemTime)>,
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Output {
    pub fn claim(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Self, FileError> {
        let target = check(path, kind, inputs)?;
        let draft = Draft::begin(&target).in_file(path)?;
        require_free(&target).in_file(path)?;
        Ok(Self { path: path.to_owned(), stamp: stamp_of(&target), target, kind, draft })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.draft.file.write_all(bytes).in_file(&self.path)
    }

    /// Whether an earlier output is there.
    pub fn would_replace(&self) -> bool {
        self.target.metadata().is_ok_and(|old| old.len() > 0)
    }

    pub fn commit(self) -> Result<(), FileError> {
        self.commit_if(true).map(drop)
    }

    /// An unfinished result replaces no earlier one, but gets `.partial` added to its name. Returns the name.
    pub fn commit_if(mut self, is_finished: bool) -> Result<PathBuf, FileError> {
        // Other programs do not know of the claim.
        let has_changed = self.would_replace() && stamp_of(&self.target) != self.stamp;
        let mut path = self.path.clone();
        if has_changed || !is_finished && self.would_replace() {
            path.add_extension("partial");
            self.target = check(&path, self.kind, &[])?;
        }
        self.draft.rename_to(&self.target).in_file(&path)?;
        let cause = format!("was changed during the run, so the result is in {}", path.display());
        if has_changed { Err(FileError::new(&self.path, cause)) } else { Ok(path) }
    }

    /// Replaces the file now, and keeps the claim for a later version.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let mut replace = || {
            // An attempt that failed may have left something.
            self.draft.file.rewind()?;
            self.draft.file.get_ref().set_len(0)?;
            self.draft.file.write_all(bytes)?;
            self.draft.rename_to(&self.target)?;
            Draft::begin(&self.target).map(|next| self.draft = next)
        };
        replace().in_file(&self.path)
    }
}

/// Claims, writes and commits at once.
pub fn write(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), FileError> {
    let mut output = Output::claim(path, kind, &[])?;
    output.write(bytes)?;
    output.commit()
}

//! The files of an evolve folder.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::record::Record;
use crate::{
    eval::{AuxiliaryNets, architecture::Head, container::MAX_FILE_BYTES, nnue::Network},
    sys::{
        append::AppendFile,
        files::{self, FileError, InFile},
        output::{self, Kind, Output},
        state::State,
    },
    train::checkpoint_beside,
};

const RECORD: &str = "state.json";
const DATA: &str = "data";
const LOCK: &str = "evolve.lock";

/// Whether a run has begun in this folder, which then has its own first net.
pub fn has_begun(root: &Path) -> bool {
    root.join(RECORD).exists()
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    output::write(path, Kind::ANY, bytes)
}

fn size_of_folder(path: &Path) -> u64 {
    let sizes = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => size_of_folder(&entry.path()),
        other => other.map_or(0, |metadata| metadata.len()),
    });
    sizes.sum()
}

pub struct Folder {
    root: PathBuf,
    pub record: Record,
    _lock: AppendFile,
}

impl Folder {
    /// A new folder starts from `start`, or from the classical evaluation without one. An old one ignores it.
    pub fn open(root: &Path, start: Option<&[u8]>, seed: u64) -> Result<Self, FileError> {
        let is_ours = has_begun(root) || root.join(LOCK).exists();
        if root.is_file() || !is_ours && fs::read_dir(root).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(FileError::new(root, "is not empty, and is not an evolve folder"));
        }
        let lock = AppendFile::claim(&root.join(LOCK), Kind::ANY, &[])?;
        let known = Record::read(&root.join(RECORD))?;
        let is_new = known.is_none();
        if is_new && root.join(DATA).exists() {
            let cause = format!("has games but no {RECORD}; start a new folder, with --net and --data from this one");
            return Err(FileError::new(root, cause));
        }
        let fresh = Record { from_scratch: start.is_none(), seed, ..Record::default() };
        let folder = Self { root: root.to_owned(), record: known.unwrap_or(fresh), _lock: lock };
        if let Some(net) = start.filter(|_| is_new) {
            write(&folder.net(0), net)?;
            for (head, file) in [(Head::Policy, AuxiliaryNets::POLICY_FILE), (Head::Length, AuxiliaryNets::LENGTH_FILE)]
            {
                write(&folder.auxiliary_net(head, 0), file)?;
                folder.publish_auxiliary_net(head, 0)?;
            }
        }
        folder.save()?;
        folder.publish()?;
        Ok(folder)
    }

    pub fn data(&self, generation: usize) -> PathBuf {
        self.root.join(DATA).join(format!("gen{generation:03}.bin"))
    }

    pub fn net(&self, generation: usize) -> PathBuf {
        self.root.join("nets").join(format!("gen{generation:03}.nnue"))
    }

    pub fn auxiliary_net(&self, head: Head, generation: usize) -> PathBuf {
        self.root.join("nets").join(format!("gen{generation:03}-{}.nnue", head.name()))
    }

    pub fn publish_auxiliary_net(&self, head: Head, generation: usize) -> Result<(), FileError> {
        let net = files::read_bounded(&self.auxiliary_net(head, generation), MAX_FILE_BYTES)?;
        write(&self.root.join(format!("{}.nnue", head.name())), &net)
    }

    pub fn gate(&self, generation: usize) -> PathBuf {
        self.root.join("gates").join(format!("gen{generation:03}.pgn"))
    }

    pub fn rating_match(&self, generation: usize) -> PathBuf {
        self.root.join("gates").join(format!("gen{generation:03}-rating.pgn"))
    }

    /// `None` for the classical evaluation.
    pub fn net_if_any(&self, generation: usize) -> Option<PathBuf> {
        (generation > 0 || !self.record.from_scratch).then(|| self.net(generation))
    }

    pub fn network(&self, generation: usize) -> Result<Option<Arc<Network>>, FileError> {
        self.net_if_any(generation).as_deref().map(Network::load).transpose()
    }

    /// Deletes the oldest games that the best net has learnt from, with their generations' checkpoints and matches,
    /// until the folder is within `bytes` or none is left.
    pub fn shrink_to(&self, bytes: u64) -> Result<(), FileError> {
        let mut size = size_of_folder(&self.root);
        let best = self.record.best();
        let leftovers = (1..=best).flat_map(|number| {
            let nets =
                [self.net(number), self.auxiliary_net(Head::Policy, number), self.auxiliary_net(Head::Length, number)];
            // The best net's checkpoint is more exact than its file, and the next generation starts from it.
            let checkpoints = nets.map(|net| checkpoint_beside(&net)).into_iter().skip(usize::from(number == best));
            checkpoints.chain([self.gate(number), self.rating_match(number), self.data(number)])
        });
        for path in leftovers {
            if let Some(metadata) = path.metadata().ok().filter(|_| size > bytes) {
                fs::remove_file(&path).in_file(&path)?;
                size = size.saturating_sub(metadata.len());
            }
        }
        Ok(())
    }

    pub fn save(&self) -> Result<(), FileError> {
        self.record.save(&mut Output::claim(&self.root.join(RECORD), Kind::ANY, &[])?)
    }

    /// Brings the best net, the table and the plot into line with the record. Returns the failures that do not end
    /// the run, as when a spreadsheet on Windows holds the table.
    pub fn publish(&self) -> Result<Vec<FileError>, FileError> {
        if let Some(best) = self.net_if_any(self.record.best()) {
            write(&self.root.join("best.nnue"), &files::read_bounded(&best, MAX_FILE_BYTES)?)?;
        }
        let plot = self.record.plot().in_file(&self.root)?;
        let reports = [("generations.csv", self.record.table()), ("elo.svg", plot)];
        Ok(reports.iter().filter_map(|(name, text)| write(&self.root.join(name), text.as_bytes()).err()).collect())
    }
}

//! Training a net on self-play games.

mod checkpoint;
mod dataset;
#[cfg(fuzzing)]
pub mod fuzz;
mod import;
mod layout;
mod matrix;
mod optimiser;
mod outputs;
mod parameters;
mod piles;
mod recipe;
mod run;
mod start;
mod tasks;
#[cfg(test)]
mod tests;
mod trainer;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use checkpoint::EpochLog;
pub use outputs::checkpoint_beside;
pub use recipe::{Choices, Recipe, USUAL_LEARNT};
pub use run::{Event, run};
pub use tasks::{Appraisal, Objective};

use crate::{
    eval::{
        architecture::{Head, KingBuckets},
        container::{self, Kind, MAX_FILE_BYTES},
        nnue::{Network, Weights, Width},
    },
    sys::{
        files::{self, FileError, InFile},
        output,
    },
};

pub const USUAL_BUFFER_MB: usize = 512;

#[derive(Clone, Debug)]
pub struct Settings {
    pub head: Head,
    pub data: Vec<PathBuf>,
    pub max_positions: u64,
    /// `None` for the width of `resume`, or the default without one.
    pub width: Option<Width>,
    /// `None` for those of `resume`, or for none without it.
    pub king_buckets: Option<KingBuckets>,
    pub recipe: Recipe,
    pub choices: Choices,
    /// Only the evaluation has one.
    pub objective: Objective,
    pub threads: usize,
    /// For the positions that are shuffled together.
    pub buffer_megabytes: usize,
    pub seed: u64,
    /// A checkpoint, a quantised net, or `embedded`.
    pub resume: Option<PathBuf>,
    /// The net that [`Recipe::Continue`] rehearses, if not that of `resume`. It must not have learnt from `data`.
    pub rehearse: Option<PathBuf>,
    /// The positions that it has learnt from, in place of what its file records.
    pub learnt: Option<u64>,
    pub out: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error("the data holds no {} to train on", ["position", "game with moves", "game that was played to the end"][*.0 as usize])]
    NoPositions(Head),
    #[error("cannot resume a net of width {have} at the smaller width {wanted}")]
    Narrower { have: Width, wanted: Width },
    #[error("the net has other king buckets already, which cannot be changed")]
    OtherBuckets,
    #[error("recipes and king buckets are only for the evaluation, not for the policy or the game length")]
    OnlyForEvaluation,
    #[error("this recipe needs a net to continue from: resume=NET, or resume=embedded")]
    NothingToContinue,
    #[error("recipe=attacks leaves the NNUE as it is, so it cannot change hidden, buckets or decay")]
    FrozenNnue,
    #[error("training diverged in epoch {epoch} (loss {loss:.4}), which was not saved; try a lower learning rate")]
    Diverged { epoch: u64, loss: f64 },
    #[error("cannot allocate the shuffle buffer: {0}")]
    Memory(io::Error),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Names a net of any kind, with its width and checksum.
pub fn title(net: &Path) -> Result<String, FileError> {
    let file = files::read_bounded(net, MAX_FILE_BYTES)?;
    Ok(container::open(&file, Kind::Network).in_file(net)?.title(&net.to_string_lossy()))
}

/// Writes the net of a checkpoint: the same bytes that training wrote beside it.
pub fn export(checkpoint: &Path, net: &Path) -> Result<(), FileError> {
    let parameters = checkpoint::Checkpoint::read(checkpoint)?.parameters;
    output::write(net, outputs::net_kind(parameters.layout.head), &parameters.to_net_file())
}

/// Writes the net of a `quantised.bin` from bullet, and returns the reason if it does not seem to be in our layout.
pub fn export_from_bullet(
    quantised: &Path,
    king_buckets: KingBuckets,
    net: &Path,
) -> Result<Option<String>, FileError> {
    let file =
        import::from_bullet(&files::read_bounded(quantised, MAX_FILE_BYTES)?, king_buckets).in_file(quantised)?;
    output::write(net, outputs::net_kind(Head::Evaluation), &file)?;
    Ok(import::implausibility(&*Network::from_file("", &file).in_file(net)?, &Weights::from_file(&file).in_file(net)?))
}

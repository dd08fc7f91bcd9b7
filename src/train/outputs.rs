//! The files that a training run writes.

use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, EpochLog};
use crate::{
    data::Reader,
    eval::{
        architecture::Head,
        container::{self, Kind},
    },
    plot::{self, Series},
    sys::files::{self, FileError, InFile, Replacement},
};

pub struct Outputs {
    pub net: PathBuf,
    pub checkpoint: PathBuf,
    log: PathBuf,
    plot: PathBuf,
}

impl Outputs {
    pub fn beside(net: &Path) -> Self {
        let with = |extension| net.with_added_extension(extension);
        Self { net: net.to_owned(), checkpoint: with("f32"), log: with("csv"), plot: with("svg") }
    }

    /// Fails now if saving would fail later, or would replace one of the `inputs` or a file of another kind.
    pub fn check(&self, head: Head, inputs: &[PathBuf]) -> Result<(), FileError> {
        for path in [&self.net, &self.checkpoint, &self.log, &self.plot] {
            files::require_distinct(path, inputs)?;
            Replacement::begin(path)?;
        }
        require_replaceable(&self.net, head)?;
        let holds_games = |path: &Path| {
            path.is_file() && Reader::open(path).is_ok_and(|mut reader| matches!(reader.next_game(), Ok(Some(_))))
        };
        match [&self.checkpoint, &self.log, &self.plot].into_iter().find(|path| holds_games(path)) {
            Some(path) => Err(FileError::new(path, "holds training games, which would be lost")),
            None => Ok(()),
        }
    }

    /// Fails if a run that starts now would replace the progress of an interrupted one with the same plan.
    pub fn spare_unfinished_run(&self, plan: u64, epochs: u64) -> Result<(), FileError> {
        if Checkpoint::read(&self.checkpoint).is_ok_and(|old| old.is_midway(plan, epochs)) {
            let cause = format!(
                "holds an unfinished run with these settings; carry on with resume={}, or delete it",
                self.checkpoint.display()
            );
            return Err(FileError::new(&self.checkpoint, cause));
        }
        Ok(())
    }

    /// The checkpoint goes last, so that a run which it calls finished has all of its files.
    pub fn save(&self, checkpoint: &Checkpoint) -> Result<(), FileError> {
        let epochs = &checkpoint.finished_epochs;
        files::write_atomically(&self.net, &checkpoint.parameters.to_net_file())?;
        files::write_atomically(&self.log, log(epochs).as_bytes())?;
        files::write_atomically(&self.plot, loss_plot(epochs).in_file(&self.plot)?.as_bytes())?;
        files::write_atomically(&self.checkpoint, &checkpoint.to_file())
    }
}

/// A slip in `out` must cost nothing but an earlier net of the same head.
pub fn require_replaceable(net: &Path, head: Head) -> Result<(), FileError> {
    files::require_empty_or(net, head.describe(), |old| container::is_of(old, Kind::Network, head))
}

fn log(epochs: &[EpochLog]) -> String {
    let rows = epochs.iter().zip(1..).map(|(log, epoch)| {
        let validation =
            if log.validation_loss.is_nan() { String::new() } else { format!("{:.7}", log.validation_loss) };
        format!("{epoch},{:.7},{validation},{:.7}\n", log.training_loss, log.learning_rate)
    });
    std::iter::once("epoch,training_loss,validation_loss,learning_rate\n".to_owned()).chain(rows).collect()
}

fn loss_plot(epochs: &[EpochLog]) -> Result<String, plot::PlotError> {
    let series = |name, loss: fn(&EpochLog) -> f64| Series {
        name,
        points: epochs
            .iter()
            .zip(1..)
            .map(|(log, epoch)| plot::Point { x: f64::from(epoch), y: loss(log), error: 0.0 })
            .collect(),
    };
    plot::svg(
        "Epoch",
        "Loss",
        &[series("training", |log| log.training_loss), series("validation", |log| log.validation_loss)],
    )
}

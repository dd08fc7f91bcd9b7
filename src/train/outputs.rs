//! The files that a training run writes.

use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, EpochLog};
use crate::{
    eval::{
        architecture::Head,
        container::{self, MAX_FILE_BYTES},
    },
    plot::{self, Series},
    sys::{
        files::{self, FileError, InFile},
        output::{self, Kind, Output},
    },
};

const CHECKPOINT: Kind = Kind::new("a training checkpoint", |start| {
    Head::ALL.into_iter().any(|head| container::is_of(start, container::Kind::Checkpoint, head))
});
const LOG: Kind = Kind::new("a training log", |start| files::contains(start, "training_loss"));
const PLOT: Kind = Kind::new("a plot", |start| start.starts_with(b"<svg"));

/// A slip in `out` must cost nothing but an earlier net of the same head.
pub fn net_kind(head: Head) -> Kind {
    fn is_net<const HEAD: usize>(start: &[u8]) -> bool {
        container::is_of(start, container::Kind::Network, Head::ALL[HEAD])
    }
    Kind::new(head.describe(), [is_net::<0>, is_net::<1>, is_net::<2>][head as usize])
}

pub fn checkpoint_beside(net: &Path) -> PathBuf {
    net.with_added_extension("f32")
}

pub struct Outputs {
    net: Output,
    checkpoint: Output,
    log: Output,
    plot: Output,
    /// The net is that of an earlier run, and stays until this one has finished.
    spares_net: bool,
    /// The checkpoint is that of an earlier run, and has not been set aside yet.
    spares_checkpoint: bool,
}

impl Outputs {
    pub fn claim(net: &Path, head: Head, inputs: &[PathBuf]) -> Result<Self, FileError> {
        let inputs = Vec::from_iter(inputs.iter().map(PathBuf::as_path));
        Ok(Self {
            net: Output::claim(net, net_kind(head), &inputs)?,
            checkpoint: Output::claim(&checkpoint_beside(net), CHECKPOINT, &inputs)?,
            log: Output::claim(&net.with_added_extension("csv"), LOG, &inputs)?,
            plot: Output::claim(&net.with_added_extension("svg"), PLOT, &inputs)?,
            spares_net: false,
            spares_checkpoint: false,
        })
    }

    /// Finds out which files are an earlier run's. Fails if they are the progress of one with the same plan.
    pub fn begin(&mut self, state: &Checkpoint, epochs: u64) -> Result<(), FileError> {
        let (path, is_new) = (&self.checkpoint.path, state.cursor.step == 0);
        if is_new && Checkpoint::read(path).is_ok_and(|old| old.is_midway(state.cursor.plan, epochs)) {
            let advice = format!("carry on with resume={}, or delete it", path.display());
            return Err(FileError::new(path, format!("holds an unfinished run with these settings; {advice}")));
        }
        let is_own =
            || files::read_bounded(&self.net.path, MAX_FILE_BYTES).ok() == Some(state.parameters.to_net_file());
        self.spares_net = self.net.would_replace() && (is_new || !is_own());
        self.spares_checkpoint = is_new && self.checkpoint.would_replace();
        Ok(())
    }

    /// The checkpoint goes last, so that a run which it calls finished has its net. Returns the failures that do not
    /// end the run, as when a spreadsheet on Windows holds the log.
    pub fn save(&mut self, state: &Checkpoint, is_finished: bool) -> Result<Vec<FileError>, FileError> {
        if is_finished || !self.spares_net {
            self.net.replace(&state.parameters.to_net_file())?;
        }
        let plot = loss_plot(&state.finished_epochs).in_file(&self.plot.path)?;
        let reports = [self.log.replace(log(&state.finished_epochs).as_bytes()), self.plot.replace(plot.as_bytes())];
        let set_aside = self.checkpoint.path.with_added_extension("previous");
        if std::mem::take(&mut self.spares_checkpoint) && !is_finished && !set_aside.exists() {
            output::write(&set_aside, CHECKPOINT, &files::read_bounded(&self.checkpoint.path, MAX_FILE_BYTES)?)?;
        }
        self.checkpoint.replace(&state.to_file())?;
        if is_finished && output::check(&set_aside, CHECKPOINT, &[]).is_ok() {
            let _ = std::fs::remove_file(set_aside);
        }
        Ok(reports.into_iter().filter_map(Result::err).collect())
    }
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

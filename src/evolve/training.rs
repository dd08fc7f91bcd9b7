//! What the training of every net in a folder has in common.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    path::PathBuf,
};

use super::{
    Evolution, EvolveError,
    recipe::{self, Schedule},
};
use crate::{eval::container::Head, train};

impl Evolution<'_, '_> {
    /// The files to train on and their positions, given the positions of each file from the oldest.
    pub(super) fn recent_data(&self, counts: &[u64]) -> (Vec<PathBuf>, u64) {
        let paths = self.settings.data.iter().cloned().chain((1..).map(|number| self.folder.data(number)));
        let outdated = recipe::outdated_files(counts);
        // Old data may have been deleted to make room.
        (
            paths.take(counts.len()).skip(outdated).filter(|path| path.exists()).collect(),
            counts[outdated..].iter().sum(),
        )
    }

    pub(super) fn training_settings(&self, data: Vec<PathBuf>, schedule: Schedule, out: PathBuf) -> train::Settings {
        train::Settings {
            head: Head::Evaluation,
            data,
            max_positions: u64::MAX,
            width: None,
            epochs: schedule.epochs,
            batch: recipe::BATCH,
            learning_rate: schedule.learning_rate,
            weight_decay: schedule.weight_decay,
            objective: recipe::OBJECTIVE,
            threads: self.settings.threads,
            buffer_megabytes: train::USUAL_BUFFER_MB,
            seed: self.seed(),
            resume: None,
            out,
        }
    }

    pub(super) fn run_training(
        &mut self,
        settings: &train::Settings,
        task: &'static str,
    ) -> Result<ControlFlow<()>, EvolveError> {
        let mut failure = None;
        let flow = train::run(settings, &mut |event| match event {
            train::Event::Batch { done, .. } => self.tick(task, done).unwrap_or_else(|error| {
                failure = Some(error);
                Break(())
            }),
            _ => Continue(()),
        })?;
        Ok(failure.map_or(Ok(flow), Err)?)
    }
}

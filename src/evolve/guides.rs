//! After a promotion, the policy and the game length learn from the games that led to it.

use super::{Evolution, EvolveError, folder::Stage, recipe};
use crate::{
    eval::container::Head,
    train::{self, Outputs, TrainError},
};

impl Evolution<'_, '_> {
    pub(super) fn train_guide(&mut self, head: Head, next: Stage) -> Result<(), EvolveError> {
        let generation = self.folder.record.best();
        let (data, positions) = self.recent_data(&self.earlier_positions());
        let out = self.folder.guide(head, generation);
        let earlier = (0..generation).rev().map(|number| self.folder.guide(head, number));
        let resume = [Outputs::beside(&out).checkpoint].into_iter().chain(earlier).find(|path| path.exists());
        let schedule = recipe::Schedule::for_guide(positions, resume.is_some());
        let settings = train::Settings { head, resume, ..self.training_settings(data, schedule, out) };
        match self.run_training(&settings, if head == Head::Policy { "policy" } else { "game length" }) {
            Ok(flow) if flow.is_break() => return Ok(()),
            Ok(_) => self.folder.publish_guide(head, generation)?,
            // A small generation may have no game that was played to the end.
            Err(EvolveError::Train(TrainError::NoPositions(_))) => {}
            Err(error) => return Err(error),
        }
        self.folder.record.stage = next;
        Ok(())
    }
}

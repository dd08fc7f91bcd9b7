//! Training a generation's nets.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    path::PathBuf,
};

use super::{Evolution, EvolveError, recipe, record::Stage};
use crate::{
    eval::architecture::Head,
    train::{self, Choices, Recipe, TrainError, checkpoint_beside},
};

impl Evolution<'_, '_> {
    pub(super) fn train(&mut self, positions: u64) -> Result<(), EvolveError> {
        let (number, best) = (self.folder.record.current(), self.folder.record.best());
        let (first, data) = self.games_at_hand(number, positions);
        // The net that came before those games stands for all earlier ones.
        let rehearsed = self.folder.record.best_before(first);
        let rehearse = self.folder.net_if_any(rehearsed);
        let (out, best_net) = (self.folder.net(number), self.folder.net_if_any(best));
        let checkpoint_of = |net: &PathBuf| Some(checkpoint_beside(net)).filter(|path| path.exists());
        let best_width = self.folder.network(best)?.map(|network| network.width());
        let least_width = (self.settings.width).or(self
            .folder
            .record
            .from_scratch
            .then_some(recipe::least_width(self.learnt(best)?)));
        let unfinished = checkpoint_of(&out);
        let settings = train::Settings {
            width: least_width.max(best_width).filter(|_| unfinished.is_none()),
            king_buckets: self.settings.king_buckets.filter(|_| unfinished.is_none()),
            recipe: if rehearse.is_some() { Recipe::Continue } else { Recipe::Fresh },
            resume: unfinished.or_else(|| checkpoint_of(best_net.as_ref()?)).or(best_net),
            rehearse,
            learnt: Some(self.learnt(rehearsed)?),
            ..self.training_settings(data, out)
        };
        if self.run_training(&settings, "training")?.is_continue() {
            self.folder.record.stage =
                Stage::Gating { positions, challenger_nodes: self.nodes_for_equal_time(number, best)? };
        }
        Ok(())
    }

    /// After a promotion, the policy and the game length learn from the games that led to it.
    pub(super) fn train_auxiliary_net(&mut self, head: Head, next: Stage) -> Result<(), EvolveError> {
        let generation = self.folder.record.best();
        let (data, positions) = self.games_of(generation, 0);
        let out = self.folder.auxiliary_net(head, generation);
        let earlier = (0..generation).rev().map(|number| self.folder.auxiliary_net(head, number));
        let resume = [checkpoint_beside(&out)].into_iter().chain(earlier).find(|path| path.exists());
        let choices = recipe::for_auxiliary_net(positions, resume.is_some());
        let settings = train::Settings { head, choices, resume, ..self.training_settings(data, out) };
        match self.run_training(&settings, if head == Head::Policy { "policy" } else { "game length" }) {
            Ok(flow) if flow.is_break() => return Ok(()),
            Ok(_) => self.folder.publish_auxiliary_net(head, generation)?,
            // A small generation may have no game that was played to the end.
            Err(EvolveError::Train(TrainError::NoPositions(_))) => {}
            Err(error) => return Err(error),
        }
        self.folder.record.stage = next;
        Ok(())
    }

    /// A generation's files that still exist, and its positions. The record does not have the current one's yet.
    fn games_of(&self, number: usize, current_positions: u64) -> (Vec<PathBuf>, u64) {
        let own =
            self.folder.record.generations.get(number.wrapping_sub(1)).map_or(current_positions, |it| it.positions);
        let own = Some((self.folder.data(number), own)).filter(|(path, _)| path.exists());
        let (paths, positions): (Vec<_>, Vec<_>) =
            self.given_to(number).map(|given| (given.path.clone(), given.positions)).chain(own).unzip();
        (paths, positions.iter().sum())
    }

    /// The oldest generation to train on, and the files from it on. All must be whole, or the net would forget the rest.
    fn games_at_hand(&self, current: usize, positions: u64) -> (usize, Vec<PathBuf>) {
        let is_whole = |&number: &usize| {
            let rehearsed = self.folder.net_if_any(self.folder.record.best_before(number));
            number == current
                || self.folder.data(number).exists()
                    && self.files_not_given().all(|file| file.generation != number)
                    && rehearsed.is_none_or(|net| net.exists())
        };
        let mut newest_first: Vec<_> =
            (1..=current).rev().take_while(is_whole).map(|number| self.games_of(number, positions)).collect();
        newest_first.truncate(recipe::generations_at_hand(newest_first.iter().map(|(_, positions)| *positions)));
        (current + 1 - newest_first.len(), newest_first.into_iter().rev().flat_map(|(paths, _)| paths).collect())
    }

    fn training_settings(&self, data: Vec<PathBuf>, out: PathBuf) -> train::Settings {
        train::Settings {
            head: Head::Evaluation,
            data,
            max_positions: u64::MAX,
            width: None,
            king_buckets: None,
            recipe: Recipe::Plain,
            choices: Choices::default(),
            objective: Recipe::Continue.objective(),
            threads: self.settings.threads,
            buffer_megabytes: train::USUAL_BUFFER_MB,
            seed: self.seed(),
            resume: None,
            rehearse: None,
            learnt: None,
            out,
        }
    }

    fn run_training(&mut self, settings: &train::Settings, task: &'static str) -> Result<ControlFlow<()>, EvolveError> {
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

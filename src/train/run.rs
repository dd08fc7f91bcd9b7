//! A training run: its start or resumption, and its epochs.

use std::ops::ControlFlow;

use super::{
    Settings, TrainError,
    checkpoint::EpochLog,
    dataset::{self, Dataset},
    optimiser::{LearningRate, scheduled_rate},
    outputs::Outputs,
    piles::Piles,
    recipe::{Recipe, Schedule},
    start::Start,
    tasks::{Appraisal, EvaluationTask, LengthTask, PolicyTask, Task},
    trainer::Trainer,
};
use crate::{
    eval::{architecture::Head, nnue::Width},
    sys::{
        self,
        files::{FileError, InFile},
        memory::LargeSlice,
        random::derive_seed,
    },
};

/// An epoch this much worse than both a net of zeroes and the run's start has diverged.
const DIVERGED_LOSS_RATIO: f64 = 1.5;

pub enum Event<'a> {
    /// A file ends in part of a game, which is left out.
    TornFile(&'a FileError),
    /// The log or the plot could not be replaced. The next epoch tries again.
    ReportNotSaved(&'a FileError),
    /// `continued_at` is the share of the run that a checkpoint had already done.
    Started { width: Width, schedule: Schedule, positions: usize, held_out: usize, continued_at: Option<f64> },
    /// `done` is the share of the whole run.
    Batch { positions: usize, done: f64 },
    /// The epoch, counted from 1, has been saved.
    Epoch(u64, &'a EpochLog),
    /// How the finished net does on the games that were held out.
    Appraised(Appraisal),
}

type Watch<'w> = dyn FnMut(Event<'_>) -> ControlFlow<()> + Send + 'w;

/// Trains until the last epoch, or until `watch` breaks at a batch. Either way the run is saved.
pub fn run(settings: &Settings, watch: &mut Watch<'_>) -> Result<ControlFlow<()>, TrainError> {
    let start = Start::read(settings)?;
    match settings.head {
        Head::Evaluation => {
            let is_nnue_frozen = settings.recipe == Recipe::Attacks;
            let task = EvaluationTask { objective: settings.objective, layout: start.layout, is_nnue_frozen };
            run_task(task, start, settings, watch)
        }
        Head::Policy => run_task(PolicyTask, start, settings, watch),
        Head::Length => run_task(LengthTask, start, settings, watch),
    }
}

fn run_task<T: Task>(
    task: T,
    start: Start,
    settings: &Settings,
    watch: &mut Watch<'_>,
) -> Result<ControlFlow<()>, TrainError> {
    let pool = sys::thread_pool(settings.threads)?;
    let mut dataset = pool.install(|| Dataset::index(&settings.data, settings.max_positions, task))?;
    for torn in &dataset.torn_files {
        let _ = watch(Event::TornFile(torn));
    }
    if dataset.examples() == 0 {
        return Err(TrainError::NoPositions(settings.head));
    }
    let mut outputs = Outputs::claim(&settings.out, settings.head, &settings.data)?;
    let (state, schedule) = start.begin(settings, &mut dataset);
    outputs.begin(&state, schedule.epochs)?;

    let capacity = (settings.buffer_megabytes << 20) / size_of::<T::Example>();
    let buffer_len = dataset.examples().min(capacity + dataset.largest_run());
    let mut buffer = LargeSlice::zeroed(buffer_len).map_err(TrainError::Memory)?;
    let trainer = Trainer::new(state, task, settings.threads);
    let mut run = Run { trainer, task, settings, schedule, dataset, capacity, starting_loss: None, outputs, watch };
    pool.install(|| run.train(&mut buffer))
}

struct Run<'a, 'w, T: Task> {
    task: T,
    settings: &'a Settings,
    schedule: Schedule,
    dataset: Dataset<T>,
    trainer: Trainer<T>,
    capacity: usize,
    /// The mean loss up to the first batch. A net can be poor on new data before any step is taken.
    starting_loss: Option<f64>,
    outputs: Outputs,
    watch: &'a mut Watch<'w>,
}

impl<T: Task> Run<'_, '_, T> {
    fn epochs_finished(&self) -> u64 {
        self.trainer.state.finished_epochs.len() as u64
    }

    fn share_done(&self) -> f64 {
        let within_epoch = self.trainer.state.cursor.loss.examples as f64 / self.dataset.examples() as f64;
        (self.epochs_finished() as f64 + within_epoch) / self.schedule.epochs as f64
    }

    fn rate(&self) -> f32 {
        let steps = self.schedule.epochs * self.dataset.examples().div_ceil(self.schedule.batch) as u64;
        scheduled_rate(self.schedule.learning_rate, self.trainer.state.cursor.step, steps)
    }

    fn has_diverged(&self) -> bool {
        let (state, loss) = (&self.trainer.state, self.trainer.state.cursor.loss);
        let to_beat = (loss.sum_if_blank / loss.examples as f64).max(self.starting_loss.unwrap_or_default());
        state.parameters.matrix.values().iter().any(|value| !value.is_finite())
            || loss.sum.is_nan()
            || loss.mean() > DIVERGED_LOSS_RATIO * to_beat + 0.01
    }

    fn train(&mut self, buffer: &mut [T::Example]) -> Result<ControlFlow<()>, TrainError> {
        let continued_at = (self.trainer.state.cursor.step > 0).then(|| self.share_done());
        let (positions, held_out) = (self.dataset.positions(), self.dataset.validation.len());
        let _ = (self.watch)(Event::Started {
            width: self.trainer.state.width(),
            schedule: self.schedule,
            positions,
            held_out,
            continued_at,
        });
        while self.epochs_finished() < self.schedule.epochs {
            let flow = self.train_epoch(buffer)?;
            let (epoch, loss) = (self.epochs_finished() + 1, self.trainer.state.cursor.loss);
            if self.has_diverged() {
                return Err(TrainError::Diverged { epoch, loss: loss.mean() });
            }
            if flow.is_break() {
                self.save()?;
                return Ok(flow);
            }
            let validation_loss = self.trainer.assess(&self.dataset.validation).mean();
            let log = EpochLog { training_loss: loss.mean(), validation_loss, learning_rate: self.rate().into() };
            self.trainer.state.finished_epochs.push(log);
            self.trainer.state.cursor.loss = Default::default();
            if epoch == self.schedule.epochs {
                self.trainer.state.rehearsed_net.clear();
            }
            self.save()?;
            let _ = (self.watch)(Event::Epoch(epoch, &log));
        }
        if !self.dataset.validation.is_empty() {
            self.appraise(buffer)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn save(&mut self) -> Result<(), FileError> {
        let is_finished = self.epochs_finished() == self.schedule.epochs;
        for failure in self.outputs.save(&self.trainer.state, is_finished)? {
            let _ = (self.watch)(Event::ReportNotSaved(&failure));
        }
        Ok(())
    }

    fn appraise(&mut self, seen: &[T::Example]) -> Result<(), FileError> {
        let (net, held_out) = (self.trainer.state.parameters.to_net_file(), &self.dataset.validation);
        if let Some(appraisal) = self.task.appraise(&net, seen, held_out).in_file(&self.settings.out)? {
            let _ = (self.watch)(Event::Appraised(appraisal));
        }
        Ok(())
    }

    /// The order depends only on the seed and the epoch, so a resumed run can skip what it has seen.
    fn train_epoch(&mut self, buffer: &mut [T::Example]) -> Result<ControlFlow<()>, TrainError> {
        let mut random = fastrand::Rng::with_seed(derive_seed(self.settings.seed, self.epochs_finished()));
        let mut to_skip = self.trainer.state.cursor.loss.examples as usize;
        let rehearsed_share = self.schedule.rehearsal_in(self.epochs_finished());
        let bucketed_weights = self.trainer.state.parameters.bucketed_weights();
        for load in self.dataset.deal(self.capacity, &mut random) {
            let (size, mut shuffler) = (dataset::count(&load), random.fork());
            let first = to_skip.min(size);
            to_skip -= first;
            if first == size {
                continue;
            }
            self.dataset.load(&load, &mut buffer[..size], rehearsed_share, shuffler.clone())?;
            let piles = Piles::shuffled(&mut buffer[..size], self.settings.threads, &mut shuffler);
            for start in (first..size).step_by(self.schedule.batch) {
                let (end, rate) = (size.min(start + self.schedule.batch), self.rate());
                let rate = LearningRate { rate, weight_decay: self.schedule.weight_decay, bucketed_weights };
                self.trainer.learn(&piles.batch(start..end), rate, self.share_done() >= self.schedule.rounding_from);
                self.starting_loss.get_or_insert(self.trainer.state.cursor.loss.mean());
                let done = self.share_done();
                if (self.watch)(Event::Batch { positions: end - start, done }).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

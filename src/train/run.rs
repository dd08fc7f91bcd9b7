//! A training run: its start or resumption, and its epochs.

use std::{ops::ControlFlow, path::Path};

use super::{
    Outputs, Settings, TrainError,
    checkpoint::{Checkpoint, EpochLog},
    dataset::{self, Dataset},
    layout::Layout,
    optimiser::{Pace, scheduled_rate},
    parameters::Parameters,
    piles::Piles,
    tasks::{Appraisal, LengthTask, PolicyTask, Task},
    trainer::Trainer,
};
use crate::{
    eval::{container::Head, nnue::Width},
    sys::{
        self,
        files::{FileError, InFile},
        memory::LargeSlice,
        random::derive_seed,
    },
};

/// An epoch this much worse than a net of zeroes has diverged.
const DIVERGED_LOSS_RATIO: f64 = 1.5;

pub enum Event<'a> {
    /// A file ends in part of a game, which is left out.
    TornFile(&'a FileError),
    /// `continued_at` is the share of the run that a checkpoint had already done.
    Started { width: Width, positions: usize, held_out: usize, continued_at: Option<f64> },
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
    match settings.head {
        Head::Evaluation => run_task(settings.objective, settings, watch),
        Head::Policy => run_task(PolicyTask, settings, watch),
        Head::Length => run_task(LengthTask, settings, watch),
    }
}

fn run_task<T: Task>(task: T, settings: &Settings, watch: &mut Watch<'_>) -> Result<ControlFlow<()>, TrainError> {
    let outputs = Outputs::beside(&settings.out);
    let resumed = settings.resume.as_deref().map(|path| read_start(path, settings.head)).transpose()?;
    let width = choose_width(settings, resumed.as_ref())?;
    let pool = sys::thread_pool(settings.threads)?;
    let dataset = pool.install(|| Dataset::index(&settings.data, settings.max_positions, task))?;
    for torn in &dataset.torn_files {
        let _ = watch(Event::TornFile(torn));
    }
    if dataset.examples() == 0 {
        return Err(TrainError::NoPositions(settings.head));
    }
    outputs.check(settings.head, &settings.data)?;
    let state = first_state(settings, &dataset, width, resumed);
    if state.cursor.step == 0 {
        outputs.spare_unfinished_run(state.cursor.plan, settings.epochs)?;
    }

    let capacity = (settings.buffer_megabytes << 20) / size_of::<T::Example>();
    let buffer_len = dataset.examples().min(capacity + dataset.largest_run());
    let mut buffer = LargeSlice::zeroed(buffer_len).map_err(TrainError::Memory)?;
    let mut run =
        Run { trainer: Trainer::new(state, task, settings.threads), task, settings, dataset, capacity, outputs, watch };
    pool.install(|| run.train(&mut buffer))
}

fn read_start(path: &Path, head: Head) -> Result<Checkpoint, FileError> {
    let checkpoint = Checkpoint::read_or_dequantise(path)?;
    checkpoint.parameters.layout.0.require(head).in_file(path)?;
    Ok(checkpoint)
}

fn choose_width(settings: &Settings, resumed: Option<&Checkpoint>) -> Result<Width, TrainError> {
    match (settings.width, resumed.map(Checkpoint::width)) {
        (Some(wanted), Some(have)) if wanted < have => Err(TrainError::Narrower { have, wanted }),
        (wanted, have) => Ok(wanted.or(have).unwrap_or(Width::usual(Layout(settings.head).shape()))),
    }
}

fn first_state(
    settings: &Settings,
    dataset: &Dataset<impl Task>,
    width: Width,
    resumed: Option<Checkpoint>,
) -> Checkpoint {
    let facts = [
        dataset.checksum,
        dataset.examples() as u64,
        width.get() as u64,
        settings.epochs,
        settings.batch as u64,
        settings.learning_rate.to_bits(),
        settings.weight_decay.to_bits().into(),
        settings.objective.lambda.to_bits().into(),
        settings.objective.scale.to_bits().into(),
        settings.objective.lookahead.into(),
        settings.buffer_megabytes as u64,
    ];
    let plan = facts.into_iter().fold(settings.seed, derive_seed);
    let mut random = fastrand::Rng::with_seed(settings.seed);
    match resumed {
        Some(checkpoint) if checkpoint.is_midway(plan, settings.epochs) => checkpoint,
        Some(checkpoint) => Checkpoint::starting_from(checkpoint.parameters.widened(width, &mut random), plan),
        None => Checkpoint::starting_from(Parameters::random(Layout(settings.head), width, &mut random), plan),
    }
}

struct Run<'a, 'w, T: Task> {
    task: T,
    settings: &'a Settings,
    dataset: Dataset<T>,
    trainer: Trainer<T>,
    capacity: usize,
    outputs: Outputs,
    watch: &'a mut Watch<'w>,
}

impl<T: Task> Run<'_, '_, T> {
    fn epochs_finished(&self) -> u64 {
        self.trainer.state.finished_epochs.len() as u64
    }

    fn share_done(&self) -> f64 {
        let within_epoch = self.trainer.state.cursor.loss.examples as f64 / self.dataset.examples() as f64;
        (self.epochs_finished() as f64 + within_epoch) / self.settings.epochs as f64
    }

    fn rate(&self) -> f32 {
        let steps = self.settings.epochs * self.dataset.examples().div_ceil(self.settings.batch) as u64;
        scheduled_rate(self.settings.learning_rate, self.trainer.state.cursor.step, steps)
    }

    fn train(&mut self, buffer: &mut [T::Example]) -> Result<ControlFlow<()>, TrainError> {
        let continued_at = (self.trainer.state.cursor.step > 0).then(|| self.share_done());
        let (positions, held_out) = (self.dataset.examples(), self.dataset.validation.len());
        let _ = (self.watch)(Event::Started { width: self.trainer.state.width(), positions, held_out, continued_at });
        while self.epochs_finished() < self.settings.epochs {
            let flow = self.train_epoch(buffer)?;
            let (epoch, loss) = (self.epochs_finished() + 1, self.trainer.state.cursor.loss);
            let is_finite = self.trainer.state.parameters.matrix.values().iter().all(|value| value.is_finite());
            if !is_finite
                || loss.sum.is_nan()
                || loss.sum > DIVERGED_LOSS_RATIO * loss.sum_if_blank + 0.01 * loss.examples as f64
            {
                return Err(TrainError::Diverged { epoch, loss: loss.mean() });
            }
            if flow.is_break() {
                self.outputs.save(&self.trainer.state)?;
                return Ok(flow);
            }
            let validation_loss = self.trainer.assess(&self.dataset.validation).mean();
            let log = EpochLog { training_loss: loss.mean(), validation_loss, learning_rate: self.rate().into() };
            self.trainer.state.finished_epochs.push(log);
            self.trainer.state.cursor.loss = Default::default();
            self.outputs.save(&self.trainer.state)?;
            let _ = (self.watch)(Event::Epoch(epoch, &log));
        }
        if !self.dataset.validation.is_empty() {
            self.appraise(buffer)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn appraise(&mut self, seen: &[T::Example]) -> Result<(), FileError> {
        let (net, held_out) = (self.trainer.state.parameters.to_net_file(), &self.dataset.validation);
        if let Some(appraisal) = self.task.appraise(&net, seen, held_out).in_file(&self.outputs.net)? {
            let _ = (self.watch)(Event::Appraised(appraisal));
        }
        Ok(())
    }

    /// The order depends only on the seed and the epoch, so a resumed run can skip what it has seen.
    fn train_epoch(&mut self, buffer: &mut [T::Example]) -> Result<ControlFlow<()>, TrainError> {
        let mut random = fastrand::Rng::with_seed(derive_seed(self.settings.seed, self.epochs_finished()));
        let mut to_skip = self.trainer.state.cursor.loss.examples as usize;
        for load in self.dataset.deal(self.capacity, &mut random) {
            let (size, mut shuffler) = (dataset::count(&load), random.fork());
            let first = to_skip.min(size);
            to_skip -= first;
            if first == size {
                continue;
            }
            self.dataset.load(&load, &mut buffer[..size])?;
            let piles = Piles::shuffled(&mut buffer[..size], self.settings.threads, &mut shuffler);
            for start in (first..size).step_by(self.settings.batch) {
                let (end, rate) = (size.min(start + self.settings.batch), self.rate());
                self.trainer.learn(&piles.batch(start..end), Pace { rate, weight_decay: self.settings.weight_decay });
                let done = self.share_done();
                if (self.watch)(Event::Batch { positions: end - start, done }).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

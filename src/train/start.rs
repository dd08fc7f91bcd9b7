//! Where a run starts: from random weights, from a net, or where an interrupted run stopped.

use std::{path::Path, sync::Arc};

use super::{
    Recipe, Settings, TrainError,
    checkpoint::Checkpoint,
    dataset::Dataset,
    layout::Layout,
    parameters::Parameters,
    recipe::{Past, Schedule, USUAL_LEARNT},
    tasks::Task,
};
use crate::{
    eval::{
        AuxiliaryNets,
        architecture::{Head, KingBuckets},
        container::MAX_FILE_BYTES,
        nnue::{Network, Width},
    },
    sys::{
        files::{self, FileError, InFile},
        random::derive_seed,
    },
};

pub struct Start {
    pub layout: Layout,
    width: Width,
    resumed: Option<Checkpoint>,
    rehearsed: Option<Rehearsed>,
}

/// The net to rehearse, and what it stands for.
struct Rehearsed {
    file: Vec<u8>,
    network: Arc<Network>,
    past: Past,
}

fn read(path: &Path, head: Head) -> Result<Checkpoint, FileError> {
    let file = if path.as_os_str().eq_ignore_ascii_case("embedded") && !path.is_file() {
        [Network::EMBEDDED_FILE, AuxiliaryNets::POLICY_FILE, AuxiliaryNets::LENGTH_FILE][head as usize].to_vec()
    } else {
        files::read_bounded(path, MAX_FILE_BYTES)?
    };
    let checkpoint = Checkpoint::from_file_or_net(&file).in_file(path)?;
    checkpoint.parameters.layout.head.require(head).in_file(path)?;
    Ok(checkpoint)
}

impl Start {
    /// Reads and checks the nets, which is quick beside reading the data.
    pub fn read(settings: &Settings) -> Result<Self, TrainError> {
        let read = |path: &Option<_>| path.as_deref().map(|path| read(path, settings.head)).transpose();
        let (resumed, rehearsed) = (read(&settings.resume)?, read(&settings.rehearse)?);
        let width = match (settings.width, resumed.as_ref().map(Checkpoint::width)) {
            (Some(wanted), Some(have)) if wanted < have => return Err(TrainError::Narrower { have, wanted }),
            (wanted, have) => wanted.or(have).unwrap_or(Width::usual(settings.head)),
        };
        let have = resumed.as_ref().map_or(KingBuckets::NONE, |it| it.parameters.layout.king_buckets);
        let has_attack_net = settings.recipe == Recipe::Attacks
            || resumed.as_ref().map_or(settings.recipe == Recipe::Fresh, |it| it.parameters.layout.has_attack_net);
        let layout =
            Layout { head: settings.head, king_buckets: settings.king_buckets.unwrap_or(have), has_attack_net };
        if !have.can_become(layout.king_buckets) {
            return Err(TrainError::OtherBuckets);
        } else if settings.head != Head::Evaluation
            && (!layout.shape().is_supported() || settings.recipe != Recipe::Plain)
        {
            return Err(TrainError::OnlyForEvaluation);
        }
        let grows = resumed.as_ref().is_some_and(|old| old.width() != width || have != layout.king_buckets);
        if settings.recipe == Recipe::Attacks && (grows || settings.choices.weight_decay > Some(0.0)) {
            return Err(TrainError::FrozenNnue);
        }
        let rehearsed = match (settings.recipe, rehearsed.as_ref().or(resumed.as_ref())) {
            (Recipe::Continue | Recipe::Attacks, None) => return Err(TrainError::NothingToContinue),
            (Recipe::Continue, Some(old)) => {
                let is_midway = !old.rehearsed_net.is_empty();
                let file = if is_midway { old.rehearsed_net.clone() } else { old.parameters.to_net_file() };
                let network = Network::from_file("", &file).in_file(&settings.out)?;
                let learnt = settings.learnt.or(network.learnt()).unwrap_or(USUAL_LEARNT);
                let past = Past { learnt, input_weights: network.input_weights() };
                Some(Rehearsed { file, network, past })
            }
            _ => None,
        };
        Ok(Self { layout, width, resumed, rehearsed })
    }

    /// Chooses the schedule for this much data, and sets up its rehearsal.
    pub fn begin(self, settings: &Settings, dataset: &mut Dataset<impl Task>) -> (Checkpoint, Schedule) {
        let (mut rehearsed_net, mut past) = (Vec::new(), Past::default());
        if let Some(rehearsed) = self.rehearsed {
            dataset.rehearse(rehearsed.network);
            (rehearsed_net, past) = (rehearsed.file, rehearsed.past);
        }
        let positions = dataset.positions() as u64;
        let schedule = settings.recipe.schedule(past, positions, settings.choices);
        let mut facts = vec![
            dataset.checksum,
            positions,
            self.width.get() as u64,
            schedule.epochs,
            schedule.batch as u64,
            schedule.learning_rate.to_bits(),
            schedule.weight_decay.to_bits().into(),
            settings.objective.lambda.to_bits().into(),
            settings.objective.scale.to_bits().into(),
            settings.objective.lookahead.into(),
            settings.buffer_megabytes as u64,
        ];
        // These came with version 2, and must not change the plan of a run that version 1 began.
        if settings.recipe != Recipe::Plain || self.layout.king_buckets != KingBuckets::NONE {
            let hashes =
                [&rehearsed_net[..], &self.layout.king_buckets.map()].map(|bytes| u64::from(crc32fast::hash(bytes)));
            facts.extend([settings.recipe as u64, past.learnt, hashes[0], hashes[1]]);
        }
        let plan = facts.into_iter().fold(settings.seed, derive_seed);

        let mut random = fastrand::Rng::with_seed(settings.seed);
        let (parameters, known) = match self.resumed {
            Some(old) if old.is_midway(plan, schedule.epochs) && old.parameters.layout == self.layout => {
                return (old, schedule);
            }
            Some(Checkpoint { parameters: old, .. }) => {
                let known = settings.learnt.or(old.learnt).unwrap_or(USUAL_LEARNT);
                (old.grown(self.layout, self.width, &mut random), known)
            }
            None => (Parameters::random(self.layout, self.width, &mut random), 0),
        };
        // Without rehearsal nothing says that the games are new to the net, or that it keeps the old ones.
        let learnt = match settings.recipe {
            Recipe::Continue => past.learnt.saturating_add(positions),
            Recipe::Plain | Recipe::Fresh => known.max(positions),
            Recipe::Attacks => known,
        };
        let checkpoint = Checkpoint::starting_from(Parameters { learnt: Some(learnt), ..parameters }, plan);
        (Checkpoint { rehearsed_net, ..checkpoint }, schedule)
    }
}

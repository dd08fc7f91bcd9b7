//! Tuning by simultaneous perturbation (SPSA), with the schedule that OpenBench and Fishtest use.
//!
//! Each pair of games is between the parameters nudged at random one way, and the opposite way. They then move
//! toward the winner.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};

use super::{Match, runner::Seated};
use crate::{
    chess::Color,
    player::RunError,
    search::tunables::Tunable,
    sys::{
        files,
        output::{Kind, Output},
        pool,
        random::derive_seed,
        state::State,
    },
};

const PAIRS_BETWEEN_SAVES: u64 = 8;
const STEP_DECAY: f64 = 0.101;
const RATE_DECAY: f64 = 0.602;
const STABILITY_SHARE: f64 = 0.1;
pub const USUAL_FINAL_RATE: f64 = 0.002;
pub const USUAL_STEP_SHARE: f64 = 0.067;

/// How far a parameter is nudged at the end of a run, given the share of its range.
pub fn final_step(tunable: &Tunable, share: f64) -> f64 {
    (f64::from(tunable.max - tunable.min) * share).max(0.5)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tuning {
    pub pairs_played: u64,
    pub values: BTreeMap<String, f64>,
}

pub const TUNING: Kind = Kind::new("the state of a tuning run", |start| files::contains(start, "\"vaquita-tune-"));

impl State for Tuning {
    const FORMAT: &'static str = "vaquita-tune-1";
}

pub struct Spsa<'a> {
    /// Both contestants are a tuning build of this program.
    pub rules: &'a Match,
    pub tunables: &'a [&'static Tunable],
    pub final_rate: f64,
    pub step_share: f64,
}

impl Spsa<'_> {
    /// Plays the pairs that the file `state` lacks, until `watch` breaks, and keeps the file up to date.
    pub fn run(
        &self,
        state: &mut Output,
        mut watch: impl FnMut(&Tuning) -> ControlFlow<()>,
    ) -> Result<Tuning, RunError> {
        let tuning = Tuning::read(&state.path)?.unwrap_or_default();
        tuning.save(state)?;
        let pairs = tuning.pairs_played..self.rules.games / 2;
        let shared = Mutex::new(tuning);
        let current = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let jobs = pairs.map(|pair| (pair, self.options(&current(), pair)));
        let new_table = || {
            let mut seats = Seated::new();
            Ok(move |(pair, options): (u64, [Vec<(String, String)>; 2])| {
                let mut lead = -2;
                for (index, side) in (2 * pair..).zip(Color::BOTH) {
                    lead += i32::from(self.rules.play_game(index, &mut seats, &options)?.result().half_points(side));
                }
                Ok((pair, lead))
            })
        };
        pool::run(self.rules.concurrency, jobs, new_table, |(pair, lead)| {
            let mut tuning = current();
            self.learn(&mut tuning, pair, lead);
            if tuning.pairs_played.is_multiple_of(PAIRS_BETWEEN_SAVES) {
                tuning.save(state)?;
            }
            Ok::<_, RunError>(watch(&tuning))
        })?;
        let tuning = current().clone();
        tuning.save(state)?;
        Ok(tuning)
    }

    /// The signed nudge of each parameter in a pair.
    fn nudges(&self, pair: u64) -> impl Iterator<Item = (&'static Tunable, f64)> {
        let mut random = fastrand::Rng::with_seed(derive_seed(0, pair));
        let growth = (self.rules.games as f64 / 2.0 / (pair + 1) as f64).powf(STEP_DECAY);
        self.tunables.iter().map(move |&tunable| {
            (tunable, final_step(tunable, self.step_share) * if random.bool() { growth } else { -growth })
        })
    }

    pub(super) fn options(&self, tuning: &Tuning, pair: u64) -> [Vec<(String, String)>; 2] {
        [1.0, -1.0].map(|direction| {
            let option = |(tunable, nudge): (&Tunable, f64)| {
                let value = (tuning.value(tunable) + direction * nudge).round() as i32;
                (tunable.name.to_owned(), value.clamp(tunable.min, tunable.max).to_string())
            };
            self.nudges(pair).map(option).collect()
        })
    }

    /// `lead` is the wins less the losses of the first contestant.
    pub(super) fn learn(&self, tuning: &mut Tuning, pair: u64, lead: i32) {
        let pairs = self.rules.games as f64 / 2.0;
        let cooling =
            ((1.0 + STABILITY_SHARE) * pairs / (STABILITY_SHARE * pairs + (pair + 1) as f64)).powf(RATE_DECAY);
        for (tunable, nudge) in self.nudges(pair) {
            let change =
                self.final_rate * final_step(tunable, self.step_share).powi(2) * cooling * f64::from(lead) / nudge;
            let value = (tuning.value(tunable) + change).clamp(tunable.min.into(), tunable.max.into());
            tuning.values.insert(tunable.name.to_owned(), value);
        }
        tuning.pairs_played += 1;
    }
}

impl Tuning {
    pub fn value(&self, tunable: &Tunable) -> f64 {
        self.values.get(tunable.name).copied().unwrap_or(tunable.get().into())
    }
}

//! The three stages of a generation. Each carries on from its own files, and moves the record on only when done.

use std::{ops::ControlFlow::Break, sync::Arc};

use cpu_time::ThreadTime;

use super::{
    Event, Evolution, EvolveError,
    folder::{Generation, Stage},
    recipe::{self, Schedule},
};
use crate::{
    arena::{Adjudication, Contestant, Journal, Match, Pace, Source, Standings, Streak},
    bench, data,
    datagen::{self, Labeller, Openings},
    engine::{Control, Engine},
    eval::nnue::Network,
    notation::book,
    tablebase::Probing,
    train::{self, Outputs},
};

/// Past this share of the run's time, a generation that is half full is trained, so that the run ends with a result.
const LAST_CALL: f64 = 0.8;
const SPEED_TEST_DEPTH: u32 = 11;

impl Evolution<'_, '_> {
    pub(super) fn self_play(&mut self) -> Result<(), EvolveError> {
        let path = self.folder.data(self.folder.record.current());
        let (mut out, _) = data::open_for_append(&path)?;
        let already_played = data::kept_positions_in(&out, &path)?;
        let earlier = self.earlier_positions().iter().sum();
        let wanted = recipe::generation_size(self.settings.positions, earlier);
        let soft_nodes = self.settings.soft_nodes.unwrap_or(recipe::soft_nodes(earlier));
        let settings = datagen::Settings {
            labeller: Labeller {
                threads: self.settings.threads,
                limits: Labeller::node_limits(Some(soft_nodes), None),
                network: self.folder.best_network()?,
                hash_megabytes: Labeller::USUAL_HASH_MB,
            },
            games: None,
            openings: Openings { verify_nodes: soft_nodes, weighted: true, ..Openings::USUAL },
            tables: Probing::NO_TABLES,
            played_out_share: datagen::Settings::USUAL_PLAYED_OUT_SHARE,
            seed: self.seed(),
        };

        let is_before_last_call = self.share_of_time_used() < LAST_CALL;
        let mut is_full = false;
        let tally = datagen::run(&settings, &mut out, |tally| {
            let filled = (already_played + tally.kept) as f64 / wanted as f64;
            is_full |= filled >= 1.0 || filled >= 0.5 && is_before_last_call && self.share_of_time_used() >= LAST_CALL;
            let flow = self.tick("self-play", filled)?;
            Ok(if is_full { Break(()) } else { flow })
        })?;
        if is_full {
            self.folder.record.stage = Stage::Training { positions: already_played + tally.kept };
        }
        Ok(())
    }

    pub(super) fn train(&mut self, positions: u64) -> Result<(), EvolveError> {
        let counts = [self.earlier_positions(), vec![positions]].concat();
        let (data, used) = self.recent_data(&counts);
        let schedule = if self.folder.record.from_scratch { Schedule::thorough(used) } else { Schedule::gentle(used) };

        let best_width = self.folder.best_network()?.map(|network| network.width());
        // After a wider net has failed, one generation stays at the old width, so that progress does not stall.
        let wider_just_failed =
            self.folder.record.generations.last().zip(best_width).is_some_and(|(last, best)| last.width > best.get());
        let wanted_width = (!wider_just_failed).then(|| recipe::width(counts.iter().sum()));
        let out = self.folder.net(self.folder.record.current());
        let checkpoint = Outputs::beside(&out).checkpoint;
        let settings = train::Settings {
            width: if checkpoint.exists() { None } else { wanted_width.max(best_width) },
            resume: if checkpoint.exists() { Some(checkpoint) } else { self.folder.best_path() },
            ..self.training_settings(data, schedule, out)
        };
        if self.run_training(&settings, "training")?.is_continue() {
            let challenger_nodes = nodes_for_equal_time(&Network::load(&settings.out)?, self.folder.best_network()?)?;
            self.folder.record.stage = Stage::Gating { positions, challenger_nodes };
        }
        Ok(())
    }

    pub(super) fn gate(&mut self, positions: u64, challenger_nodes: u64) -> Result<(), EvolveError> {
        let (number, best) = (self.folder.record.current(), self.folder.record.best());
        let challenger = Network::load(&self.folder.net(number))?;
        let width = challenger.width().get();
        let contestant = |generation: usize, network, nodes| Contestant {
            name: format!("Vaquita generation {generation}"),
            source: Source::BuiltIn(network),
            pace: Pace { nodes: Some(nodes), ..Pace::default() },
        };
        let contestants = [
            contestant(number, Some(challenger), challenger_nodes),
            contestant(best, self.folder.best_network()?, recipe::GATE_NODES),
        ];
        let mut openings = book::built_in()?;
        fastrand::Rng::with_seed(self.seed()).shuffle(&mut openings);
        let rules = Match {
            concurrency: self.settings.threads,
            adjudication: Adjudication {
                win: Some(Streak { centipawns: recipe::GATE_RESIGN_SCORE, ..Adjudication::USUAL_WIN }),
                draw: Some(Adjudication::USUAL_DRAW),
                max_moves: None,
            },
            ..Match::new(contestants, openings, self.settings.gate_games)
        };

        let (mut journal, mut standings) = Journal::open(&self.folder.gate(number), &rules)?;
        rules.play(&mut standings, |game, standings| {
            journal.add(&rules, game)?;
            Ok(self.tick("gating", standings.games() as f64 / rules.games as f64)?)
        })?;
        if standings.games() == rules.games {
            self.finish_generation(positions, width, &standings)?;
        }
        Ok(())
    }

    fn finish_generation(&mut self, positions: u64, width: usize, standings: &Standings) -> Result<(), EvolveError> {
        let elo = standings.finite_elo();
        let generation = Generation {
            positions,
            width,
            games: standings.games(),
            gain: elo.value,
            gain_error: elo.error,
            promoted: recipe::earns_promotion(elo.value, elo.error),
            cpu_hours: self.cpu_seconds() / 3600.0,
        };
        self.folder.record.generations.push(generation);
        self.folder.record.stage = if generation.promoted { Stage::Policy } else { Stage::SelfPlay };
        self.save()?;
        self.is_stopping |= (self.watch)(Event::Finished(self.folder.record.generations.len(), &generation)).is_break();
        Ok(())
    }
}

/// The nodes that `challenger` searches in the time that `best` needs for the gate's nodes. A faster one gets no more.
fn nodes_for_equal_time(challenger: &Arc<Network>, best: Option<Arc<Network>>) -> Result<u64, EvolveError> {
    if best.as_ref().is_some_and(|best| best.width() == challenger.width()) {
        return Ok(recipe::GATE_NODES);
    }
    let speed = |network| -> Result<f64, EvolveError> {
        let mut engine = Engine::with(network, Labeller::USUAL_HASH_MB)?;
        let started = ThreadTime::now();
        Ok(bench::run(&mut engine, SPEED_TEST_DEPTH, &Control::default(), |_, _| {})?.0 as f64
            / started.elapsed().as_secs_f64())
    };
    let ratio = speed(Some(Arc::clone(challenger)))? / speed(best)?;
    Ok((recipe::GATE_NODES as f64 * ratio.min(1.0)) as u64)
}

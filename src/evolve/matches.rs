//! A generation's two matches: the gate against the best net so far, and the rating against the folder's first.

use std::path::Path;

use cpu_time::ThreadTime;

use super::{
    Event, Evolution, EvolveError, recipe,
    record::{Generation, Rating, Stage},
};
use crate::{
    adjudication::{Adjudication, Streak},
    arena::{Contestant, Format, Journal, Match, MoveLimits},
    bench,
    datagen::Labeller,
    engine::{Control, Engine},
    eval::nnue::Network,
    notation::book::Book,
    player::Source,
};

const SPEED_TEST_DEPTH: u32 = 7;
const SPEED_TEST_ROUNDS: usize = 9;

impl Evolution<'_, '_> {
    pub(super) fn gate(&mut self, positions: u64, challenger_nodes: u64) -> Result<(), EvolveError> {
        let (number, best) = (self.folder.record.current(), self.folder.record.best());
        let games = self.match_games(positions);
        let Some(gain) = self.play("gating", &self.folder.gate(number), best, challenger_nodes, games)? else {
            return Ok(());
        };
        let generation = Generation {
            positions,
            width: Network::load(&self.folder.net(number))?.width().get(),
            games,
            gain: gain.elo,
            gain_error: gain.error,
            promoted: !recipe::is_clearly_worse(gain.elo, gain.error),
            cpu_hours: 0.0,
            rating: (best == 0).then_some(gain),
        };
        let has_first_net = self.folder.net_if_any(0).is_none_or(|net| net.exists());
        if generation.promoted && generation.rating.is_none() && has_first_net {
            self.folder.record.stage = Stage::Rating { generation, nodes: self.nodes_for_equal_time(number, 0)? };
            return Ok(());
        }
        self.finish(generation)
    }

    pub(super) fn rate(&mut self, generation: Generation, nodes: u64) -> Result<(), EvolveError> {
        let pgn = self.folder.rating_match(self.folder.record.current());
        match self.play("rating", &pgn, 0, nodes, generation.games)? {
            None => Ok(()),
            rating => self.finish(Generation { rating, ..generation }),
        }
    }

    fn match_games(&self, positions: u64) -> u64 {
        self.settings.match_games.unwrap_or(recipe::match_games(positions, self.settings.soft_nodes))
    }

    /// The current generation's result with `nodes` a move, or `None` if the run ends first.
    fn play(
        &mut self,
        task: &'static str,
        pgn: &Path,
        opponent: usize,
        nodes: u64,
        games: u64,
    ) -> Result<Option<Rating>, EvolveError> {
        let contestant = |generation: usize, nodes| -> Result<_, EvolveError> {
            let source = Source::BuiltIn(self.folder.network(generation)?);
            let limits = MoveLimits { nodes: Some(nodes), ..MoveLimits::default() };
            Ok(Contestant::new(format!("Vaquita generation {generation}"), source, limits))
        };
        let contestants =
            vec![contestant(self.folder.record.current(), nodes)?, contestant(opponent, recipe::MATCH_NODES)?];
        let mut openings = Book::built_in()?;
        openings.shuffle(self.seed());
        let rules = Match {
            concurrency: self.settings.threads,
            adjudication: Adjudication {
                win: Some(Streak { centipawns: recipe::MATCH_RESIGN_SCORE, ..Adjudication::USUAL_WIN }),
                draw: Some(Adjudication::USUAL_DRAW),
                ..Adjudication::default()
            },
            ..Match::new(contestants, Format::RoundRobin, openings, games)
        };

        let (mut journal, mut standings) = Journal::open(pgn, &rules, &[])?;
        rules.play(&mut standings, None, |game, standings| {
            journal.add(&rules, game)?;
            Ok(self.tick(task, standings.games() as f64 / games as f64)?)
        })?;
        let elo = standings.pairings[0].finite_elo();
        Ok((standings.games() == games).then_some(Rating { elo: elo.value, error: elo.error }))
    }

    fn finish(&mut self, generation: Generation) -> Result<(), EvolveError> {
        let generation = Generation { cpu_hours: self.cpu_seconds() / 3600.0, ..generation };
        self.folder.record.generations.push(generation);
        self.folder.record.stage = if generation.promoted { Stage::Policy } else { Stage::SelfPlay };
        self.save()?;
        self.is_stopping |= (self.watch)(Event::Finished(self.folder.record.generations.len(), &generation)).is_break();
        Ok(())
    }

    /// The nodes that `challenger` searches in the time that `opponent` needs for a match's. A faster net gets no more.
    pub(super) fn nodes_for_equal_time(&self, challenger: usize, opponent: usize) -> Result<u64, EvolveError> {
        let networks = [self.folder.network(challenger)?, self.folder.network(opponent)?];
        let size = |net: &Network| (net.width(), *net.king_buckets(), net.attack_net().is_some());
        let [ours, theirs] = networks.each_ref().map(|it| it.as_deref().map(size));
        if ours == theirs {
            return Ok(recipe::MATCH_NODES);
        }
        let share = speed_ratio(|side| -> Result<f64, EvolveError> {
            let mut engine = Engine::with(networks[side].clone(), Labeller::USUAL_HASH_MB)?;
            let started = ThreadTime::now();
            let (nodes, _) = bench::run(&mut engine, SPEED_TEST_DEPTH, &Control::default(), |_, _| {})?;
            Ok(nodes as f64 / started.elapsed().as_secs_f64())
        })?;
        Ok((recipe::MATCH_NODES as f64 * share.min(1.0)) as u64)
    }
}

/// The speed of side 0 to that of side 1, as the median of several rounds: a busy machine slows even CPU time in bursts.
fn speed_ratio<E>(mut speed_of: impl FnMut(usize) -> Result<f64, E>) -> Result<f64, E> {
    let mut ratios = [0.0; SPEED_TEST_ROUNDS];
    for ratio in &mut ratios {
        *ratio = speed_of(0)? / speed_of(1)?;
    }
    ratios.sort_by(f64::total_cmp);
    Ok(ratios[SPEED_TEST_ROUNDS / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_load_leaves_the_speed_ratio_alone_wherever_it_starts_and_ends() {
        for (start, length) in (0..2 * SPEED_TEST_ROUNDS).flat_map(|start| (1..20).map(move |length| (start, length))) {
            let mut slowdowns = (0..).map(|run| if (start..start + length).contains(&run) { 2.0 } else { 1.0 });
            assert_eq!(speed_ratio(|side| Ok::<_, ()>([3.0, 4.0][side] / slowdowns.next().unwrap())), Ok(0.75));
        }
    }
}

//! A generation's games.

use std::ops::ControlFlow::Break;

use super::{Evolution, EvolveError, recipe, record::Stage};
use crate::{
    data,
    datagen::{self, Labeller, Openings},
    tablebase::Probing,
};

/// Past this share of the run's time, a generation is trained even if it is not full, so that the run ends with a net
/// that has learnt from its games.
const LAST_CALL: f64 = 0.8;
/// Fewer positions than this share of a generation wait for the next run.
const LEAST_AT_LAST_CALL: f64 = 0.02;

impl Evolution<'_, '_> {
    pub(super) fn self_play(&mut self) -> Result<(), EvolveError> {
        let (number, soft_nodes) = (self.folder.record.current(), self.settings.soft_nodes);
        let path = self.folder.data(number);
        let (mut out, _) = data::open_for_append(&path)?;
        let already_played = data::kept_positions_in(&out)?;
        let given: u64 = self.given_to(number).map(|given| given.positions).sum();
        let wanted =
            self.settings.positions.unwrap_or(recipe::generation_size(self.learnt(self.folder.record.best())?));
        let settings = datagen::Settings {
            labeller: Labeller {
                threads: self.settings.threads,
                limits: Labeller::node_limits(Some(soft_nodes), None),
                network: self.folder.network(self.folder.record.best())?,
                hash_megabytes: Labeller::USUAL_HASH_MB,
            },
            games: None,
            openings: Openings { verify_nodes: soft_nodes, weighted: true, ..Openings::USUAL },
            tables: Probing::NO_TABLES,
            played_out_share: datagen::Settings::USUAL_PLAYED_OUT_SHARE,
            seed: self.seed(),
        };

        let began = self.folder.record.generations.last().map_or(0.0, |last| last.cpu_hours * 3600.0);
        // A size that the user chose may take as long as it needs.
        let longest = self
            .settings
            .positions
            .map_or(recipe::MAX_SELF_PLAY_SECONDS * self.settings.cores as f64, |_| f64::INFINITY);
        let is_before_last_call = self.share_of_time_used() < LAST_CALL;
        let mut is_full = false;
        let tally = datagen::run(&settings, &mut out, |tally| {
            let by_size = (given + already_played + tally.kept) as f64 / wanted as f64;
            let filled = by_size.max((self.cpu_seconds() - began) / longest);
            let is_last_call = is_before_last_call && self.share_of_time_used() >= LAST_CALL;
            is_full |= filled >= 1.0 && by_size > 0.0 || is_last_call && filled >= LEAST_AT_LAST_CALL;
            let flow = self.tick("self-play", filled)?;
            Ok(if is_full { Break(()) } else { flow })
        })?;
        if is_full {
            self.folder.record.stage = Stage::Training { positions: already_played + tally.kept };
        }
        Ok(())
    }
}

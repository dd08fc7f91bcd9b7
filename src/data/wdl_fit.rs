//! Fitting the model of winning chances to games, by maximum likelihood.

use std::collections::BTreeMap;

use super::GameRecord;
use crate::eval::{
    Score,
    wdl::{self, WdlModel},
};

const SCORE_STEP: i32 = 8;
/// Beyond this, games are adjudicated, so their results say nothing.
const MAX_SCORE: i32 = 1200;
/// Keeps a result that the model rules out, such as a loss on time, from deciding the fit.
const LEAST_CHANCE: f64 = 1e-4;

/// The wins, draws and losses of the side to move, by material and score.
#[derive(Default)]
pub struct WdlCounts(BTreeMap<(i32, Score), [u64; 3]>);

impl WdlCounts {
    pub fn add(&mut self, game: &GameRecord) {
        game.replay(|sample| {
            let us = sample.position.side_to_move();
            let score = sample.white_score.flipped_for(us).centipawns();
            if sample.is_kept() && score.abs() <= MAX_SCORE {
                let rounded = Score((score + score.signum() * SCORE_STEP / 2) / SCORE_STEP * SCORE_STEP);
                let results = self.0.entry((wdl::material(sample.position), rounded)).or_default();
                results[usize::from(2 - sample.result.half_points(us))] += 1;
            }
        });
    }

    pub fn positions(&self) -> u64 {
        self.0.values().flatten().sum()
    }

    /// The mean of `-ln(chance)` over the results.
    pub fn log_loss(&self, model: &WdlModel) -> f64 {
        let losses = self.0.iter().flat_map(|(&(material, score), results)| {
            let chances = model.chances(score.0.into(), material).into_iter();
            chances.zip(results).map(|(chance, &count)| -(count as f64) * chance.max(LEAST_CHANCE).ln())
        });
        losses.sum::<f64>() / self.positions() as f64
    }

    /// Scales one value at a time for as long as that helps, in ever smaller steps.
    pub fn fit(&self) -> WdlModel {
        const MAX_ROUNDS: u32 = 2000;
        let (mut model, mut step) = (WdlModel::FITTED, 0.2);
        let mut loss = self.log_loss(&model);
        for _ in 0..MAX_ROUNDS {
            let before = loss;
            for (knot, is_spread) in (0..wdl::KNOTS.len()).flat_map(|knot| [(knot, false), (knot, true)]) {
                for factor in [1.0 + step, 1.0 / (1.0 + step)] {
                    let mut trial = model;
                    let value = if is_spread { &mut trial.spread[knot] } else { &mut trial.even_chance[knot] };
                    *value = (*value * factor).clamp(1.0, 10_000.0);
                    let trial_loss = self.log_loss(&trial);
                    if trial_loss < loss {
                        (model, loss) = (trial, trial_loss);
                    }
                }
            }
            step /= if loss < before { 1.0 } else { 2.0 };
            if step < 1e-4 {
                break;
            }
        }
        model
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_the_model_that_made_the_results() {
        let truth = WdlModel { even_chance: [400.0, 180.0, 260.0], spread: [70.0, 110.0, 200.0] };
        let cells = (10..=78).step_by(4).flat_map(|material| (-15..=15).map(move |step| (material, Score(40 * step))));
        let results =
            |material, score: Score| truth.chances(score.0.into(), material).map(|chance| (1e6 * chance) as u64);
        let fitted = WdlCounts(cells.map(|cell| (cell, results(cell.0, cell.1))).collect()).fit();
        let values = |model: WdlModel| [model.even_chance, model.spread].concat();
        assert!(
            values(fitted).iter().zip(values(truth)).all(|(got, want)| (got / want - 1.0).abs() < 0.02),
            "{fitted}"
        );
    }
}

//! Between the scores of the search and those that users see, where +1.00 is an even chance of winning.

use crate::{
    chess::Position,
    eval::{
        Score,
        wdl::{self, WdlModel},
    },
    search::material_scale,
};

fn even_chance(position: &Position) -> f64 {
    WdlModel::FITTED.even_chance_at(wdl::material(position))
}

fn times(score: Score, factor: f64) -> Score {
    if score.is_decisive() {
        return score;
    }
    // Only a draw shows as zero, because clients offer one on that.
    let size = ((f64::from(score.0.abs()) * factor).round() as i32).clamp(1, Score::MAX_SHOWN);
    Score(score.0.signum() * size)
}

/// What users see of a score that the search gave for `position`.
pub fn shown(searched: Score, position: &Position) -> Score {
    times(searched, 1024.0 / f64::from(material_scale(position)) * 100.0 / even_chance(position))
}

/// A shown score on the scale of the training data.
pub fn for_training(shown: Score, position: &Position) -> Score {
    times(shown, even_chance(position) / 100.0)
}

/// The thousandths of games that are won, drawn and lost from a shown score.
pub fn win_draw_loss(shown: Score, position: &Position) -> [u32; 3] {
    // Not rounded to a `Score`, which would move the even chance away from one pawn.
    let centipawns = f64::from(shown.0) * even_chance(position) / 100.0;
    let chances = WdlModel::FITTED.chances(centipawns, wdl::material(position));
    let [win, _, loss] = chances.map(|chance| (1000.0 * chance).round() as u32);
    [win, 1000_u32.saturating_sub(win + loss), loss]
}

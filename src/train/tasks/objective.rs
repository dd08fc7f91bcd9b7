//! What the evaluation should predict in each position of a game.

use crate::{
    chess::{Color, GameResult},
    eval::{Score, architecture::CENTIPAWN_SCALE},
};

#[inline(always)]
pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

#[derive(Clone, Copy, Debug)]
pub struct Objective {
    /// The weight of the game's result against the search's scores.
    pub lambda: f32,
    /// A score stands for the expected result `sigmoid(centipawns / scale)`.
    pub scale: f32,
    /// The scores of later plies count too, with falling weights whose mean distance is this.
    pub lookahead: u16,
}

impl Objective {
    /// Turns the net's output into the argument of that sigmoid.
    pub fn gain(self) -> f32 {
        f32::from(CENTIPAWN_SCALE) / self.scale
    }

    /// White's expected result before each move, from 0 to 1.
    pub fn targets(self, white_scores: impl Iterator<Item = Score>, result: GameResult) -> Vec<f32> {
        let mut targets: Vec<f32> = white_scores.map(|score| sigmoid(score.centipawns() as f32 / self.scale)).collect();
        let by_result = f32::from(result.half_points(Color::White)) / 2.0;
        let own_weight = (1.0 + f32::from(self.lookahead)).recip();
        let mut by_scores = targets.last().copied().unwrap_or_default();
        for target in targets.iter_mut().rev() {
            by_scores = own_weight * *target + (1.0 - own_weight) * by_scores;
            *target = self.lambda * by_result + (1.0 - self.lambda) * by_scores;
        }
        targets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_scores_and_the_result_are_blended_in() {
        let targets = |lambda, lookahead| {
            let scores = [0, 0, 30_000].map(Score).into_iter();
            Objective { lambda, scale: 400.0, lookahead }.targets(scores, GameResult::won_by(Color::Black))
        };
        assert_eq!(targets(0.0, 0), [0.5, 0.5, 1.0]);
        assert_eq!(targets(0.0, 1), [0.625, 0.75, 1.0]);
        assert_eq!(targets(0.5, 1), [0.3125, 0.375, 0.5]);
    }
}

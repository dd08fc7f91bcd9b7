//! Ending a game early when both engines agree on its result.

use crate::{chess::Color, data::GameResult, eval::Score};

/// Scores of both engines that lie beyond, or within, a threshold for some moves in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streak {
    /// Not before this move number.
    pub first_move: u32,
    pub moves: u32,
    pub centipawns: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adjudication {
    pub win: Option<Streak>,
    pub draw: Option<Streak>,
    /// A draw after this many moves by each engine.
    pub max_moves: Option<u32>,
}

impl Adjudication {
    pub const USUAL_WIN: Streak = Streak { first_move: 0, moves: 3, centipawns: 600 };
    pub const USUAL_DRAW: Streak = Streak { first_move: 40, moves: 8, centipawns: 10 };

    /// `white_scores` has one for each ply that the engines played, the latest last.
    pub fn verdict(&self, white_scores: &[Option<Score>], move_number: u16) -> Option<GameResult> {
        let holds = |streak: Option<Streak>, test: fn(i32, i32) -> bool| {
            streak.is_some_and(|streak| {
                let passes =
                    |score: &&Option<Score>| score.is_some_and(|score| test(score.centipawns(), streak.centipawns));
                let plies = 2 * streak.moves as usize;
                u32::from(move_number) >= streak.first_move
                    && white_scores.iter().rev().take(plies).take_while(passes).count() == plies
            })
        };
        if holds(self.win, |score, threshold| score >= threshold) {
            Some(GameResult::won_by(Color::White))
        } else if holds(self.win, |score, threshold| score <= -threshold) {
            Some(GameResult::won_by(Color::Black))
        } else {
            let is_too_long = self.max_moves.is_some_and(|moves| white_scores.len() >= 2 * moves as usize);
            (is_too_long || holds(self.draw, |score, threshold| score.abs() <= threshold)).then_some(GameResult::Draw)
        }
    }
}

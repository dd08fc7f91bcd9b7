//! Ending a game early when its result is clear.

use crate::{
    chess::{Color, GameResult, Position},
    eval::Score,
};

/// Scores that lie beyond, or within, a threshold for some plies in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streak {
    /// Not before this move number.
    pub first_move: u32,
    pub plies: usize,
    pub centipawns: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adjudication {
    pub win: Option<Streak>,
    /// The loser resigns by its own scores, whatever the winner's say.
    pub is_one_sided: bool,
    /// A capture or a pawn move starts it again.
    pub draw: Option<Streak>,
    /// A draw after this many moves by each side.
    pub max_moves: Option<u32>,
}

impl Adjudication {
    pub const USUAL_WIN: Streak = Streak { first_move: 0, plies: 6, centipawns: 600 };
    pub const USUAL_DRAW: Streak = Streak { first_move: 40, plies: 16, centipawns: 10 };

    /// `white_scores` has one for each ply that the engines played up to `position`, the latest last.
    pub fn verdict(&self, white_scores: &[Option<Score>], position: &Position) -> Option<GameResult> {
        // Every `step`th ply counts, from the latest back.
        let holds = |streak: Option<Streak>, step: usize, test: &dyn Fn(i32, i32) -> bool| {
            streak.is_some_and(|Streak { first_move, plies, centipawns }| {
                let passes = |score: &&Option<Score>| score.is_some_and(|score| test(score.centipawns(), centipawns));
                let latest = white_scores.iter().rev().take(plies).step_by(step);
                u32::from(position.fullmove_number()) >= first_move && latest.take_while(passes).count() == plies / step
            })
        };
        let has_won = |&side: &Color| {
            let is_lead = |score, threshold| Score(score).flipped_for(side).centipawns() >= threshold;
            match self.is_one_sided {
                true => side == position.side_to_move() && holds(self.win, 2, &is_lead),
                false => holds(self.win, 1, &is_lead),
            }
        };
        let draw = self.draw.filter(|streak| streak.plies <= usize::from(position.halfmove_clock()) + 1);
        let is_drawn = self.max_moves.is_some_and(|moves| white_scores.len() >= 2 * moves as usize)
            || holds(draw, 1, &|score, threshold| score.abs() <= threshold);
        Color::BOTH.into_iter().find(has_won).map(GameResult::won_by).or(is_drawn.then_some(GameResult::Draw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: Adjudication = Adjudication {
        win: Some(Adjudication::USUAL_WIN),
        is_one_sided: false,
        draw: Some(Adjudication::USUAL_DRAW),
        max_moves: None,
    };

    fn verdict(rules: Adjudication, scores: &[i32], counters: &str) -> Option<GameResult> {
        let position = format!("4k3/r7/8/8/8/8/8/R3K3 w - - {counters}").parse().unwrap();
        rules.verdict(&Vec::from_iter(scores.iter().map(|&score| Some(Score(score)))), &position)
    }

    #[test]
    fn a_win_needs_both_engines_unless_it_is_one_sided() {
        assert_eq!(verdict(RULES, &[-700; 6], "0 9"), Some(GameResult::BlackWon));
        assert_eq!(verdict(RULES, &[-700; 5], "0 9"), None);
        let (only_black_despairs, one_sided) = ([700, 0, 700, 0, 700], Adjudication { is_one_sided: true, ..RULES });
        assert_eq!(verdict(RULES, &only_black_despairs, "0 9"), None);
        assert_eq!(verdict(one_sided, &only_black_despairs, "0 9"), Some(GameResult::WhiteWon));
    }

    #[test]
    fn a_draw_waits_for_its_move_and_starts_again_at_a_capture() {
        let verdicts = ["15 39", "14 40", "15 40"].map(|counters| verdict(RULES, &[5; 30], counters));
        assert_eq!(verdicts, [None, None, Some(GameResult::Draw)]);
    }
}

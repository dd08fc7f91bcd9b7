//! A scored game, and the positions in it that are worth learning from.

use crate::{
    chess::{Game, GameResult, Move, Position},
    eval::Score,
};

/// Earlier positions are few, and repeat from game to game.
pub const FIRST_KEPT_MOVE: u16 = 7;
/// Scores from here on are mates, in our files and in other engines'.
const FIRST_MATE_SCORE: i32 = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    pub start: Position,
    /// Legal moves, each with White's score before it.
    pub moves: Vec<(Move, Score)>,
    pub result: GameResult,
}

/// One position of a game.
pub struct Sample<'a> {
    pub position: &'a Position,
    pub played: Move,
    pub white_score: Score,
    pub result: GameResult,
    /// The position came without a game, so its move and move number may be made up.
    pub stands_alone: bool,
}

impl Sample<'_> {
    /// The net is only asked about quiet positions, so it learns only from those.
    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        !self.position.in_check()
            && !self.position.is_noisy(self.played)
            && self.has_estimate()
            && (self.stands_alone || self.position.fullmove_number() >= FIRST_KEPT_MOVE)
    }

    /// Whether it has a score, and that is no mate.
    #[inline(always)]
    pub fn has_estimate(&self) -> bool {
        self.white_score.centipawns().abs() < FIRST_MATE_SCORE
    }
}

impl GameRecord {
    /// A score needs a move to stand beside, so one is made up: a quiet one, which the filter keeps.
    pub fn of_one_position((start, white_score, result): (Position, Score, GameResult)) -> Option<Self> {
        let mv = start.move_list().into_iter().min_by_key(|&mv| start.is_noisy(mv))?;
        Some(Self { start, moves: vec![(mv, white_score)], result })
    }

    pub fn replay(&self, mut visit: impl FnMut(Sample<'_>)) {
        let mut position = self.start.clone();
        for &(played, white_score) in &self.moves {
            visit(Sample {
                position: &position,
                played,
                white_score,
                result: self.result,
                stands_alone: self.moves.len() == 1,
            });
            position.play_unchecked(played);
        }
    }

    /// Whether the rules ended the game, and not an adjudication or a resignation.
    pub fn is_played_out(&self) -> bool {
        let mut game = Game::new(self.start.clone());
        self.moves.len() > 1 && self.moves.iter().all(|&(mv, _)| game.play(mv).is_ok()) && game.outcome().is_some()
    }

    pub fn kept_positions(&self) -> u64 {
        let mut kept = 0;
        self.replay(|sample| kept += u64::from(sample.is_kept()));
        kept
    }
}

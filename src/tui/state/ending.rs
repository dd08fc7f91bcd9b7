//! How a game at the board has ended.

use std::fmt;

use crate::chess::{Color, GameResult, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Rules(Outcome),
    Resigned(Color),
    Flagged(Color),
    FlaggedAgainstBareKing(Color),
    Agreed,
    /// The result that a file gave, without a reason.
    Recorded(GameResult),
}

impl Ending {
    pub fn result(self) -> &'static str {
        let result = match self {
            Self::Rules(outcome) => outcome.into(),
            Self::Resigned(loser) | Self::Flagged(loser) => GameResult::won_by(!loser),
            Self::FlaggedAgainstBareKing(_) | Self::Agreed => GameResult::Draw,
            Self::Recorded(result) => result,
        };
        result.to_pgn()
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(outcome) => out.write_str(&outcome.describe()),
            Self::Resigned(loser) => write!(out, "{loser} resigns"),
            Self::Flagged(loser) => write!(out, "{loser} loses on time"),
            Self::FlaggedAgainstBareKing(late) => write!(out, "{late} is out of time, but a bare king cannot win"),
            Self::Agreed => out.write_str("Draw by agreement"),
            Self::Recorded(_) => out.write_str("The game is over"),
        }
    }
}

//! How a game at the board has ended.

use std::fmt;

use crate::chess::{Color, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Rules(Outcome),
    Resigned(Color),
    Flagged(Color),
    FlaggedAgainstBareKing(Color),
    Agreed,
    /// The result that a file gave, without a reason.
    Recorded(&'static str),
}

impl Ending {
    pub fn result(self) -> &'static str {
        const WINS: [&str; 2] = ["1-0", "0-1"];
        match self {
            Self::Rules(Outcome::Checkmate { winner }) => WINS[winner],
            Self::Resigned(loser) | Self::Flagged(loser) => WINS[!loser],
            Self::Recorded(result) => result,
            Self::Rules(_) | Self::FlaggedAgainstBareKing(_) | Self::Agreed => "1/2-1/2",
        }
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

//! Who won.

use super::{Color, Outcome, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    BlackWon = 0,
    Draw = 1,
    WhiteWon = 2,
}

impl GameResult {
    pub const ALL: [Self; 3] = [Self::BlackWon, Self::Draw, Self::WhiteWon];

    pub fn won_by(winner: Color) -> Self {
        [Self::WhiteWon, Self::BlackWon][winner]
    }

    /// When the flag of `late` falls. A bare king cannot win.
    pub fn on_time(late: Color, position: &Position) -> Self {
        if position.has_bare_king(!late) { Self::Draw } else { Self::won_by(!late) }
    }

    pub fn to_pgn(self) -> &'static str {
        ["0-1", "1/2-1/2", "1-0"][self as usize]
    }

    pub fn from_pgn(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|result| result.to_pgn() == text)
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(self, side: Color) -> u8 {
        [self as u8, 2 - self as u8][side]
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Checkmate { winner } => Self::won_by(winner),
            _ => Self::Draw,
        }
    }
}

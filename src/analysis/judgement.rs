//! Winning chances, and the slips that lose them. The formulas and thresholds are Lichess's.

use crate::engine::Score;

const MAX_CENTIPAWNS: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Slip {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn glyph(self) -> &'static str {
        ["$6", "$2", "$4"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    /// Both scores are the mover's.
    pub fn between(before: Score, after: Score) -> Option<Self> {
        // Letting a mate slip, or walking into one, matters less where the game is decided anyway.
        let by_lead = |lead: Score| Self::ALL[[999, 700].iter().filter(|&&bar| lead.centipawns() <= bar).count()];
        match [before, after].map(|score| score.moves_to_mate().map(|_| score.is_win())) {
            [None, Some(false)] => Some(by_lead(-before)),
            [Some(true), None | Some(false)] => Some(by_lead(after)),
            _ => Self::ALL
                .into_iter()
                .zip([5.0, 10.0, 15.0])
                .rfind(|&(_, bar)| chances(before) - chances(after) >= bar)
                .map(|it| it.0),
        }
    }
}

/// Lichess's formulas are made for Stockfish's scores, which are about 1.5 times Vaquita's until the game is won.
pub fn on_lichess_scale(score: Score) -> Score {
    let is_ordinary = score.centipawns().abs() <= Score::MAX_SHOWN - 100;
    if is_ordinary { score + (score.centipawns() / 2).clamp(-100, 100) } else { score }
}

pub fn capped(score: Score) -> i32 {
    score.centipawns().clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS)
}

/// In per cent, for human players.
pub fn chances(score: Score) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(capped(score))).exp())
}

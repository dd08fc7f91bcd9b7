//! How good each move was, by the winning chances that it lost. The formulas and thresholds are Lichess's.

use std::fmt;

use crate::{
    chess::{Color, Move, Position},
    engine::Score,
    player::PvLine,
};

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
    fn between(before: Score, after: Score) -> Option<Self> {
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

fn capped(score: Score) -> i32 {
    score.centipawns().clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS)
}

/// In per cent, for human players.
pub fn chances(score: Score) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(capped(score))).exp())
}

/// One ply of a game, judged.
pub struct Verdict {
    pub before: Position,
    /// `None` for a null move.
    pub played: Option<Move>,
    /// What the engine would have played.
    pub best: PvLine,
    /// After the move, for the side that then has the turn.
    pub score: Score,
    pub slip: Option<Slip>,
}

impl Verdict {
    pub fn new(before: Position, played: Option<Move>, best: PvLine, score: Score) -> Self {
        let mut verdict = Self { before, played, best, score, slip: None };
        verdict.slip = played.and_then(|_| Slip::between(verdict.best.score, verdict.kept()));
        verdict
    }

    /// The mover's score after the move. The engine's own choice loses nothing, even if a later search sees more.
    fn kept(&self) -> Score {
        if self.played == self.best.moves.first().copied() { self.best.score } else { -self.score }
    }

    fn accuracy(&self) -> f64 {
        let lost = (chances(self.best.score) - chances(self.kept())).max(0.0);
        (103.1668 * (-0.04354 * lost).exp() - 2.1669).clamp(0.0, 100.0)
    }

    pub fn white_score(&self) -> Score {
        self.score.flipped_for(!self.before.side_to_move())
    }
}

/// One player's game in figures.
pub struct Summary {
    pub accuracy: f64,
    pub average_loss: f64,
    pub slips: [usize; 3],
}

impl Summary {
    /// `None` for a player without a move.
    pub fn of(side: Color, verdicts: &[Verdict]) -> Option<Self> {
        let is_own = |verdict: &Verdict| verdict.played.is_some() && verdict.before.side_to_move() == side;
        let own: Vec<_> = verdicts.iter().zip(volatilities(verdicts)?).filter(|(verdict, _)| is_own(verdict)).collect();
        let sum = |term: &dyn Fn(&Verdict, f64) -> f64| {
            own.iter().map(|&(verdict, weight)| term(verdict, weight)).sum::<f64>()
        };
        // Sharp phases count for more, and the harmonic mean keeps one blunder from vanishing among easy moves.
        let weighted = sum(&|verdict, weight| verdict.accuracy() * weight) / sum(&|_, weight| weight);
        let harmonic = own.len() as f64 / sum(&|verdict, _| verdict.accuracy().max(1.0).recip());
        let loss = sum(&|verdict, _| (capped(verdict.best.score) - capped(verdict.kept())).max(0).into());
        (!own.is_empty()).then(|| Self {
            accuracy: (weighted + harmonic) / 2.0,
            average_loss: loss / own.len() as f64,
            slips: Slip::ALL.map(|slip| own.iter().filter(|(verdict, _)| verdict.slip == Some(slip)).count()),
        })
    }
}

/// For each ply, the standard deviation of the winning chances in the window that ends with it.
fn volatilities(verdicts: &[Verdict]) -> Option<Vec<f64>> {
    let first = verdicts.first().map(|first| first.best.score.flipped_for(first.before.side_to_move()))?;
    let all: Vec<f64> = [first].into_iter().chain(verdicts.iter().map(Verdict::white_score)).map(chances).collect();
    let size = (verdicts.len() / 10).clamp(2, 8);
    let deviation = |ply: usize| {
        let window = &all[(ply + 2).saturating_sub(size)..][..size];
        let mean = window.iter().sum::<f64>() / size as f64;
        (window.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / size as f64).sqrt().clamp(0.5, 12.0)
    };
    Some((0..verdicts.len()).map(deviation).collect())
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { accuracy, average_loss, slips: [inaccuracies, mistakes, blunders] } = self;
        write!(out, "accuracy {accuracy:.1}%, average loss {average_loss:.0}, ")?;
        write!(out, "inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}")
    }
}

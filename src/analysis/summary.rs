//! A player's accuracy in one game, by Lichess's formula.

use std::fmt;

use super::{
    judgement::{Slip, capped, chances},
    verdict::Verdict,
};
use crate::chess::Color;

/// One player's game in figures.
pub struct Summary {
    pub accuracy: f64,
    pub average_loss: f64,
    pub slips: [usize; 3],
}

impl Summary {
    /// `None` for a player without a move.
    pub fn of(side: Color, verdicts: &[Verdict]) -> Option<Self> {
        Self::of_plies(&plies_of(side, verdicts), verdicts)
    }

    /// The same for some of a game's moves.
    pub fn of_plies(plies: &[usize], verdicts: &[Verdict]) -> Option<Self> {
        let weights = volatilities(verdicts)?;
        let own = Vec::from_iter(plies.iter().map(|&ply| (&verdicts[ply], weights[ply])));
        let sum = |term: &dyn Fn(&Verdict, f64) -> f64| {
            own.iter().map(|&(verdict, weight)| term(verdict, weight)).sum::<f64>()
        };
        // Sharp phases count for more, and the harmonic mean keeps one blunder from vanishing among easy moves.
        let weighted = sum(&|verdict, weight| verdict.accuracy() * weight) / sum(&|_, weight| weight);
        let harmonic = own.len() as f64 / sum(&|verdict, _| verdict.accuracy().max(1.0).recip());
        let loss = sum(&|verdict, _| (capped(verdict.best.score) - capped(verdict.kept)).max(0).into());
        (!own.is_empty()).then(|| Self {
            accuracy: (weighted + harmonic) / 2.0,
            average_loss: loss / own.len() as f64,
            slips: Slip::ALL.map(|slip| own.iter().filter(|(verdict, _)| verdict.slip == Some(slip)).count()),
        })
    }
}

pub fn plies_of(side: Color, verdicts: &[Verdict]) -> Vec<usize> {
    let is_own = |verdict: &Verdict| verdict.played.is_some() && verdict.before.side_to_move() == side;
    (0..verdicts.len()).filter(|&ply| is_own(&verdicts[ply])).collect()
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

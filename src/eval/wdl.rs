//! The chances of a win, a draw and a loss that go with a score.

use std::fmt;

use crate::chess::{PieceKind, Position};

/// The material of both sides, in pawns, at which the model has values. Between them it is linear.
pub const KNOTS: [i32; 3] = [10, 44, 78];

/// A win has the chance `sigmoid((score - even_chance) / spread)`, and a loss that of a win with the score negated.
///
/// Scores are on the scale of the training data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WdlModel {
    pub even_chance: [f64; 3],
    pub spread: [f64; 3],
}

/// Within the range of the knots.
pub fn material(position: &Position) -> i32 {
    let pawns = PieceKind::ALL.into_iter().map(|kind| kind.worth_in_pawns() * position.all(kind).count());
    pawns.sum::<i32>().clamp(KNOTS[0], KNOTS[2])
}

fn interpolate(values: [f64; 3], material: i32) -> f64 {
    let low = usize::from(material > KNOTS[1]);
    let share = f64::from(material - KNOTS[low]) / f64::from(KNOTS[low + 1] - KNOTS[low]);
    values[low] + share * (values[low + 1] - values[low])
}

impl WdlModel {
    /// What `vaquita data wdl` printed for the embedded net. `nets/README.md` names the games.
    pub const FITTED: Self = Self { even_chance: [212.1, 137.3, 88.1], spread: [37.9, 71.3, 71.7] };

    /// The score that wins every second game.
    pub fn even_chance_at(&self, material: i32) -> f64 {
        interpolate(self.even_chance, material)
    }

    /// Of a win, a draw and a loss.
    pub fn chances(&self, centipawns: f64, material: i32) -> [f64; 3] {
        let (even_chance, spread) = (self.even_chance_at(material), interpolate(self.spread, material));
        let [win, loss] = [centipawns, -centipawns].map(|lead| 1.0 / (1.0 + ((even_chance - lead) / spread).exp()));
        [win, 1.0 - win - loss, loss]
    }
}

/// As source code.
impl fmt::Display for WdlModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Self {{ even_chance: {:.1?}, spread: {:.1?} }}", self.even_chance, self.spread)
    }
}

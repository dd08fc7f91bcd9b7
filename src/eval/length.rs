//! How long a game still lasts.

use super::{
    Perspective, Score,
    architecture::{Head, PLACEMENTS},
    compact::{CompactNet, Hidden, Inputs, UNIT},
};
use crate::{
    chess::{Color, Game, Piece, PieceKind, Position},
    sys::simd::{Simd, dispatch},
};

/// The plies that an output of 1.0 stands for.
pub const PLIES_SCALE: i32 = 32;
pub const LEADS: usize = 48;
const COUNTS: usize = 9;
const CLOCKS: usize = 26;

/// How many there are of each piece but the kings.
const FIRST_COUNT: usize = PLACEMENTS;
const FIRST_LEAD: usize = FIRST_COUNT + 10 * COUNTS;
const FIRST_CLOCK: usize = FIRST_LEAD + LEADS;
const INPUTS: usize = FIRST_CLOCK + CLOCKS;
pub const OUTPUT_ROW: u16 = INPUTS as u16 + 1;

const _: () = assert!(Head::Length.shape().inputs as usize == INPUTS);

/// The size of a score, in steps that grow with it.
pub fn lead(score: Score) -> usize {
    (score.centipawns().unsigned_abs().isqrt() as usize / 2).min(LEADS - 1)
}

/// The board is seen by the side that is ahead. `score` is for the side to move, on the scale of the training data.
pub fn inputs(position: &Position, score: Score) -> Inputs {
    let leader = if score >= Score::DRAW { position.side_to_move() } else { !position.side_to_move() };
    let perspective = Perspective::new(leader, position.king(leader));
    let placements = position.placements().map(|(piece, square)| perspective.feature(piece, square));
    let men = [leader, !leader]
        .into_iter()
        .flat_map(|side: Color| PieceKind::ALL[..5].iter().map(move |&kind| Piece::new(side, kind)));
    let counts = men.enumerate().map(|(index, piece)| {
        FIRST_COUNT + index * COUNTS + (position.pieces(piece.color(), piece.kind()).count() as usize).min(COUNTS - 1)
    });
    let clock = (usize::from(position.halfmove_clock()) / 4).min(CLOCKS - 1);
    placements
        .chain(counts)
        .chain([FIRST_LEAD + lead(score), FIRST_CLOCK + clock, INPUTS])
        .map(|row| row as u16)
        .collect()
}

pub struct Length(pub CompactNet);

impl Length {
    /// The median moves until the rules end the game. `score` is as for [`inputs`], and a mate tells its own length.
    pub fn moves_left(&self, position: &Position, score: Score) -> u32 {
        match score.moves_to_mate() {
            _ if Game::new(position.clone()).outcome().is_some() => 0,
            Some(moves) => moves.unsigned_abs(),
            None => dispatch!(|simd| self.plies_left(simd, position, score)).div_ceil(2),
        }
    }

    pub fn plies_left(&self, simd: impl Simd, position: &Position, score: Score) -> u32 {
        let (inputs, mut hidden) = (inputs(position, score), Hidden::default());
        let output = simd.enable(
            #[inline(always)]
            || {
                self.0.activate(&inputs, &mut hidden);
                self.0.output(simd, &hidden, [OUTPUT_ROW])
            },
        );
        let units_per_ply = UNIT / PLIES_SCALE;
        ((output + units_per_ply / 2) / units_per_ply).max(1) as u32
    }
}

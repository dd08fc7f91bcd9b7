//! The evaluation made of chess rules of thumb. It plays the games that the first net learns from.

mod king;
mod pawns;
mod pieces;
mod placement;
mod tapered;

pub use pawns::PawnTable;
use pieces::Activity;
use tapered::{OPENING_PHASE, Tapered};

use super::Score;
use crate::{
    chess::{Bitboard, Color, PieceKind, Position, attacks},
    sys::simd::Simd,
};

const TEMPO: i32 = 18;
const PHASE_WEIGHT: [i32; 6] = [0, 1, 1, 2, 4, 0];

pub fn evaluate(simd: impl Simd, position: &Position, pawn_table: &mut PawnTable) -> Score {
    simd.enable(
        #[inline(always)]
        || {
            let pawns = pawn_table.probe(position);
            let (white, black) = (Activity::of(position, Color::White), Activity::of(position, Color::Black));
            let balance = pawns.balance + side_score(position, Color::White, &white, &black, pawns.passed)
                - side_score(position, Color::Black, &black, &white, pawns.passed);
            let phase = (phase(position, Color::White) + phase(position, Color::Black)).min(OPENING_PHASE);
            let scaled = balance.blend(phase) / if has_only_opposite_bishops(position) { 2 } else { 1 };
            Score::estimate(scaled).flipped_for(position.side_to_move()) + TEMPO
        },
    )
}

#[inline(always)]
fn side_score(position: &Position, us: Color, ours: &Activity, theirs: &Activity, passed: Bitboard) -> Tapered {
    ours.score
        + ours.threats(position, us, theirs)
        + king::safety(position, us, ours, theirs)
        + king::escort(position, us, passed)
}

#[inline(always)]
fn phase(position: &Position, side: Color) -> i32 {
    let mut phase = 0;
    for kind in PieceKind::ALL {
        phase += PHASE_WEIGHT[kind] * position.pieces(side, kind).count();
    }
    phase
}

#[inline(always)]
fn has_only_opposite_bishops(position: &Position) -> bool {
    let [white, black] = Color::BOTH.map(|color| position.non_pawn_material(color));
    white | black == position.all(PieceKind::Bishop) && attacks::are_opposite_bishops(white, black)
}

//! What a player may want pointed out in a position.

use crate::chess::{Bitboard, Color, Piece, PieceKind, Position};

/// The pieces of both sides that a capture would win material from.
pub fn hanging_pieces(position: &Position) -> Bitboard {
    let winnable = |position: &Position| {
        let captures = position.move_list().into_iter().filter(|&mv| position.victim(mv).is_some());
        let winning = captures.filter(|&mv| position.see_reaches(mv, 1));
        winning.map(|mv| position.capture_square(mv)).collect::<Bitboard>()
    };
    let threatened = if position.in_check() { Bitboard::EMPTY } else { winnable(&position.after_move_or_pass(None)) };
    winnable(position) | threatened
}

/// The enemy pieces that `side` has taken beyond an even trade, and its lead in pawns.
pub fn surplus(position: &Position, side: Color) -> (Vec<Piece>, i32) {
    let (mut taken, mut lead) = (Vec::new(), 0);
    for kind in PieceKind::ALL.into_iter().rev() {
        let more = position.pieces(side, kind).count() - position.pieces(!side, kind).count();
        taken.extend((0..more).map(|_| Piece::new(!side, kind)));
        lead += more * kind.worth_in_pawns();
    }
    (taken, lead)
}

/// For a screen reader: `White: king e1, rook a1.`
pub fn list_pieces(position: &Position, side: Color) -> String {
    let kinds = PieceKind::ALL.into_iter().rev().filter(|&kind| position.pieces(side, kind).any());
    let groups = kinds.map(|kind| format!("{} {}", kind.name(), list_squares(position.pieces(side, kind))));
    format!("{side}: {}.", groups.collect::<Vec<_>>().join(", "))
}

pub fn list_squares(squares: Bitboard) -> String {
    squares.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
}

//! Driving a bare king to where it is mated.

use super::KNOWN_WIN;
use crate::chess::{Bitboard, Color, PieceKind, Position, Square};

/// The winner's centipawns, if its pieces can force mate.
pub fn mating_progress(position: &Position, winner: Color) -> Option<i32> {
    let (hunter, prey) = (position.king(winner), position.king(!winner));
    let bishops = position.all(PieceKind::Bishop);
    let (dark_bishops, light_bishops) = (bishops & Bitboard::DARK_SQUARES, bishops & !Bitboard::DARK_SQUARES);
    let cornering = if position.straight_sliders().any() || dark_bishops.any() && light_bishops.any() {
        50 * (6 - prey.centrality())
    } else if bishops.any() && position.all(PieceKind::Knight).any() {
        400 * nearness_to_mating_corner(prey, dark_bishops.any())
    } else {
        return None;
    };
    // A stalemate in the corner would otherwise look like the best of all positions.
    if position.side_to_move() != winner && position.count_moves() == 0 {
        return Some(0);
    }
    let material: i32 = PieceKind::ALL.into_iter().map(|kind| kind.see_value() * position.all(kind).count()).sum();
    let steps_apart = hunter.file().abs_diff(prey.file()) + hunter.rank().abs_diff(prey.rank());
    Some(KNOWN_WIN + material + cornering - 20 * i32::from(steps_apart))
}

/// Bishop and knight mate only in a corner of the bishop's shade: 7 there, and 0 on the other long diagonal.
fn nearness_to_mating_corner(king: Square, dark_bishop: bool) -> i32 {
    let file = if dark_bishop { king.file() } else { 7 - king.file() };
    i32::from((file + king.rank()).abs_diff(7))
}

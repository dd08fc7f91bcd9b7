//! Mating a bare king, which self-play shows too rarely for a net to learn.

use crate::chess::{Bitboard, Color, PieceKind, Position, Square};

/// Above any ordinary evaluation, so that the winner is glad to trade into a known mate.
pub const KNOWN_WIN: i32 = 4000;

/// The centipawns for the side to move when a bare king faces pieces that can force mate.
#[inline(always)]
pub fn against_bare_king(position: &Position) -> Option<i32> {
    let us = position.side_to_move();
    if !position.side(!us).has_several() {
        mating_progress(position, us)
    } else if !position.side(us).has_several() {
        mating_progress(position, !us).map(|progress| -progress)
    } else {
        None
    }
}

#[inline(never)]
fn mating_progress(position: &Position, winner: Color) -> Option<i32> {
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

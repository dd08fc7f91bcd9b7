//! What a line proves: a mate, or material won by a hanging piece, a fork or a pin.

use crate::{
    chess::{Bitboard, Color, Move, PieceKind, Position, Square, attacks},
    player::PvLine,
};

const LEAST_SHOWN_PLIES: usize = 6;
const MAX_SHOWN_PLIES: usize = 14;
/// In pawns. Less may be a trade that the line has not finished.
const LEAST_GAIN: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motif {
    Mate(i32),
    Hanging(PieceKind, Square),
    Fork,
    Pin,
}

impl Motif {
    /// As Lichess names it.
    pub fn theme(self) -> &'static str {
        match self {
            Self::Mate(_) => "mate",
            Self::Hanging(..) => "hangingPiece",
            Self::Fork => "fork",
            Self::Pin => "pin",
        }
    }
}

/// As much of a line as makes its point: all of a mate, or else up to where the captures and checks are over.
pub fn telling_part<'a>(position: &Position, line: &'a PvLine) -> &'a [Move] {
    let (mut position, mut length) = (position.clone(), 0);
    for &mv in &line.moves {
        let is_forcing = position.in_check() || position.is_noisy(mv) || position.checks_directly(mv);
        let goes_on = length < LEAST_SHOWN_PLIES || is_forcing && length < MAX_SHOWN_PLIES;
        if !goes_on && line.score.plies_to_mate().is_none() {
            break;
        }
        position.play_unchecked(mv);
        length += 1;
    }
    &line.moves[..length]
}

/// For the side to move, which has just lost `owed` pawns' worth and must win that back first.
pub fn find(position: &Position, line: &PvLine, owed: i32) -> Option<Motif> {
    if let Some(moves) = line.score.moves_to_mate() {
        return (moves > 0).then_some(Motif::Mate(moves));
    }
    let (moves, us, mut positions) = (telling_part(position, line), position.side_to_move(), vec![position.clone()]);
    moves.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
    if lead(&positions[moves.len()], us) - lead(position, us) < owed + LEAST_GAIN {
        return None;
    }
    let within = |own_moves: usize, is_there: fn(&Position, Move, Option<Move>) -> bool| {
        (0..moves.len()).step_by(2).take(own_moves).any(|ply| {
            let capture = moves.get(ply + 2).copied().filter(|&next| positions[ply + 2].victim(next).is_some());
            is_there(&positions[ply], moves[ply], capture)
        })
    };
    let free = position.victim(moves[0]).filter(|kind| kind.worth_in_pawns() >= owed + LEAST_GAIN);
    match free.filter(|_| defenders(&positions[1], moves[0].to(), !us).is_empty()) {
        Some(kind) => Some(Motif::Hanging(kind, moves[0].to())),
        None if within(3, forks) => Some(Motif::Fork),
        None => within(2, uses_pin).then_some(Motif::Pin),
    }
}

fn lead(position: &Position, side: Color) -> i32 {
    let more = |kind| position.pieces(side, kind).count() - position.pieces(!side, kind).count();
    PieceKind::ALL.into_iter().map(|kind| more(kind) * kind.worth_in_pawns()).sum()
}

fn defenders(position: &Position, square: Square, side: Color) -> Bitboard {
    position.attackers(square, position.occupied()) & position.side(side)
}

/// The piece attacks two that cannot both be saved, and with the next move it takes one.
fn forks(before: &Position, mv: Move, capture: Option<Move>) -> bool {
    let (after, them, kind) = (before.after(mv), !before.side_to_move(), before.mover(mv).kind());
    let is_at_stake = |target: &Square| match after.piece_on(*target).map(|piece| piece.kind()) {
        None | Some(PieceKind::Pawn) => false,
        Some(PieceKind::King) => true,
        Some(other) => other.worth_in_pawns() > kind.worth_in_pawns() || defenders(&after, *target, them).is_empty(),
    };
    let reach = match mv.promotion().unwrap_or(kind) {
        PieceKind::King => Bitboard::EMPTY,
        PieceKind::Pawn => attacks::pawn(!them, mv.to()),
        kind => attacks::piece(kind, mv.to(), after.occupied()),
    };
    let targets: Bitboard = (reach & after.side(them)).into_iter().filter(is_at_stake).collect();
    targets.has_several() && capture.is_some_and(|next| next.from() == mv.to() && targets.contains(next.to()))
}

/// A piece that is pinned to its king is taken next, or would otherwise win the piece that moves.
fn uses_pin(before: &Position, mv: Move, capture: Option<Move>) -> bool {
    let (after, them) = (before.after(mv), !before.side_to_move());
    let pinned = after.pinned() & after.side(them);
    let is_lost = capture.is_some_and(|next| (pinned & !after.all(PieceKind::Pawn)).contains(next.to()));
    let can_take = |guard| after.move_list().iter().any(|reply| reply.from() == guard && reply.to() == mv.to());
    let is_guard_tied = (defenders(&after, mv.to(), them) & pinned).into_iter().any(|guard| !can_take(guard));
    is_lost || is_guard_tied && !before.see_reaches(mv, 0)
}

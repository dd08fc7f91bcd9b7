//! The king: its safety in the middlegame and its part in the race of passed pawns.

use super::{pieces::Activity, placement, tapered::Tapered};
use crate::chess::{Bitboard, Color, PieceKind, Position, attacks};

const SHIELD_PAWN: Tapered = Tapered(12, 0);
const FILE_WITHOUT_SHIELD: Tapered = Tapered(-18, 0);
const SAFE_CHECK_DANGER: [i32; 6] = [0, 22, 12, 24, 16, 0];
const MAX_DANGER: i32 = 110;

#[inline(always)]
pub fn safety(position: &Position, us: Color, defence: &Activity, attack: &Activity) -> Tapered {
    let king = position.king(us);
    let pawns = position.pieces(us, PieceKind::Pawn);
    let front = Bitboard::of(king) | Bitboard::of(king).east() | Bitboard::of(king).west();
    let shelter = SHIELD_PAWN * (attacks::king(king) & pawns).count()
        + FILE_WITHOUT_SHIELD * (front & !(pawns | pawns.ahead(!us))).count();

    let mut danger = attack.king_pressure;
    let safe_for_them = !(defence.attacks | position.side(!us));
    for kind in [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen] {
        let checks = attacks::piece(kind, king, position.occupied()) & attack.attacks_by_kind[kind] & safe_for_them;
        danger += SAFE_CHECK_DANGER[kind] * i32::from(checks.any());
    }
    if position.pieces(!us, PieceKind::Queen).is_empty() {
        danger /= 2;
    }
    // Attackers are worth more together than apart.
    let danger = danger.min(MAX_DANGER);
    placement::value(us, PieceKind::King, king) + shelter - Tapered(danger * danger / 22, danger / 3)
}

/// Our passed pawns are worth more with a free path, our king near and theirs far.
#[inline(always)]
pub fn escort(position: &Position, us: Color, passed: Bitboard) -> Tapered {
    let mut endgame = 0;
    for pawn in passed & position.side(us) {
        let urgency = (i32::from(pawn.relative_to(us).rank()) - 2).max(0);
        let stop = pawn.offset(us.forward());
        let distance = |color| i32::from(position.king(color).distance(stop).min(5));
        let is_free = i32::from(position.piece_on(stop).is_none());
        endgame += urgency * (7 * distance(!us) - 4 * distance(us) + 12 * is_free - 12);
    }
    Tapered(0, endgame)
}

//! Knights, bishops, rooks and queens: where they stand and what they attack.

use super::{placement, tapered::Tapered};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

/// By piece kind: the worth of one more safe square, and the number of squares that is ordinary.
const MOBILITY: [(Tapered, i32); 6] = [
    (Tapered(0, 0), 0),
    (Tapered(6, 6), 4),
    (Tapered(5, 6), 6),
    (Tapered(3, 5), 6),
    (Tapered(2, 3), 12),
    (Tapered(0, 0), 0),
];
const KING_ATTACK_WEIGHT: [i32; 6] = [0, 7, 6, 7, 9, 0];
const BISHOP_PAIR: Tapered = Tapered(28, 55);
const KNIGHT_OUTPOST: Tapered = Tapered(28, 16);
const BISHOP_OUTPOST: Tapered = Tapered(18, 6);
const ROOK_ON_OPEN_FILE: Tapered = Tapered(32, 10);
const ROOK_ON_HALF_OPEN_FILE: Tapered = Tapered(14, 8);
const ROOK_ON_SEVENTH: Tapered = Tapered(10, 22);
const ATTACKED_BY_CHEAPER: Tapered = Tapered(42, 30);
const HANGING: Tapered = Tapered(18, 16);

/// What one side's pieces do.
pub struct Activity {
    pub score: Tapered,
    pub attacks_by_kind: [Bitboard; 6],
    pub attacks: Bitboard,
    /// Weighted attacks on the squares around the enemy king.
    pub king_pressure: i32,
}

impl Activity {
    #[inline(always)]
    pub fn of(position: &Position, us: Color) -> Self {
        let mut activity = Self {
            score: Tapered(0, 0),
            attacks_by_kind: Default::default(),
            attacks: Bitboard::EMPTY,
            king_pressure: 0,
        };
        let our_pawns = position.pieces(us, PieceKind::Pawn);
        let their_pawn_attacks = attacks::pawns(!us, position.pieces(!us, PieceKind::Pawn));
        let safe = !(their_pawn_attacks | our_pawns | position.king(us));
        let king_zone = attacks::king(position.king(!us));
        activity.attacks_by_kind[PieceKind::Pawn] = attacks::pawns(us, our_pawns);
        activity.attacks_by_kind[PieceKind::King] = attacks::king(position.king(us));

        let far_half = Bitboard::relative_rank(us, 2).ahead(us);
        let can_be_chased = their_pawn_attacks | their_pawn_attacks.ahead(!us);
        let outposts = far_half & activity.attacks_by_kind[PieceKind::Pawn] & !can_be_chased;
        activity.score += KNIGHT_OUTPOST * (outposts & position.pieces(us, PieceKind::Knight)).count()
            + BISHOP_OUTPOST * (outposts & position.pieces(us, PieceKind::Bishop)).count()
            + BISHOP_PAIR * i32::from(position.pieces(us, PieceKind::Bishop).has_several());

        for kind in [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen] {
            let (square_worth, ordinary) = MOBILITY[kind];
            for square in position.pieces(us, kind) {
                let attacked = attacks::piece(kind, square, position.occupied());
                activity.attacks_by_kind[kind] |= attacked;
                activity.king_pressure += KING_ATTACK_WEIGHT[kind] * (attacked & king_zone).count();
                activity.score +=
                    placement::value(us, kind, square) + square_worth * ((attacked & safe).count() - ordinary);
            }
        }
        for rook in position.pieces(us, PieceKind::Rook) {
            activity.score += rook_bonus(position, us, rook);
        }
        activity.attacks = activity.attacks_by_kind.into_iter().fold(Bitboard::EMPTY, |all, some| all | some);
        activity
    }

    /// The enemy pieces that hang or are attacked by something cheaper.
    #[inline(always)]
    pub fn threats(&self, position: &Position, us: Color, defence: &Self) -> Tapered {
        let by = &self.attacks_by_kind;
        let outranked = by[PieceKind::Pawn] & position.non_pawn_material(!us)
            | (by[PieceKind::Knight] | by[PieceKind::Bishop]) & position.straight_sliders()
            | by[PieceKind::Rook] & position.all(PieceKind::Queen);
        let hanging = self.attacks & !defence.attacks;
        ATTACKED_BY_CHEAPER * (outranked & position.side(!us)).count()
            + HANGING * (hanging & position.side(!us)).count()
    }
}

#[inline(always)]
fn rook_bonus(position: &Position, us: Color, rook: Square) -> Tapered {
    let pawns_on_file = position.all(PieceKind::Pawn) & Bitboard::file(rook.file());
    let file_bonus = match (pawns_on_file.any(), (pawns_on_file & position.side(us)).any()) {
        (false, _) => ROOK_ON_OPEN_FILE,
        (true, false) => ROOK_ON_HALF_OPEN_FILE,
        (true, true) => Tapered(0, 0),
    };
    file_bonus + ROOK_ON_SEVENTH * i32::from(rook.relative_to(us).rank() == 6)
}

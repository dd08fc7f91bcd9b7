//! The board as the attack net sees it.

use crate::chess::{Bitboard, Color, PieceKind, Position, Square};

/// Where all pieces stand. It need not be a legal position, since the trainer takes pieces off.
pub struct Armies {
    pub by_kind: [Bitboard; 6],
    pub by_color: [Bitboard; 2],
    pub castling_rooks: Bitboard,
    pub side_to_move: Color,
}

impl Armies {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (by_kind, by_color) = position.piece_sets();
        Self { by_kind, by_color, castling_rooks: position.castling_rooks(), side_to_move: position.side_to_move() }
    }

    #[inline(always)]
    pub fn all(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind]
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color[color] & self.by_kind[kind]
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, PieceKind::King).lowest()
    }

    /// Knights, bishops, rooks and queens.
    #[inline(always)]
    pub fn officers(&self, color: Color) -> Bitboard {
        self.side(color) & !(self.all(PieceKind::Pawn) | self.all(PieceKind::King))
    }

    /// The number of the kind of piece on a square. A king counts as a pawn.
    #[inline(always)]
    pub fn kind_on(&self, square: Square) -> usize {
        let [_, knights, bishops, rooks, queens, _] = self.by_kind;
        let digit = |set: Bitboard| usize::from(set.contains(square));
        digit(knights | rooks) + 2 * digit(bishops | rooks) + 4 * digit(queens)
    }
}

//! The squares that a side attacks, and the pieces that stand in its sliders' way.

use super::Armies;
use crate::chess::{
    Bitboard, Color,
    PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook},
    Square, attacks,
};

/// The pieces of either side that stand alone between a slider and its target.
#[derive(Clone, Copy)]
pub struct Shields {
    pub target: Square,
    pub all: Bitboard,
    /// Those whose slider is vulnerable.
    pub from_vulnerable: Bitboard,
}

impl Shields {
    /// A slider is `vulnerable` if its owner would lose by an exchange on its square: a queen, or an undefended piece.
    #[inline(always)]
    pub fn new(armies: &Armies, target: Square, sliders: Bitboard, vulnerable: Bitboard) -> Self {
        let diagonal = attacks::bishop_rays(target) & (armies.all(Bishop) | armies.all(Queen));
        let straight = attacks::rook_rays(target) & (armies.all(Rook) | armies.all(Queen));
        let mut shields = Self { target, all: Bitboard::EMPTY, from_vulnerable: Bitboard::EMPTY };
        for slider in (diagonal | straight) & sliders {
            let blockers = attacks::between(target, slider) & armies.occupied();
            let shield = blockers.only_if(!blockers.has_several());
            shields.all |= shield;
            shields.from_vulnerable |= shield.only_if(vulnerable.contains(slider));
        }
        shields
    }
}

/// The squares that one side attacks. A pinned piece attacks nothing.
pub struct Cover {
    pub by_kind: [Bitboard; 6],
    pub once: Bitboard,
    pub twice: Bitboard,
    pub king_shields: Shields,
}

impl Cover {
    #[inline(always)]
    pub fn new(armies: &Armies, side: Color) -> Self {
        let king_shields = Shields::new(armies, armies.king(side), armies.side(!side), armies.all(Queen));
        let (free, occupied) = (armies.side(side) & !king_shields.all, armies.occupied());
        let mut cover =
            Self { by_kind: [Bitboard::EMPTY; 6], once: Bitboard::EMPTY, twice: Bitboard::EMPTY, king_shields };
        let pawns = (free & armies.all(Pawn)).forward(side);
        cover.add(Pawn, pawns.east());
        cover.add(Pawn, pawns.west());
        cover.add(King, attacks::king(armies.king(side)));
        for knight in free & armies.all(Knight) {
            cover.add(Knight, attacks::knight(knight));
        }
        for bishop in free & armies.all(Bishop) {
            cover.add(Bishop, attacks::bishop(bishop, occupied));
        }
        for rook in free & armies.all(Rook) {
            let reach = attacks::rook(rook, occupied);
            cover.add(Rook, reach);
            cover.add_batteries(rook, reach, reach & (armies.all(Rook) | armies.all(Queen)) & free);
        }
        for queen in free & armies.all(Queen) {
            let (diagonal, straight) = (attacks::bishop(queen, occupied), attacks::rook(queen, occupied));
            cover.add(Queen, diagonal | straight);
            let behind = diagonal & armies.all(Bishop) | straight & armies.all(Rook);
            cover.add_batteries(queen, diagonal | straight, behind & free);
        }
        cover
    }

    #[inline(always)]
    fn add(&mut self, kind: PieceKind, squares: Bitboard) {
        self.by_kind[kind] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    /// A slider behind another attacks what the one in front does along their line.
    #[inline(always)]
    fn add_batteries(&mut self, front: Square, reach: Bitboard, behind: Bitboard) {
        for slider in behind {
            self.twice |= reach & attacks::ray_through(slider, front) & !attacks::between(slider, front);
        }
    }

    /// The squares that pawns attack, then those that a minor piece or less does, a rook or less, and a queen or less.
    #[inline(always)]
    pub fn by_worth(&self) -> [Bitboard; 4] {
        let [pawns, knights, bishops, rooks, queens, _] = self.by_kind;
        let minors = pawns | knights | bishops;
        [pawns, minors, minors | rooks, minors | rooks | queens]
    }
}

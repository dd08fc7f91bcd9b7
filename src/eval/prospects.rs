//! What a move would risk and threaten, judged from the squares alone. Move ordering and the policy share it.

use crate::chess::{Bitboard, PieceKind, Position, Threats, attacks};

/// For the side to move. The arrays have a set of squares for each kind of its pieces.
pub struct Prospects {
    pub attacked: Bitboard,
    pub defended: Bitboard,
    /// Where it would be lost to something cheaper or for nothing, if it stayed there.
    pub lost_standing: [Bitboard; 6],
    /// The same after moving there.
    pub lost_arriving: [Bitboard; 6],
    pub checks: [Bitboard; 6],
    /// Where it would attack something dearer or undefended.
    pub threatens: [Bitboard; 6],
}

impl Prospects {
    #[inline(always)]
    pub fn new(position: &Position, threats: Threats) -> Self {
        let (once, twice) = cover(position);
        let (mut lost_standing, mut lost_arriving) = (threats.by_cheaper(), threats.by_cheaper());
        for kind in PieceKind::ALL {
            lost_standing[kind] |= threats.all & !once;
            // Only a pawn does not itself attack the square that it steps to.
            lost_arriving[kind] |= threats.all & !if kind == PieceKind::Pawn { once } else { twice };
        }
        Self {
            attacked: threats.all,
            defended: once,
            lost_standing,
            lost_arriving,
            checks: position.checking_squares(),
            threatens: threatening_squares(position, threats.all),
        }
    }
}

/// The squares that the side to move attacks at least once, and at least twice.
#[inline(always)]
fn cover(position: &Position) -> (Bitboard, Bitboard) {
    let (us, occupied) = (position.side_to_move(), position.occupied());
    let (pawns, king) = (attacks::pawns(us, position.pieces(us, PieceKind::Pawn)), attacks::king(position.king(us)));
    let (mut once, mut twice) = (pawns | king, pawns & king);
    let mut add = |squares: Bitboard| (once, twice) = (once | squares, twice | once & squares);
    for knight in position.pieces(us, PieceKind::Knight) {
        add(attacks::knight(knight));
    }
    for slider in position.diagonal_sliders() & position.side(us) {
        add(attacks::bishop(slider, occupied));
    }
    for slider in position.straight_sliders() & position.side(us) {
        add(attacks::rook(slider, occupied));
    }
    (once, twice)
}

#[inline(always)]
fn threatening_squares(position: &Position, protected: Bitboard) -> [Bitboard; 6] {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let loose = position.side(them) & !protected & !position.all(PieceKind::King);
    let [mut knight, mut bishop, mut rook, mut queen] = [Bitboard::EMPTY; 4];
    for prey in loose | position.straight_sliders() & position.side(them) {
        let (diagonal, straight) = (attacks::bishop(prey, occupied), attacks::rook(prey, occupied));
        knight |= attacks::knight(prey);
        bishop |= diagonal;
        rook |= straight.only_if((loose | position.all(PieceKind::Queen)).contains(prey));
        queen |= (diagonal | straight).only_if(loose.contains(prey));
    }
    let beside = loose | loose.east() | loose.west();
    let king = beside | beside.forward(them) | beside.forward(!them);
    [attacks::pawns(them, loose | position.non_pawn_material(them)), knight, bishop, rook, queen, king]
}

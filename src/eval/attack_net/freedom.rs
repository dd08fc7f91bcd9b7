//! The inputs for how freely a side can move: its pawns, its officers, and its king by castling.

use super::{
    attacker::{Attacker, count, holding},
    inputs::*,
};
use crate::chess::{
    Bitboard, Color,
    PieceKind::{Bishop, Knight, Pawn, Queen, Rook},
    attacks,
};

impl<V: FnMut(usize)> Attacker<'_, V> {
    #[inline(always)]
    pub fn visit_freedom(&mut self) {
        self.passers();
        self.pawn_play();
        self.mobility();
        self.castling();
    }

    /// Each passed pawn: its rank, how free its way is, and how far each king is from the square before it.
    #[inline(always)]
    fn passers(&mut self) {
        let Self { armies, us, ours, theirs, .. } = *self;
        let barred = armies.occupied() | theirs.once & !ours.once;
        for pawn in attacks::passed_pawns(us, armies.pieces(us, Pawn), armies.pieces(!us, Pawn)) {
            let stop = pawn.offset(us.forward());
            let is_way_free = (Bitboard::of(pawn).ahead(us) & barred).is_empty();
            let freedom = holding([!armies.occupied(), !barred], stop) + usize::from(is_way_free);
            let distance = |side: Color| usize::from(armies.king(side).distance(stop));
            let rank = usize::from(pawn.relative_to(us).rank()) - 1;
            self.switch_on(PASSERS, [rank, freedom, distance(!us).saturating_sub(1), distance(us) / 2]);
        }
    }

    /// What decides whether a lead can grow: our pawns that can step forward unharmed by pawns, those that cannot,
    /// those with no enemy pawn ahead, and bishops of opposite colours.
    #[inline(always)]
    fn pawn_play(&mut self) {
        let Self { armies, us, theirs, .. } = *self;
        let pawns = armies.pieces(us, Pawn);
        let stuck = pawns & (armies.occupied() | theirs.by_kind[Pawn]).forward(!us);
        let unopposed = pawns & !armies.pieces(!us, Pawn).ahead(!us);
        let opposite =
            usize::from(attacks::are_opposite_bishops(armies.pieces(us, Bishop), armies.pieces(!us, Bishop)));
        self.switch_on(PAWN_PLAY, [count(pawns & !stuck), count(stuck), count(unopposed), opposite]);
    }

    /// Each kind of officer that we have: whether there are several, the squares that they reach and no cheaper piece
    /// attacks, and those of them in the enemy's half.
    #[inline(always)]
    fn mobility(&mut self) {
        let Self { armies, us, ours, theirs, .. } = *self;
        let [pawns, minors, rooks, _] = theirs.by_worth();
        let their_half = Bitboard::relative_rank(us, 3).ahead(us);
        for (kind, cheaper) in [(Knight, pawns), (Bishop, pawns), (Rook, minors), (Queen, rooks)] {
            let (officers, reach) = (armies.pieces(us, kind), ours.by_kind[kind] & !armies.side(us) & !cheaper);
            if officers.any() {
                let several = usize::from(officers.has_several());
                self.switch_on(MOBILITY, [kind as usize - 1, several, count(reach), count(reach & their_half) / 2]);
            }
        }
    }

    /// If we may still castle, which the NNUE cannot see: whether on the king's side, and on the queen's.
    #[inline(always)]
    fn castling(&mut self) {
        let (rooks, king) = (self.armies.castling_rooks & self.armies.side(self.us), self.armies.king(self.us));
        if rooks.any() {
            self.switch_on(CASTLING, [usize::from(rooks.highest() > king), usize::from(rooks.lowest() < king)]);
        }
    }
}

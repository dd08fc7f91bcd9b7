//! The inputs for what a side threatens: pieces, the king, and pins.

use super::{
    attacker::{Attacker, count, holding},
    cover::Shields,
    inputs::*,
};
use crate::chess::{
    Bitboard,
    PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook},
    Square, attacks,
};

impl<V: FnMut(usize)> Attacker<'_, V> {
    #[inline(always)]
    pub fn visit_tactics(&mut self) {
        self.threats();
        self.escapes();
        self.coming_threats();
        self.king_attack();
        self.shields(KING_SHIELDS, self.theirs.king_shields);
        if let Some(queen) = self.their_only_queen() {
            let sliders = self.armies.side(self.us) & !self.armies.all(Queen);
            self.shields(QUEEN_SHIELDS, Shields::new(self.armies, queen, sliders, !self.ours.once));
        }
    }

    #[inline(always)]
    fn their_only_queen(&self) -> Option<Square> {
        let queens = self.armies.pieces(!self.us, Queen);
        if queens.count() == 1 { Some(queens.lowest()) } else { None }
    }

    /// Each piece that we attack, but for pawns that pawns defend: its kind, its cheapest attacker, its defence, and
    /// whether we attack it twice.
    #[inline(always)]
    fn threats(&mut self) {
        let Self { armies, us, ours, theirs, .. } = *self;
        let by_pawn = theirs.by_kind[Pawn];
        for victim in armies.side(!us) & ours.once & !(armies.all(King) | armies.all(Pawn) & by_pawn) {
            let (attacker, twice) = (holding(ours.by_worth(), victim), holding([ours.twice], victim));
            let defence = holding([theirs.once, theirs.twice | by_pawn, by_pawn], victim);
            self.switch_on(THREATS, [armies.kind_on(victim), attacker, defence, twice]);
        }
    }

    /// Each officer that we attack: its kind, its safe moves (none if it is pinned), and whether it has to move.
    #[inline(always)]
    fn escapes(&mut self) {
        let Self { armies, us, ours, theirs, .. } = *self;
        let ([pawns, minors, rooks, _], occupied) = (ours.by_worth(), armies.occupied());
        let refuges = !armies.side(!us) & (theirs.twice | !ours.once);
        for victim in armies.officers(!us) & ours.once {
            // Branches on the kind would be mispredicted.
            let [_, knight, bishop, rook, queen, _] = armies.by_kind;
            let reach = attacks::knight(victim).only_if(knight.contains(victim))
                | attacks::bishop(victim, occupied).only_if((bishop | queen).contains(victim))
                | attacks::rook(victim, occupied).only_if((rook | queen).contains(victim));
            let cheaper = pawns | minors.only_if(rook.contains(victim)) | rooks.only_if(queen.contains(victim));
            let must_move = holding([cheaper | !theirs.once], victim);
            let escapes = (reach & refuges & !cheaper).only_if(!theirs.king_shields.all.contains(victim));
            self.switch_on(ESCAPES, [armies.kind_on(victim) - 1, count(escapes), must_move]);
        }
    }

    /// What we can attack with one safe move: pieces with a pawn, two pieces with a knight, and the queen.
    #[inline(always)]
    fn coming_threats(&mut self) {
        let Self { armies, us, ours, theirs, .. } = *self;
        let (occupied, by_pawn) = (armies.occupied(), theirs.by_kind[Pawn]);
        let steps = armies.pieces(us, Pawn).forward(us) & !occupied;
        let pushes = (steps | (steps & Bitboard::relative_rank(us, 2)).forward(us)) & !occupied & !Bitboard::BACK_RANKS;
        let by_pushes = attacks::pawns(us, pushes & !by_pawn & (ours.once | !theirs.once));

        let safe = !armies.side(us) & !by_pawn & (ours.twice | !theirs.once);
        let prey = armies.all(King) | armies.all(Queen) | armies.all(Rook) | !theirs.once;
        let forks = attacks::twice_by_knights(armies.side(!us) & prey) & ours.by_kind[Knight] & safe;

        let mut on_queen = Bitboard::EMPTY;
        if let Some(queen) = self.their_only_queen() {
            let sliders = attacks::bishop(queen, occupied) & ours.by_kind[Bishop]
                | attacks::rook(queen, occupied) & ours.by_kind[Rook];
            on_queen = safe & (attacks::knight(queen) & ours.by_kind[Knight] | sliders & ours.twice);
        }
        let by_pushes = by_pushes & armies.side(!us) & !armies.all(Pawn);
        self.switch_on(COMING_THREATS, [count(by_pushes), count(forks), count(on_queen)]);
    }

    #[inline(always)]
    fn king_attack(&mut self) {
        let Self { armies, us, ours, theirs, .. } = *self;
        let (king, ring) = (armies.king(!us), theirs.by_kind[King]);
        let weak = ours.once & !theirs.twice & (!theirs.once | ring | theirs.by_kind[Queen]);
        let safe = !theirs.once | weak & ours.twice;

        // For each kind of officer: no check, only unsafe ones, or a safe one.
        let (diagonal, straight) = (attacks::bishop(king, armies.occupied()), attacks::rook(king, armies.occupied()));
        let checks = |kind: PieceKind, from: Bitboard| ours.by_kind[kind] & from & !armies.side(us);
        let grade = |checks: Bitboard| usize::from(checks.any()) + usize::from((checks & safe).any());
        let (knight, bishop) = (checks(Knight, attacks::knight(king)), checks(Bishop, diagonal));
        let (rook, queen) = (checks(Rook, straight), checks(Queen, diagonal | straight));
        self.switch_on(CHECKS, [grade(knight), grade(bishop), grade(rook), grade(queen)]);

        let (flights, contact_checks) = (ring & !armies.side(!us) & !ours.once, queen & safe & ring);
        self.switch_on(
            MATING_CHANCES,
            [count(queen & safe), count(rook & safe), count(flights), count(contact_checks)],
        );

        let queens = count(armies.pieces(us, Queen));
        self.switch_on(KING_RING, [count(ring & ours.once), count(ring & ours.twice), count(ring & weak), queens]);
    }

    /// Each pinned piece of theirs, and each of ours that can discover an attack: its side and kind, the line, whether
    /// the slider is vulnerable, and whether we attack the piece twice.
    #[inline(always)]
    fn shields(&mut self, group: Group<5>, Shields { target, all, from_vulnerable }: Shields) {
        for shield in all {
            let is_in = |set: Bitboard| usize::from(set.contains(shield));
            let (is_ours, is_straight) = (is_in(self.armies.side(self.us)), is_in(attacks::rook_rays(target)));
            let kind = self.armies.kind_on(shield);
            self.switch_on(group, [is_ours, kind, is_straight, is_in(from_vulnerable), is_in(self.ours.twice)]);
        }
    }
}

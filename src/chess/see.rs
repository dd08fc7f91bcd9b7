//! Static exchange evaluation (SEE): what a move wins once every recapture on its square is played out.

use super::{Move, MoveKind, PieceKind, Position, attacks};

impl PieceKind {
    /// In centipawns. The king is never captured, so it counts for nothing.
    #[inline(always)]
    pub(crate) fn see_value(self) -> i32 {
        [100, 350, 350, 550, 1050, 0][self]
    }
}

impl Position {
    /// The material that a legal move gains before any reply.
    #[inline(always)]
    pub(crate) fn material_gain(&self, mv: Move) -> i32 {
        let promotion = mv.promotion().map_or(0, |piece| piece.see_value() - PieceKind::Pawn.see_value());
        self.victim(mv).map_or(0, PieceKind::see_value) + promotion
    }

    /// Whether the exchange that a legal move starts gains at least `threshold`. Pins are ignored.
    #[inline(always)]
    pub(crate) fn see_reaches(&self, mv: Move, threshold: i32) -> bool {
        if mv.kind() == MoveKind::Castling {
            return threshold <= 0;
        }
        // How far the side that moved last is above its goal, should it lose the piece that it just moved.
        let mut surplus = self.material_gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        surplus -= mv.promotion().unwrap_or(self.mover(mv).kind()).see_value();
        if surplus >= 0 {
            return true;
        }

        let (us, target) = (self.side_to_move(), mv.to());
        let mut occupied = self.occupied() ^ mv.from();
        if mv.kind() == MoveKind::EnPassant {
            occupied ^= target.offset(-us.forward());
        }
        let mut attackers = self.attackers(target, occupied) & occupied;
        let mut leader = us;
        loop {
            let candidates = attackers & self.side(!leader);
            let Some(cheapest) = PieceKind::ALL.into_iter().find(|&kind| (candidates & self.all(kind)).any()) else {
                break;
            };
            if cheapest == PieceKind::King && (attackers & self.side(leader)).any() {
                break;
            }
            leader = !leader;
            surplus = -surplus - 1 - cheapest.see_value();
            if surplus >= 0 {
                break;
            }
            occupied ^= (candidates & self.all(cheapest)).lowest();
            attackers |= attacks::bishop(target, occupied) & self.diagonal_sliders()
                | attacks::rook(target, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        leader == us
    }
}

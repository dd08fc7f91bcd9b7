//! Which squares are attacked, and whether one given move is legal.

use super::{Bitboard, Color, Move, MoveKind, PieceKind, Position, Square, attacks};

/// The squares that the waiting side attacks, seeing through the king of the side to move.
#[derive(Clone, Copy)]
pub struct Threats {
    pub by_pawns: Bitboard,
    pub up_to_minors: Bitboard,
    pub up_to_rooks: Bitboard,
    pub all: Bitboard,
}

impl Threats {
    /// For each kind of piece, the squares on which something cheaper attacks it.
    #[inline(always)]
    pub fn by_cheaper(self) -> [Bitboard; 6] {
        [Bitboard::EMPTY, self.by_pawns, self.by_pawns, self.up_to_minors, self.up_to_rooks, Bitboard::EMPTY]
    }
}

impl Position {
    /// The pieces of both sides that attack `square`, with `occupied` as the blockers.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, PieceKind::Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, PieceKind::Pawn)
            | attacks::knight(square) & self.all(PieceKind::Knight)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
            | attacks::king(square) & self.all(PieceKind::King)
    }

    /// Pieces that are missing from `occupied` neither attack nor block.
    #[inline(always)]
    pub(crate) fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        (self.attackers(square, occupied) & self.side(by) & occupied).any()
    }

    #[inline(always)]
    pub(crate) fn threats(&self) -> Threats {
        let them = !self.side_to_move();
        let occupied = self.occupied() ^ self.pieces(!them, PieceKind::King);
        let by_pawns = attacks::pawns(them, self.pieces(them, PieceKind::Pawn));
        let by_knights = self.attacks_of(them, PieceKind::Knight, occupied);
        let up_to_minors = by_pawns | by_knights | self.attacks_of(them, PieceKind::Bishop, occupied);
        let up_to_rooks = up_to_minors | self.attacks_of(them, PieceKind::Rook, occupied);
        let all = up_to_rooks | self.attacks_of(them, PieceKind::Queen, occupied) | attacks::king(self.king(them));
        Threats { by_pawns, up_to_minors, up_to_rooks, all }
    }

    /// Whether a piece of the side to move is attacked by a cheaper one.
    #[inline(always)]
    pub(crate) fn has_piece_in_danger(&self) -> bool {
        let (dangers, mut endangered) = (self.threats().by_cheaper(), Bitboard::EMPTY);
        for kind in PieceKind::ALL {
            endangered |= dangers[kind] & self.pieces(self.side_to_move(), kind);
        }
        endangered.any()
    }

    #[inline(always)]
    fn attacks_of(&self, side: Color, kind: PieceKind, occupied: Bitboard) -> Bitboard {
        let mut attacked = Bitboard::EMPTY;
        for square in self.pieces(side, kind) {
            attacked |= attacks::piece(kind, square, occupied);
        }
        attacked
    }

    /// For each kind of piece of the side to move, the squares from which it would give check.
    #[inline(always)]
    pub(crate) fn checking_squares(&self) -> [Bitboard; 6] {
        let them = !self.side_to_move();
        let king = self.king(them);
        let (diagonal, straight) = (attacks::bishop(king, self.occupied()), attacks::rook(king, self.occupied()));
        [attacks::pawn(them, king), attacks::knight(king), diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// Whether the piece that makes a legal move gives check itself.
    #[inline(always)]
    pub(crate) fn checks_directly(&self, mv: Move) -> bool {
        let us = self.side_to_move();
        let attacked = match mv.promotion().unwrap_or(self.mover(mv).kind()) {
            PieceKind::Pawn => attacks::pawn(us, mv.to()),
            kind => attacks::piece(kind, mv.to(), self.occupied() ^ mv.from()),
        };
        attacked.contains(self.king(!us))
    }

    /// The squares on which a piece other than the king answers the check; all of them when there is none.
    #[inline(always)]
    pub(super) fn check_answers(&self) -> Bitboard {
        let checkers = self.checkers();
        if checkers.is_empty() {
            Bitboard::FULL
        } else if checkers.has_several() {
            Bitboard::EMPTY
        } else {
            attacks::between(self.king(self.side_to_move()), checkers.lowest()) | checkers
        }
    }

    /// The pawns that can legally capture en passant on `target`.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.side_to_move();
        let mut capturers = attacks::pawn(!us, target) & self.pieces(us, PieceKind::Pawn);
        for pawn in capturers {
            // Two pawns leave one rank at once, which the pins do not cover.
            let occupied = self.occupied() ^ pawn ^ target ^ target.offset(-us.forward());
            if self.is_attacked(self.king(us), !us, occupied) {
                capturers ^= pawn;
            }
        }
        capturers
    }

    /// Whether a castling right exists that ordinary chess does not have.
    pub(crate) fn needs_chess960(&self) -> bool {
        Color::BOTH.into_iter().any(|side| {
            let mut rooks = (self.castling_rooks() & self.side(side)).into_iter();
            rooks.any(|rook| self.king(side).file() != 4 || !matches!(rook.file(), 0 | 7))
        })
    }

    /// For a king that is not in check and a rook that has the right. Knowing all `threats` saves time.
    #[inline(always)]
    pub(super) fn can_castle(&self, mv: Move, threats: Option<Bitboard>) -> bool {
        let (king, rook) = (mv.from(), mv.to());
        let (king_target, rook_target) = mv.castling_targets();
        // In Chess960 the rook may be all that shields the king's target, so both are lifted.
        let others = self.occupied() ^ king ^ rook;
        let king_path = attacks::between(king, king_target) | king_target;
        if (others & (king_path | attacks::between(rook, rook_target) | rook_target)).any() {
            return false;
        }
        // A rook in the corner shields nothing, so the threats are the same without it.
        if let Some(threats) = threats.filter(|_| matches!(rook.file(), 0 | 7)) {
            return (king_path & threats).is_empty();
        }
        for square in king_path {
            if self.is_attacked(square, !self.side_to_move(), others) {
                return false;
            }
        }
        true
    }

    /// Whether `mv`, which may come from any other position, can be played here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let us = self.side_to_move();
        let (from, to) = (mv.from(), mv.to());
        let has_stray_bits = mv.kind() != MoveKind::Promotion && mv != Move::new(from, to, mv.kind());
        if !self.side(us).contains(from) || has_stray_bits {
            return false;
        }
        let kind = self.mover(mv).kind();
        match mv.kind() {
            MoveKind::Castling => {
                let has_right = (self.castling_rooks() & self.side(us)).contains(to);
                kind == PieceKind::King && has_right && !self.in_check() && self.can_castle(mv, None)
            }
            MoveKind::EnPassant => self.en_passant() == Some(to) && self.en_passant_capturers(to).contains(from),
            MoveKind::Plain | MoveKind::Promotion => {
                let must_promote = kind == PieceKind::Pawn && Bitboard::BACK_RANKS.contains(to);
                must_promote == (mv.kind() == MoveKind::Promotion)
                    && self.reach(kind, from).contains(to)
                    && self.leaves_king_safe(kind, from, to)
            }
        }
    }

    /// Where a piece of the side to move could go, were its king no concern. Castling and en passant are left out.
    #[inline(always)]
    pub(crate) fn reach(&self, kind: PieceKind, from: Square) -> Bitboard {
        let us = self.side_to_move();
        if kind != PieceKind::Pawn {
            return attacks::piece(kind, from, self.occupied()) & !self.side(us);
        }
        let single = Bitboard::of(from).forward(us) & !self.occupied();
        let double = (single & Bitboard::relative_rank(us, 2)).forward(us) & !self.occupied();
        single | double | attacks::pawn(us, from) & self.side(!us)
    }

    #[inline(always)]
    fn leaves_king_safe(&self, kind: PieceKind, from: Square, to: Square) -> bool {
        let us = self.side_to_move();
        if kind == PieceKind::King {
            return !self.is_attacked(to, !us, self.occupied() ^ from);
        }
        self.check_answers().contains(to)
            && (!self.pinned().contains(from) || attacks::ray_through(self.king(us), from).contains(to))
    }
}

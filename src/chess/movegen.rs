//! Legal move generation.

use arrayvec::ArrayVec;

use super::{Bitboard, Move, MoveKind, PieceKind, Position, Square, attacks};

/// Fifteen queens with 27 moves each and a king with ten: more than any accepted position has.
pub const MAX_MOVES: usize = 416;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Which moves to generate.
pub trait Selection {
    const NOISY: bool;
    const QUIET: bool;
}

/// Captures and promotions.
pub struct Noisy;
/// Everything that is not noisy.
struct Quiet;
struct Every;

impl Selection for Noisy {
    const NOISY: bool = true;
    const QUIET: bool = false;
}

impl Selection for Quiet {
    const NOISY: bool = false;
    const QUIET: bool = true;
}

impl Selection for Every {
    const NOISY: bool = true;
    const QUIET: bool = true;
}

/// Receives moves a whole set at a time, so that counting them needs no list.
pub trait MoveSink {
    fn add(&mut self, mv: Move);

    #[inline(always)]
    fn add_piece_moves(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.add(Move::new(from, to, MoveKind::Plain));
        }
    }

    #[inline(always)]
    fn add_pawn_moves(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            self.add(Move::new(to.offset(-step), to, MoveKind::Plain));
        }
    }
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn add(&mut self, mv: Move) {
        self(mv);
    }
}

struct Counter(i32);

impl MoveSink for Counter {
    #[inline(always)]
    fn add(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn add_piece_moves(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn add_pawn_moves(&mut self, _: i8, targets: Bitboard) {
        self.0 += targets.count();
    }
}

impl Position {
    #[inline(always)]
    pub(crate) fn move_list(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate::<Every>(&mut |mv| moves.push(mv));
        moves
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.move_list().to_vec()
    }

    #[inline(always)]
    pub(crate) fn count_moves(&self) -> u64 {
        let mut counter = Counter(0);
        self.generate::<Every>(&mut counter);
        counter.0 as u64
    }

    #[inline(always)]
    pub(crate) fn generate<S: Selection>(&self, sink: &mut impl MoveSink) {
        self.generate_knowing::<S>(None, sink);
    }

    /// `threats` are all the squares that the waiting side attacks.
    #[inline(always)]
    pub(crate) fn generate_quiets(&self, threats: Bitboard, sink: &mut impl MoveSink) {
        self.generate_knowing::<Quiet>(Some(threats), sink);
    }

    #[inline(always)]
    fn generate_knowing<S: Selection>(&self, threats: Option<Bitboard>, sink: &mut impl MoveSink) {
        let us = self.side_to_move();
        let captures = if S::NOISY { self.side(!us) } else { Bitboard::EMPTY };
        let wanted = captures | if S::QUIET { !self.occupied() } else { Bitboard::EMPTY };
        let answers = self.check_answers();
        if answers.any() {
            self.generate_pawn_moves::<S>(answers, sink);
            self.generate_piece_moves(wanted & answers, sink);
        }
        self.generate_king_moves::<S>(wanted, threats, sink);
    }

    #[inline(always)]
    fn generate_pawn_moves<S: Selection>(&self, answers: Bitboard, sink: &mut impl MoveSink) {
        let us = self.side_to_move();
        let king = self.king(us);
        let pawns = self.pieces(us, PieceKind::Pawn);
        let (free, pinned) = (pawns & !self.pinned(), pawns & self.pinned());
        let forward = us.forward();
        let pushes = (free | pinned & Bitboard::file(king.file())).forward(us) & !self.occupied();

        if S::NOISY {
            let (mut west, mut east) = (free.west().forward(us), free.east().forward(us));
            for pawn in pinned {
                let pin = attacks::ray_through(king, pawn);
                west |= Bitboard::of(pawn).west().forward(us) & pin;
                east |= Bitboard::of(pawn).east().forward(us) & pin;
            }
            let victims = self.side(!us) & answers;
            let (west, east, pushes) = (west & victims, east & victims, pushes & answers);
            sink.add_pawn_moves(forward - 1, west & !Bitboard::BACK_RANKS);
            sink.add_pawn_moves(forward + 1, east & !Bitboard::BACK_RANKS);
            if ((west | east | pushes) & Bitboard::BACK_RANKS).any() {
                add_promotions([(forward - 1, west), (forward + 1, east), (forward, pushes)], sink);
            }
            if let Some(target) = self.en_passant() {
                for pawn in self.en_passant_capturers(target) {
                    sink.add(Move::new(pawn, target, MoveKind::EnPassant));
                }
            }
        }
        if S::QUIET {
            let doubles = (pushes & Bitboard::relative_rank(us, 2)).forward(us) & !self.occupied();
            sink.add_pawn_moves(forward, pushes & answers & !Bitboard::BACK_RANKS);
            sink.add_pawn_moves(2 * forward, doubles & answers);
        }
    }

    #[inline(always)]
    fn generate_piece_moves(&self, targets: Bitboard, sink: &mut impl MoveSink) {
        let us = self.side_to_move();
        let (free, occupied) = (self.side(us) & !self.pinned(), self.occupied());
        for from in self.all(PieceKind::Knight) & free {
            sink.add_piece_moves(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders() & free {
            sink.add_piece_moves(from, attacks::bishop(from, occupied) & targets);
        }
        for from in self.straight_sliders() & free {
            sink.add_piece_moves(from, attacks::rook(from, occupied) & targets);
        }

        let king = self.king(us);
        let can_slide_along_pin =
            self.diagonal_sliders() & attacks::bishop_rays(king) | self.straight_sliders() & attacks::rook_rays(king);
        for from in self.pinned() & can_slide_along_pin {
            let pin = attacks::ray_through(king, from);
            sink.add_piece_moves(from, attacks::piece(PieceKind::Queen, from, occupied) & pin & targets);
        }
    }

    #[inline(always)]
    fn generate_king_moves<S: Selection>(&self, wanted: Bitboard, threats: Option<Bitboard>, sink: &mut impl MoveSink) {
        let us = self.side_to_move();
        let king = self.king(us);
        let mut targets = attacks::king(king) & wanted;
        let threats = match threats {
            None if S::QUIET && targets.has_several() => Some(self.threats().all),
            known => known,
        };
        if let Some(threats) = threats {
            targets &= !threats;
        } else {
            for to in targets {
                if self.is_attacked(to, !us, self.occupied() ^ king) {
                    targets ^= to;
                }
            }
        }
        sink.add_piece_moves(king, targets);

        if S::QUIET && !self.in_check() {
            for rook in self.castling_rooks() & self.side(us) {
                let castling = Move::new(king, rook, MoveKind::Castling);
                if (attacks::between(king, rook) & self.occupied()).is_empty() && self.can_castle(castling, threats) {
                    sink.add(castling);
                }
            }
        }
    }
}

#[inline(always)]
fn add_promotions(steps_and_targets: [(i8, Bitboard); 3], sink: &mut impl MoveSink) {
    for (step, targets) in steps_and_targets {
        for to in targets & Bitboard::BACK_RANKS {
            for piece in [PieceKind::Queen, PieceKind::Knight, PieceKind::Rook, PieceKind::Bishop] {
                sink.add(Move::promoting(to.offset(-step), to, piece));
            }
        }
    }
}

//! A playable position, and how a move changes it.

use super::{Bitboard, Color, Key, Move, MoveKind, Piece, PieceKind, Setup, SetupError, Square, attacks};

/// A position that can be played: one king a side, and the side that is not to move is not in check.
///
/// The default is the start of ordinary chess. It parses from FEN and displays as FEN.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Position {
    by_kind: [Bitboard; 6],
    by_color: [Bitboard; 2],
    board: [Option<Piece>; 64],
    key: Key,
    /// The keys of White's pieces, Black's pieces (both without pawns), and all pawns.
    partial_keys: [Key; 3],
    checkers: Bitboard,
    /// The pieces of the side to move that shield their king.
    pinned: Bitboard,
    castling_rooks: Bitboard,
    halfmove_clock: u16,
    fullmove_number: u16,
    /// Set only when the capture is legal, so that it cannot hide a repetition.
    en_passant: Option<Square>,
    side_to_move: Color,
}

const _: () = assert!(size_of::<Position>() == 192);
const PAWN_KEY: usize = 2;

impl Default for Position {
    fn default() -> Self {
        Self::chess960([Setup::STANDARD_ARRANGEMENT; 2])
    }
}

impl Position {
    /// A double Chess960 start, from each side's Scharnagl number (0 to 959).
    pub(crate) fn chess960(arrangements: [u16; 2]) -> Self {
        Self::from_checked_setup(&Setup::chess960(arrangements))
    }

    /// Impossible castling rights and en-passant squares are dropped; anything else that is wrong is an error.
    pub(crate) fn from_setup(setup: &Setup) -> Result<Self, SetupError> {
        setup.check_material()?;
        let position = Self::from_checked_setup(setup);
        let waiting = !setup.side_to_move;
        if position.is_attacked(position.king(waiting), !waiting, position.occupied()) {
            return Err(SetupError::KingCanBeCaptured(waiting));
        }
        Ok(position)
    }

    fn from_checked_setup(setup: &Setup) -> Self {
        let castling_rooks = setup.possible_castling_rooks();
        let side_key = if setup.side_to_move == Color::Black { Key::BLACK_TO_MOVE } else { Key::default() };
        let mut position = Self {
            by_kind: Default::default(),
            by_color: Default::default(),
            board: [None; 64],
            key: Key::castling(castling_rooks) ^ side_key,
            partial_keys: Default::default(),
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks,
            halfmove_clock: setup.halfmove_clock,
            fullmove_number: setup.fullmove_number.max(1),
            en_passant: None,
            side_to_move: setup.side_to_move,
        };
        for square in Bitboard::FULL {
            if let Some(piece) = setup.board[square] {
                position.put(piece, square);
            }
        }
        position.find_checks_and_pins();
        if let Some(square) = setup.en_passant.filter(|&square| position.was_skipped_by_pawn(square)) {
            position.offer_en_passant(square);
        }
        position
    }

    fn was_skipped_by_pawn(&self, square: Square) -> bool {
        let us = self.side_to_move;
        square.relative_to(us).rank() == 5
            && self.piece_on(square).is_none()
            && self.pieces(!us, PieceKind::Pawn).contains(square.offset(-us.forward()))
    }

    pub(crate) fn to_setup(&self) -> Setup {
        Setup {
            board: self.board,
            side_to_move: self.side_to_move,
            castling_rooks: self.castling_rooks,
            en_passant: self.en_passant,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
        }
    }

    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The piece on a square, if there is one.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.board[square]
    }

    /// Every piece with its square, lowest square first.
    pub(crate) fn placements(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied().into_iter().filter_map(|square| Some((self.board[square]?, square)))
    }

    /// The piece that makes a legal move.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        debug_assert!(self.board[mv.from()].is_some());
        self.board[mv.from()].unwrap_or(Piece::WhitePawn)
    }

    /// What a legal move captures.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<PieceKind> {
        if matches!(mv.kind(), MoveKind::EnPassant | MoveKind::Castling) {
            std::hint::cold_path();
            return (mv.kind() == MoveKind::EnPassant).then_some(PieceKind::Pawn);
        }
        self.board[mv.to()].map(Piece::kind)
    }

    /// Where the victim of a move stands, if it has one.
    #[inline(always)]
    pub(crate) fn capture_square(&self, mv: Move) -> Square {
        if mv.kind() == MoveKind::EnPassant { mv.to().offset(-self.side_to_move.forward()) } else { mv.to() }
    }

    /// Whether a legal move captures or promotes.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        let special = matches!(mv.kind(), MoveKind::EnPassant | MoveKind::Promotion);
        special | self.side(!self.side_to_move).contains(mv.to())
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline(always)]
    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    #[inline(always)]
    pub(crate) fn all(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color[color] & self.by_kind[kind]
    }

    /// The squares of each kind, and of each side.
    #[inline(always)]
    pub(crate) fn piece_sets(&self) -> ([Bitboard; 6], [Bitboard; 2]) {
        (self.by_kind, self.by_color)
    }

    /// Knights, bishops, rooks and queens.
    #[inline(always)]
    pub(crate) fn non_pawn_material(&self, color: Color) -> Bitboard {
        self.side(color) & !(self.all(PieceKind::Pawn) | self.all(PieceKind::King))
    }

    #[inline(always)]
    pub(crate) fn has_bare_king(&self, color: Color) -> bool {
        !self.side(color).has_several()
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.all(PieceKind::Bishop) | self.all(PieceKind::Queen)
    }

    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.all(PieceKind::Rook) | self.all(PieceKind::Queen)
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        self.pieces(color, PieceKind::King).lowest()
    }

    #[inline(always)]
    pub(crate) fn checkers(&self) -> Bitboard {
        self.checkers
    }

    #[inline(always)]
    pub(crate) fn pinned(&self) -> Bitboard {
        self.pinned
    }

    #[inline(always)]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    #[inline(always)]
    pub(crate) fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    #[inline(always)]
    pub(crate) fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    pub(crate) fn fullmove_number(&self) -> u16 {
        self.fullmove_number
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        self.key
    }

    #[inline(always)]
    pub(crate) fn pawn_key(&self) -> Key {
        self.partial_keys[PAWN_KEY]
    }

    #[inline(always)]
    pub(crate) fn non_pawn_key(&self, color: Color) -> Key {
        self.partial_keys[color as usize]
    }

    /// The key with the fifty-move counter, under which the search files its results.
    #[inline(always)]
    pub(crate) fn tt_key(&self) -> Key {
        self.key ^ Key::halfmove_clock(self.halfmove_clock)
    }

    /// That key after a move, exact unless a special move or right is involved. Good enough to prefetch.
    #[inline(always)]
    pub(crate) fn likely_tt_key_after(&self, mv: Move) -> Key {
        let (mover, victim) = (self.mover(mv), self.board[mv.to()]);
        let captured = victim.map_or(Key::default(), |victim| Key::piece(victim, mv.to()));
        let is_reversible = victim.is_none() & (mover.kind() != PieceKind::Pawn);
        let clock = Key::halfmove_clock(self.halfmove_clock.saturating_add(1) * u16::from(is_reversible));
        self.key ^ Key::BLACK_TO_MOVE ^ Key::piece(mover, mv.from()) ^ Key::piece(mover, mv.to()) ^ captured ^ clock
    }

    /// The position after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut child = self.clone();
        child.play_unchecked(mv);
        child
    }

    /// The same, where `None` passes the turn.
    pub(crate) fn after_move_or_pass(&self, mv: Option<Move>) -> Self {
        let mut child = self.clone();
        match mv {
            Some(mv) => child.play_unchecked(mv),
            None => child.pass_turn(),
        }
        child
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, mv: Move) {
        let us = self.side_to_move;
        let (from, to, mover) = (mv.from(), mv.to(), self.mover(mv));
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.remove(mover, from);
        if mv.kind() == MoveKind::Castling {
            let (king_target, rook_target) = mv.castling_targets();
            let rook = Piece::new(us, PieceKind::Rook);
            self.remove(rook, to);
            self.put(rook, rook_target);
            self.put(mover, king_target);
        } else {
            let capture_square = self.capture_square(mv);
            if let Some(victim) = self.board[capture_square] {
                self.remove(victim, capture_square);
                self.halfmove_clock = 0;
            }
            self.put(mv.promotion().map_or(mover, |kind| Piece::new(us, kind)), to);
        }

        let home = if mover.kind() == PieceKind::King { self.side(us) } else { Bitboard::EMPTY };
        let lost_rights = self.castling_rooks & (home | from | to);
        self.castling_rooks ^= lost_rights;
        self.key ^= Key::castling(lost_rights);

        self.pass_turn();
        let pawn_moved = mover.kind() == PieceKind::Pawn;
        self.halfmove_clock *= u16::from(!pawn_moved);
        if pawn_moved & (from as u8 ^ to as u8 == 16) {
            self.offer_en_passant(from.offset(us.forward()));
        }
    }

    /// Gives the move to the opponent. The side to move must not be in check.
    #[inline(always)]
    pub(crate) fn pass_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= Key::en_passant(square);
        }
        self.fullmove_number = self.fullmove_number.saturating_add(self.side_to_move as u16);
        self.side_to_move = !self.side_to_move;
        self.key ^= Key::BLACK_TO_MOVE;
        self.find_checks_and_pins();
    }

    #[inline(always)]
    fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= Key::en_passant(square);
        }
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.board[square] = Some(piece);
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.board[square] = None;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_kind[piece.kind()] ^= square;
        self.by_color[piece.color()] ^= square;
        let key = Key::piece(piece, square);
        self.key ^= key;
        self.partial_keys[if piece.kind() == PieceKind::Pawn { PAWN_KEY } else { piece.color() as usize }] ^= key;
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self) {
        let us = self.side_to_move;
        let king = self.king(us);
        let leapers =
            attacks::pawn(us, king) & self.all(PieceKind::Pawn) | attacks::knight(king) & self.all(PieceKind::Knight);
        let sliders =
            attacks::bishop_rays(king) & self.diagonal_sliders() | attacks::rook_rays(king) & self.straight_sliders();
        let (mut checkers, mut shields) = (leapers & self.side(!us), Bitboard::EMPTY);
        for slider in sliders & self.side(!us) {
            let blockers = attacks::between(king, slider) & self.occupied();
            checkers |= Bitboard(u64::from(blockers.is_empty()) << slider as u8);
            shields |= if blockers.has_several() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = shields & self.side(us);
    }
}

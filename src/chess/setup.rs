//! Pieces placed on a board, before anyone has checked that they can be played.

use super::{Bitboard, Color, Piece, PieceKind, Square};

/// Bounds the move list and the net's accumulators.
const MAX_PIECES_A_SIDE: i32 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub board: [Option<Piece>; 64],
    pub side_to_move: Color,
    /// The rooks that may still castle.
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{0} has no king")]
    MissingKing(Color),
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    #[error("{0} has {1} pieces, and the limit is {MAX_PIECES_A_SIDE} a side")]
    TooManyPieces(Color, i32),
    #[error("a pawn stands on a back rank, at {0}")]
    PawnOnBackRank(Square),
    #[error("{0} is in check but is not to move")]
    KingCanBeCaptured(Color),
}

impl Setup {
    /// Scharnagl's number for the start of ordinary chess.
    pub const STANDARD_ARRANGEMENT: u16 = 518;

    pub fn empty() -> Self {
        Self {
            board: [None; 64],
            side_to_move: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    /// A double Chess960 start, from each side's Scharnagl number (0 to 959).
    pub fn chess960(arrangements: [u16; 2]) -> Self {
        let mut setup = Self::empty();
        for color in Color::BOTH {
            for (file, kind) in (0..).zip(back_rank(usize::from(arrangements[color]))) {
                let square = Square::new(file, 0).relative_to(color);
                setup.board[square] = Some(Piece::new(color, kind));
                setup.board[square.offset(color.forward())] = Some(Piece::new(color, PieceKind::Pawn));
            }
            setup.castling_rooks |= setup.piece_sets()[Piece::new(color, PieceKind::Rook)];
        }
        setup
    }

    fn piece_sets(&self) -> [Bitboard; 12] {
        let mut sets = [Bitboard::EMPTY; 12];
        for square in Bitboard::FULL {
            if let Some(piece) = self.board[square] {
                sets[piece] |= square;
            }
        }
        sets
    }

    /// The rooks of `color` that share the back rank with their king, on its queen side and on its king side.
    pub fn rooks_beside_king(&self, color: Color) -> [Bitboard; 2] {
        let home = Bitboard::relative_rank(color, 0);
        let at_home = |kind| {
            home.into_iter().filter(|&square| self.board[square] == Some(Piece::new(color, kind))).collect::<Bitboard>()
        };
        let king = at_home(PieceKind::King);
        let rooks = if king.any() { at_home(PieceKind::Rook) } else { Bitboard::EMPTY };
        let below_king = Bitboard(king.0.wrapping_sub(1));
        [rooks & below_king, rooks & !below_king]
    }

    /// The claimed castling rights that are possible: at most the outermost on each side of a king at home.
    pub(super) fn possible_castling_rooks(&self) -> Bitboard {
        let mut possible = Bitboard::EMPTY;
        for color in Color::BOTH {
            let [queen_side, king_side] = self.rooks_beside_king(color).map(|rooks| rooks & self.castling_rooks);
            if queen_side.any() {
                possible |= queen_side.lowest();
            }
            if king_side.any() {
                possible |= king_side.highest();
            }
        }
        possible
    }

    pub(super) fn check_material(&self) -> Result<(), SetupError> {
        let sets = self.piece_sets();
        for color in Color::BOTH {
            let pieces = PieceKind::ALL.map(|kind| sets[Piece::new(color, kind)]);
            match pieces[PieceKind::King].count() {
                0 => return Err(SetupError::MissingKing(color)),
                1 => {}
                _ => return Err(SetupError::SeveralKings(color)),
            }
            let count = pieces.iter().map(|set| set.count()).sum();
            if count > MAX_PIECES_A_SIDE {
                return Err(SetupError::TooManyPieces(color, count));
            }
            if let Some(pawn) = (pieces[PieceKind::Pawn] & Bitboard::BACK_RANKS).into_iter().next() {
                return Err(SetupError::PawnOnBackRank(pawn));
            }
        }
        Ok(())
    }
}

fn back_rank(arrangement: usize) -> [PieceKind; 8] {
    const KNIGHT_SLOTS: [(usize, usize); 10] =
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    let (first_knight, second_knight) = KNIGHT_SLOTS[arrangement / 96 % 10];
    let bishops = [arrangement % 4 * 2 + 1, arrangement / 4 % 4 * 2];

    let mut rank = vec![PieceKind::Rook, PieceKind::King, PieceKind::Rook];
    rank.insert(first_knight, PieceKind::Knight);
    rank.insert(second_knight, PieceKind::Knight);
    rank.insert(arrangement / 16 % 6, PieceKind::Queen);
    rank.insert(bishops[0].min(bishops[1]), PieceKind::Bishop);
    rank.insert(bishops[0].max(bishops[1]), PieceKind::Bishop);
    std::array::from_fn(|file| rank[file])
}

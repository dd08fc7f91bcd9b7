//! A move in sixteen bits.

use std::{fmt, num::NonZeroU16};

use super::{PieceKind, Square};

/// A move. It has a meaning only together with the position that it is played in.
///
/// ```
/// use vaquita::{PieceKind, Position, Square};
///
/// let position: Position = "8/P5k1/8/8/8/8/8/4K2R w K -".parse()?;
/// let mv = position.parse_uci_move("a7a8q")?;
/// assert_eq!((mv.from(), mv.to(), mv.promotion()), (Square::A7, Square::A8, Some(PieceKind::Queen)));
/// let castling = position.parse_uci_move("e1g1")?;
/// assert!(castling.is_castling() && castling.to() == Square::H1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// The layout is viriformat's: origin, target, promotion, kind. Castling targets the rook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

const _: () = assert!(size_of::<Option<Move>>() == 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Plain,
    EnPassant,
    Castling,
    Promotion,
}

impl Move {
    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let bits = from as u16 | (to as u16) << 6 | (kind as u16) << 14;
        // Only a1a1, which is no move, has no bit set.
        Self(NonZeroU16::new(bits).unwrap_or(NonZeroU16::MAX))
    }

    #[inline(always)]
    pub(crate) fn promoting(from: Square, to: Square, piece: PieceKind) -> Self {
        Self(Self::new(from, to, MoveKind::Promotion).0 | (piece as u16 - 1) << 12)
    }

    /// Zero is no move. Any other value may be illegal, so ask the position before playing it.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::from_index(self.bits() as u8)
    }

    /// The square that it goes to. For castling this is the rook's square, as in Chess960.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::from_index((self.bits() >> 6) as u8)
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> MoveKind {
        match self.bits() >> 14 {
            0 => MoveKind::Plain,
            1 => MoveKind::EnPassant,
            2 => MoveKind::Castling,
            _ => MoveKind::Promotion,
        }
    }

    /// Whether the king castles.
    pub fn is_castling(self) -> bool {
        self.kind() == MoveKind::Castling
    }

    /// What a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<PieceKind> {
        (self.kind() == MoveKind::Promotion).then_some(PieceKind::ALL[usize::from(self.bits() >> 12 & 3) + 1])
    }

    /// Where the king and the rook land when this move castles.
    #[inline(always)]
    pub(crate) fn castling_targets(self) -> (Square, Square) {
        let (king_file, rook_file) = if self.to() > self.from() { (6, 5) } else { (2, 3) };
        (Square::new(king_file, self.from().rank()), Square::new(rook_file, self.from().rank()))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.from(), self.to())?;
        self.promotion().map_or(Ok(()), |piece| write!(out, "{}", piece.letter()))
    }
}

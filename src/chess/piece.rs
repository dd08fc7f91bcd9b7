//! Colours and pieces.

use std::{fmt, ops::Not};

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Color {
    /// Moves first.
    White,
    /// Moves second.
    Black,
}

index_arrays_by!(Color, 2);

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// What a pawn's step adds to its square.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i8 {
        8 - 16 * self as i8
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["White", "Black"][*self])
    }
}

/// A piece without its colour.
///
/// ```
/// use vaquita::{Piece, PieceKind};
///
/// assert_eq!(Piece::BlackRook.kind(), PieceKind::Rook);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
#[allow(missing_docs, reason = "the variants name themselves")]
pub enum PieceKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

index_arrays_by!(PieceKind, 6);

impl PieceKind {
    pub(crate) const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    pub(crate) fn letter(self) -> char {
        ['p', 'n', 'b', 'r', 'q', 'k'][self]
    }

    /// As players count material. The king counts for nothing.
    pub(crate) fn worth_in_pawns(self) -> i32 {
        [1, 3, 3, 5, 9, 0][self]
    }

    pub(crate) fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self]
    }

    /// Accepts either letter case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_lowercase())
    }
}

/// A piece of one colour.
///
/// ```
/// use vaquita::{Color, Piece, PieceKind, Position, Square};
///
/// assert_eq!(Position::default().piece_on(Square::D8), Some(Piece::new(Color::Black, PieceKind::Queen)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[rustfmt::skip]
#[allow(missing_docs, reason = "the variants name themselves")]
pub enum Piece {
    WhitePawn, BlackPawn, WhiteKnight, BlackKnight, WhiteBishop, BlackBishop,
    WhiteRook, BlackRook, WhiteQueen, BlackQueen, WhiteKing, BlackKing,
}

index_arrays_by!(Piece, 12);

impl Piece {
    /// The piece of this colour and kind.
    #[inline(always)]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        // SAFETY: the variants are the six kinds in order, each in both colours.
        unsafe { std::mem::transmute(kind as u8 * 2 + color as u8) }
    }

    /// Whose it is.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self as u8 & 1 == 0 { Color::White } else { Color::Black }
    }

    /// What it is.
    #[inline(always)]
    pub const fn kind(self) -> PieceKind {
        // SAFETY: half of a value below 12 is below 6.
        unsafe { std::mem::transmute(self as u8 / 2) }
    }

    /// The FEN letter: upper case for White.
    pub(crate) fn letter(self) -> char {
        match self.color() {
            Color::White => self.kind().letter().to_ascii_uppercase(),
            Color::Black => self.kind().letter(),
        }
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self::new(color, PieceKind::from_letter(letter)?))
    }
}

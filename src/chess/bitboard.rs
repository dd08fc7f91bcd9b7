//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Color, Square};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(u64::MAX);
    pub const DARK_SQUARES: Self = Self(0xAA55_AA55_AA55_AA55);
    pub const BACK_RANKS: Self = Self(0xFF00_0000_0000_00FF);

    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(1 << square as u8)
    }

    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    /// A rank counted from `color`'s own side, starting at 0.
    #[inline(always)]
    pub const fn relative_rank(color: Color, rank: u8) -> Self {
        Self(0xFF << ((rank * 8) ^ (56 * color as u8)))
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square as u8 & 1 != 0
    }

    /// This set or the empty one, without a branch.
    #[inline(always)]
    pub const fn only_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn lowest(self) -> Square {
        debug_assert!(self.any());
        Square::from_index(self.0.trailing_zeros() as u8)
    }

    /// The highest square of a set that is not empty.
    pub const fn highest(self) -> Square {
        Square::from_index(self.0.ilog2() as u8)
    }

    /// One rank ahead for `color`. The set must hold nothing on the far rank, which would wrap around.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        Self(self.0.rotate_left(color.forward() as u32))
    }

    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// Every square in front of these, from `color`'s point of view.
    #[inline(always)]
    pub const fn ahead(self, color: Color) -> Self {
        let mut bits = if matches!(color, Color::White) { self.0 } else { self.0.swap_bytes() } << 8;
        bits |= bits << 8;
        bits |= bits << 16;
        bits |= bits << 32;
        Self(if matches!(color, Color::White) { bits } else { bits.swap_bytes() })
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square)
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assign_operator:ident, $assign_method:ident) => {
        impl<T: Into<Bitboard>> $operator<T> for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.into().0))
            }
        }

        impl<T: Into<Bitboard>> $assign_operator<T> for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: T) {
                self.0.$assign_method(other.into().0);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self::of(square)
    }
}

/// The squares of a set, lowest first.
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.lowest();
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

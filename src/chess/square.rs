//! The 64 squares.

use std::fmt;

use super::Color;

/// A square of the board: a1 is 0, b1 is 1 and h8 is 63.
///
/// ```
/// use vaquita::Square;
///
/// assert_eq!((Square::E4.file(), Square::E4.rank(), Square::E4.index()), (4, 3, 28));
/// assert_eq!(Square::E4.to_string(), "e4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[rustfmt::skip]
#[allow(missing_docs, reason = "the variants name themselves")]
pub enum Square {
    A1, B1, C1, D1, E1, F1, G1, H1,
    A2, B2, C2, D2, E2, F2, G2, H2,
    A3, B3, C3, D3, E3, F3, G3, H3,
    A4, B4, C4, D4, E4, F4, G4, H4,
    A5, B5, C5, D5, E5, F5, G5, H5,
    A6, B6, C6, D6, E6, F6, G6, H6,
    A7, B7, C7, D7, E7, F7, G7, H7,
    A8, B8, C8, D8, E8, F8, G8, H8,
}

index_arrays_by!(Square, 64);

impl Square {
    /// The square numbered by the low six bits of `index`.
    #[inline(always)]
    pub(crate) const fn from_index(index: u8) -> Self {
        // SAFETY: the enum has a variant for every value below 64.
        unsafe { std::mem::transmute(index & 63) }
    }

    #[inline(always)]
    pub(crate) const fn new(file: u8, rank: u8) -> Self {
        Self::from_index(rank * 8 + file)
    }

    /// Reads a name such as `e4`, in either letter case.
    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            [file @ (b'a'..=b'h' | b'A'..=b'H'), rank @ b'1'..=b'8'] => {
                Some(Self::new(file.to_ascii_lowercase() - b'a', rank - b'1'))
            }
            _ => None,
        }
    }

    /// From 0 for a1 to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// From 0 for the a-file to 7.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self as u8 % 8
    }

    /// From 0 for White's back rank to 7.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self as u8 / 8
    }

    pub(crate) const fn name(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    /// The same square as `color` sees it, with its own back rank first.
    #[inline(always)]
    pub(crate) const fn relative_to(self, color: Color) -> Self {
        Self::from_index(self as u8 ^ (56 * color as u8))
    }

    #[inline(always)]
    pub(crate) const fn offset(self, step: i8) -> Self {
        Self::from_index((self as u8).wrapping_add_signed(step))
    }

    /// King moves from here to `other`.
    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// Files plus ranks to the nearest edges: 0 in a corner, 6 in the centre.
    #[inline(always)]
    pub(crate) const fn centrality(self) -> i32 {
        let (file, rank) = (self.file() as i32, self.rank() as i32);
        7 - ((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.file_letter(), self.rank() + 1)
    }
}
